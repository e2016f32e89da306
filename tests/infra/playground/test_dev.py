"""`fanline dev` as a command, with a key, on a copy of the source that can be edited."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from infra.local.fleet import ROOT
from infra.loopback import HANG_UP, Request, Server, is_listening
from infra.playground.edits import EVERY_FUNCTION, Edits
from infra.playground.model_proxy import relay_to
from infra.standins.gemini import GeminiStandIn, said
from tests.infra.playground.driver import Api
from tests.support.bot import clean_environment, eventually

KEY = "a-test-key"


@pytest.fixture(scope="module")
def dev(tmp_path_factory, web):
    root = tmp_path_factory.mktemp("source")
    for package in ("functions", "shared", "infra"):
        shutil.copytree(ROOT / package, root / package)
    opener = root / "browser"
    opener.write_text(f'#!/bin/sh\necho "$1" > "{root}/opened"\n')
    opener.chmod(0o700)
    calls, gemini = [], GeminiStandIn(lambda asked: said("Gemini's answer"))
    with Server(lambda request: calls.append(request) or gemini.handle(request)) as upstream:
        (root / ".env").write_text(f"GEMINI_API_KEY={KEY}\nGOOGLE_GEMINI_BASE_URL={upstream.url}\n")
        environment = clean_environment(**web.settings, BROWSER=str(opener), no_proxy="127.0.0.1")
        command = [sys.executable, "-m", "infra", "dev", "--port", "0"]
        with subprocess.Popen(
            command, cwd=root, env=environment, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                url = process.stdout.readline().removeprefix("Playground: ").strip()
                yield SimpleNamespace(api=Api(url), root=root, calls=calls)
            finally:
                process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert not is_listening(int(url.rpartition(":")[2]))


@contextlib.contextmanager
def edited(path, change):
    before = path.read_text()
    path.write_text(change(before))
    try:
        yield
    finally:
        path.write_text(before)


def test_it_opens_the_page_at_the_address_that_it_prints(dev):
    opened = dev.root / "opened"

    assert eventually(lambda: opened.exists() and opened.read_text().strip()) == dev.api.url


def test_with_a_key_gemini_answers_and_the_switches_still_work(dev):
    assert not dev.api.get("/api/setting")["offline"]
    assert "Gemini's answer" in dev.api.say("你好")["sends"][0]["text"]
    assert dev.calls[-1].headers["x-goog-api-key"] == KEY
    dev.calls.clear()

    dev.api.switch("busy")
    trace = dev.api.say("你好嗎")
    dev.api.switch("busy", on=False)

    assert (trace["steps"][0]["state"], dev.calls) == ("failure", [])


def test_a_broken_edit_is_shown_and_a_mended_one_takes_effect_on_the_next_message(dev):
    agent = dev.root / "functions/chat/triage/prompt.py"
    dev.api.say("改之前")

    with edited(agent, lambda source: source + "\ndef broken(:\n"):
        responses = [dev.api.post("/api/act", kind="text", text="壞掉了") for _ in range(2)]
        [problem] = dev.api.state()["problems"]
    with edited(agent, lambda source: source + '\nTASK += "Talk like a pirate."\n'):
        dev.api.say("改之後")

    assert [response.status_code for response in responses] == [409, 409]
    assert problem["function"] == "chat"
    assert "def broken(:" in problem["text"]
    assert "SyntaxError" in problem["text"]
    assert b"Talk like a pirate." in dev.calls[-1].body
    assert dev.api.state()["problems"] == []


def test_removing_a_broken_agents_entry_lets_messages_through_again(dev):
    def without_github(source):
        listed = json.loads(source)
        del listed["functions"]["github"]
        return json.dumps(listed)

    with edited(dev.root / "functions/github/__init__.py", lambda source: "def broken(:"):
        assert dev.api.post("/api/act", kind="text", text="/help").status_code == 409
        with edited(dev.root / "functions/manifest.json", without_github):
            assert "@g" not in dev.api.say("/help")["sends"][0]["text"]
            assert dev.api.state()["problems"] == []


def test_a_broken_shared_file_is_named_though_it_loads_only_on_first_use(dev):
    with edited(dev.root / "shared/clients/line.py", lambda source: source + "\nimport misspelt\n"):
        response = dev.api.post("/api/act", kind="text", text="壞掉了")
        [problem] = dev.api.state()["problems"]

    assert response.status_code == 409
    assert "shared/clients/line.py" in problem["text"]
    assert "misspelt" in problem["text"]


def test_a_malformed_manifest_is_named_with_no_traceback(dev):
    def without_inner_list(source):
        listed = json.loads(source)
        listed["functions"]["chat"]["commands"] = ["/dice"]
        return json.dumps(listed)

    with edited(dev.root / "functions/manifest.json", without_inner_list):
        response = dev.api.post("/api/act", kind="text", text="/help")

    assert response.status_code == 409
    assert 'entry "chat": "commands" must be' in response.json()["error"]


def test_an_edit_is_traced_to_its_function_or_to_all(tmp_path):
    prompt, shared = tmp_path / "functions/chat/prompt.txt", tmp_path / "shared/texts.toml"
    for path in (prompt, shared):
        path.parent.mkdir(parents=True)
        path.write_text("a")
    edits = Edits(tmp_path, ["chat"])

    prompt.with_name(".prompt.txt.swp").touch()
    assert edits.take() == set()
    os.utime(prompt, (1, 1))
    assert edits.take() == {"chat"}
    shared.unlink()
    assert edits.take() == {EVERY_FUNCTION}
    assert edits.take() == set()


def test_an_unreachable_gemini_looks_unreachable_to_the_function(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server(lambda request: HANG_UP) as upstream:
        assert relay_to(upstream.url)(Request("POST", "/v1beta/models/m")) is HANG_UP
