"""The zip that Terraform builds, on a clean Python 3.13, with Terraform's variables, offline."""

import ast
import filecmp
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from shared import manifest
from shared.clients.line_signature import signature
from shared.runtime import release
from tests.terraform import needs, runtime
from tests.terraform.inputs import STRAY_FILES
from tests.terraform.runtime import ROOT
from tests.terraform.workspace import REQUIRED, Workspace

NO_NETWORK = ["unshare", "--map-root-user", "--net"]
SECRET = REQUIRED["line_channel_secret"]


@pytest.fixture(scope="module")
def offline(deployed, tmp_path_factory):
    """Runs the clean Python in the unpacked zip, where the only network is loopback."""
    if not (python := runtime.find_python()):
        pytest.skip("Python 3.13 is not installed; .ci/run installs it")
    probe = [*NO_NETWORK, "true"]
    if not shutil.which("unshare") or subprocess.run(probe, timeout=60).returncode:
        pytest.skip("unshare cannot make a network namespace here")
    python, folder = runtime.build(python), tmp_path_factory.mktemp("unpacked")
    shutil.unpack_archive(deployed.workspace.zip, folder)

    def run(*arguments, input=""):
        done = subprocess.run(
            [*NO_NETWORK, python, *arguments],
            cwd=folder,
            env={"PATH": os.environ["PATH"]},
            input=input,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def served(deployed, offline):
    # Nothing here leads to a client being built, so nothing looks for credentials.
    events = '{"events": []}'
    to_webhook = [(events, {"X-Line-Signature": signature(events.encode(), SECRET)}), (events, {})]
    jobs = [
        {
            "name": name,
            "environment": deployed.service(name)["environment_variables"]
            | {variable: REQUIRED[variable.lower()] for variable in deployed.secrets(name)},
            "requests": to_webhook if name == manifest.WEBHOOK else [("{}", {})],
        }
        for name in deployed.functions
    ]
    driver = Path(__file__).with_name("offline.py")
    return json.loads(offline("-P", driver, input=json.dumps(jobs)))


def test_it_holds_the_source_byte_for_byte_and_nothing_else(deployed):
    root = deployed.workspace.root
    packaged = [*(root / "functions").rglob("*"), *(root / "shared").rglob("*")]
    wanted = {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in [root / "main.py", root / "requirements.txt", *packaged]
        if path.is_file() and not path.name.startswith(".")
    }
    with zipfile.ZipFile(deployed.workspace.zip) as archive:
        held = {name: archive.read(name) for name in archive.namelist()}
    assert {"shared/texts.toml", "functions/manifest.json"} <= set(held)
    assert set(held) == set(wanted) - set(STRAY_FILES)
    assert [name for name in held if held[name] != wanted[name]] == []


def test_the_zips_release_is_that_of_the_working_copy_it_came_from(deployed, tmp_path):
    shutil.unpack_archive(deployed.workspace.zip, tmp_path)
    assert release.of(tmp_path) == release.of(deployed.workspace.root)
    (tmp_path / "requirements.txt").write_text("another")
    assert release.of(tmp_path) != release.of(deployed.workspace.root)


def test_another_copy_with_other_times_and_modes_gives_the_same_bytes(deployed, tmp_path):
    other = Workspace(tmp_path, source=deployed.workspace.root)
    for path in tmp_path.rglob("*.py"):
        path.chmod(0o700)
        os.utime(path, (10**9, 10**9))
    other.mocked(REQUIRED, "command = plan\nplan_options {\ntarget = [data.archive_file.source]\n}")
    assert filecmp.cmp(other.zip, deployed.workspace.zip, shallow=False)


@pytest.mark.parametrize("name", manifest.functions())
def test_the_function_starts_serves_and_logs_plain_json(served, name):
    result = served[name]
    webhook = name == manifest.WEBHOOK
    if manifest.functions()[name].route:
        assert (result["statuses"], result["stdout"]) == ([404], ""), result["stderr"]
        return
    assert result["statuses"] == ([200, 401] if webhook else [204]), result["stderr"]
    (line,) = map(json.loads, result["stdout"].splitlines())
    assert line.keys() == {"severity", "message", "timestamp", "function"}
    assert line["message"] == ("wrong signature" if webhook else "malformed queue message")


def test_every_import_works_even_those_made_on_first_use(offline):
    statements = {f"import {name}" for name in needs.modules()} | {
        ast.unparse(node)
        for tree in needs.modules().values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom) and "__future__" not in ast.unparse(node)
    }
    script = "\n".join([*sorted(statements), "import shared; print(shared.__file__)"])
    assert not Path(offline("-", input=script).strip()).is_relative_to(ROOT / "shared")


def test_every_requirement_is_pinned():
    lines = [each for each in runtime.REQUIREMENTS.read_text().splitlines() if each[:1].isalnum()]
    assert [line for line in lines if "==" not in line] == []
    assert any(line.startswith("functions-framework==") for line in lines)
