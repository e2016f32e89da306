"""What a function loads before its first message comes."""

import subprocess
import sys

import pytest

from tests.support.bot import clean_environment
from tests.terraform.runtime import ROOT

# Loads the function and forks, as gunicorn does.
SCRIPT = """
import os, sys, main
from shared.runtime.services import Services

parent = os.getpid()
def build(_):
    print("built in", "parent" if os.getpid() == parent else "child", flush=True)
Services.publisher = property(build)

main.webhook
assert "google.pubsub_v1" in sys.modules
if os.fork():
    os.wait()
"""


@pytest.mark.parametrize(("service", "built"), [("fanline-webhook", ["built in child"]), ("", [])])
def test_pubsub_is_imported_at_load_and_built_after_the_fork_on_cloud_run(service, built):
    environment = clean_environment(
        FANLINE_PROJECT="p",
        LINE_CHANNEL_SECRET="s",
        **({"K_SERVICE": service} if service else {}),
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", SCRIPT], cwd=ROOT, env=environment, text=True, timeout=90
    )
    assert printed.splitlines() == built


def test_gemini_loads_without_lines_http_client_which_still_loads_afterwards():
    script = """
import os, sys, main
services = main.Services(main.Settings.read(os.environ))
assert services.gemini and "aiohttp" not in sys.modules
assert services.line and sys.modules["aiohttp"]
"""
    environment = clean_environment(GEMINI_API_KEY="k", LINE_CHANNEL_ACCESS_TOKEN="t")
    subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, env=environment, check=True, timeout=90
    )
