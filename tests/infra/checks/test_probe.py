"""`doctor`'s probe, through real function processes on both local back ends."""

import contextlib
import json
import os
import re
import shutil
import time
from dataclasses import replace

import pytest

from infra import cli
from infra.checks import probe
from infra.checks.targets import Local, signed_headers
from infra.local.fleet import FunctionProcess
from infra.loopback import Request, Server
from shared import manifest
from shared.base import codec
from shared.protocol.probes import LIFETIME_SECONDS, Probe
from shared.protocol.queue import topics_of
from shared.runtime import release
from tests.support.bot import clean_environment
from tests.terraform.runtime import ROOT


@pytest.fixture
def doctor(monkeypatch, tmp_path, capsys):
    """`fanline doctor` in a terminal that has no settings at all."""

    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", clean_environment())
            patch.setattr("signal.signal", lambda *_: None)
            patch.chdir(tmp_path)
            capsys.readouterr()
            status = cli.main(["doctor", *map(str, arguments)])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run


def probed(bot, *functions):
    return list(probe.check(Local(bot.stack.services), functions))


@contextlib.contextmanager
def redeployed(bot, name, environment=None, **entry):
    """Swaps a function's process for one that is given other grants or variables."""
    processes = bot.stack.fleet.processes
    usual, granted = processes[name], replace(manifest.functions()[name], **entry)
    processes[name] = FunctionProcess(granted, usual._environment | (environment or {}), usual._log)
    try:
        yield processes[name]
    finally:
        processes[name].close()
        processes[name] = usual


def test_a_healthy_bot_passes_and_no_user_hears_of_it(real_bot, doctor):
    delivered, real_bot.model.otherwise = len(real_bot.line.delivered), "Hello."
    status, printed = doctor("--data", real_bot.stack.backend.data, "--json")
    report = json.loads(printed)
    # This real_bot has no public address.
    assert [each["check"] for each in report["checks"] if each["status"] != "ok"] == [
        "function media"
    ]
    assert (status, report["ok"], len(real_bot.line.delivered)) == (0, True, delivered)

    checks = {each["function"]: each for each in report["checks"] if "function" in each}
    assert checks.keys() == manifest.functions().keys() - {"media"}
    for name, check in checks.items():
        entry = manifest.functions()[name]
        tried = [each["name"] for each in check["attempts"] if each["ok"]]
        secrets = [each for each in entry.secrets if each != "OPEN_METEO_API_KEY"]  # It is unset.
        assert tried == [*entry.rights, *secrets, *topics_of(entry)]
        assert check["release"] == release.of(ROOT, name) and check["cold_start_seconds"] > 0
        has_own_timers = "delay" in entry.rights and not entry.route
        assert check["delayed_task_came"] is (True if has_own_timers else None)
    asking = [entry for entry in manifest.functions().values() if "model" in entry.rights]
    assert sum("Say hello." in call.texts for call in real_bot.model.calls) == len(asking)
    assert real_bot.line.secret not in printed and real_bot.line.access_token not in printed


def test_a_stopped_function_is_named(real_bot, monkeypatch):
    monkeypatch.setattr(probe, "WAIT_SECONDS", 0.3)
    with redeployed(real_bot, "bookmarks") as process:
        process.close()
        (finding,) = probed(real_bot, "bookmarks")
    assert (finding.failed, finding.check) == (True, "function bookmarks")
    assert "no answer" in finding.seen and "stopped" in finding.mend


def test_a_stale_function_is_named(real_bot, tmp_path):
    real_bot.model.otherwise = "Hello."
    for package in ("functions", "shared"):
        shutil.copytree(ROOT / package, tmp_path / package)
    for name in ("main.py", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path)
    with (tmp_path / "functions/command/__init__.py").open("a") as code:
        code.write("# An older release.\n")
    path = real_bot.stack.fleet.processes["command"]._environment["PYTHONPATH"]
    with redeployed(real_bot, "command", {"PYTHONPATH": f"{tmp_path}{os.pathsep}{path}"}):
        stale, current = probed(real_bot, "command", "reply")
    assert (stale.failed, stale.check, current.status) == (True, "function command", "ok")
    assert re.findall(r"\b[0-9a-f]{12}\b", stale.seen) == [
        release.of(each, "command") for each in (tmp_path, ROOT)
    ]
    assert stale.details["cold"] is True


def test_each_thing_that_a_function_is_denied_is_named_with_its_role(real_bot):
    """Without the store, `reply` can report only through another function."""
    with redeployed(real_bot, "reply", rights=(), secrets=(), publishes=("command",)):
        store, delay, token, topics = findings = probed(real_bot, "reply")
    assert {(each.status, each.check) for each in findings} == {("FAIL", "function reply")}
    assert "store" in store.seen and "roles/datastore.user" in store.mend
    assert "delay" in delay.seen and "roles/cloudtasks.enqueuer" in delay.mend
    assert "LINE_CHANNEL_ACCESS_TOKEN" in token.mend
    assert "chat, content" in topics.seen and "command" not in topics.seen
    assert "roles/pubsub.publisher" in topics.mend


def test_the_files_address_is_checked_by_fetching_a_new_file(bot_with):
    bot = bot_with()
    bot.model.otherwise = "Hello."
    with (
        Server(bot.stack.routed) as public,
        redeployed(bot, "memory", {"FANLINE_PUBLIC_URL": public.url}),
    ):
        (finding,) = probed(bot, "media")
    assert (finding.status, finding.details["release"]) == ("ok", release.of(ROOT, "media"))


def test_a_token_that_line_refuses_is_named(bot_with):
    bot = bot_with()
    with redeployed(bot, "quote", {"LINE_CHANNEL_ACCESS_TOKEN": "a-revoked-token"}):
        (finding,) = probed(bot, "quote")
    assert "LINE_CHANNEL_ACCESS_TOKEN (HTTPError 401)" in finding.seen
    assert "a-revoked-token" not in repr(finding) + bot.sandbox.log_path.read_text()


@pytest.mark.parametrize(
    ("body", "signed", "status"),
    [
        (lambda: codec.dumps(Probe("a", time.time())), False, 401),
        (lambda: codec.dumps(Probe("a", time.time() - LIFETIME_SECONDS - 1)), True, 410),
        (lambda: b'{"events": []}', True, 400),
        (lambda: b" " * 2000, True, 413),
    ],
)
def test_the_webhook_takes_only_a_recent_signed_probe(bot_with, body, signed, status):
    bot, body = bot_with(), body()
    headers = signed_headers(body, bot.line.secret if signed else "another secret")
    response = bot.stack.fleet.processes["webhook"].call(Request("POST", "/", headers, body))
    assert (response.status, response.body) == (status, b"")


def test_a_folder_where_no_bot_runs_is_explained(doctor, tmp_path):
    for _ in ("never used", "used before"):
        status, printed = doctor("--data", tmp_path)
        assert status == 2 and "No bot is running" in printed
        (tmp_path / "lock").touch()
