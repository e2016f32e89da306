"""`fanline trace`, on a running playground's data, on data at rest and on Firestore."""

import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import replace
from unittest import mock

import pytest

from infra import cli, loopback
from infra.commands import trace as command
from infra.errors import OperatorError
from infra.local.emulators import FIRESTORE
from infra.local.sqlite_store import SqliteStore
from infra.standins.events import new_id
from shared import manifest
from shared.arguments import LinkArguments, MediaArguments
from shared.base.clock import Clock
from shared.clients.firestore import FirestoreStore
from shared.outcomes import Answer, Failure
from shared.protocol.fan_in import Send, StepRecord, TurnRecord
from shared.storage.documents import Documents
from shared.turns import Step, Turn, digest, step_key
from tests.infra.playground.driver import picture, upload
from tests.support.bot import PATIENCE_SECONDS, clean_environment

TOKEN = "a-reply-token"


@pytest.fixture
def trace(capsys, web):
    def run(*words, **settings):
        arguments = cli.parser().parse_args(["trace", *map(str, words)])
        capsys.readouterr()
        with mock.patch.dict(os.environ, clean_environment(**web.settings, **settings), clear=True):
            assert command.run(arguments) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in words else printed

    return run


@pytest.fixture
def at_rest(tmp_path):
    store = SqliteStore(tmp_path / "store.db")
    with closing(store.database):
        yield store


def keep_turn(store, id, text="早安", step=None, finished=True, outcome=None):
    documents, user, now = Documents(store, Clock()), new_id("U"), time.time()
    turn = Turn(id, user, user, now, now, reply_token=TOKEN, text=text)
    step = step or Step("1", "chat", text, label=text)
    record = StepRecord(replace(turn, reply_token=""), step, "owner", (now + 1,))
    if finished:
        record = replace(record, outcome=outcome or Answer("stored"), finished_at=now + 2)
        send = Send(({"type": "text", "text": "stored"},), "replied", now + 2, settled_at=now + 3)
        documents.update(TurnRecord, id, lambda _: TurnRecord(turn, (step,), sends=(send,)))
    documents.update(StepRecord, step_key(id, step.id), lambda _: record)


def everything_in(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def test_a_running_playgrounds_turn_is_listed_and_drawn(trace, api, data, web):
    turn = api.say(f"{web.page('甲')} {web.url}/missing")["id"]

    assert trace("--data", data).splitlines()[1].startswith(turn[:8])
    lines = trace(turn[:8], "--data", data).splitlines()

    rows = [line for line in lines if "|" in line]
    assert [row.split("|")[0].strip() for row in rows] == [
        "webhook",
        "1 content",
        "2 content",
        "answer",
    ]
    assert "tokens, about $" in rows[1]
    assert "failure" in rows[2]
    assert "sent with the reply token" in rows[3]


def test_a_replay_reads_the_page_again_past_the_cache_and_sends_nothing(
    trace, site, api, data, web
):
    turn = api.say(web.page("第一版", path="/changing"))["id"]
    web.page("第二版", path="/changing")
    delivered = len(site.playground.sandbox.line.delivered)

    result = trace(turn, "--replay", "1", "--data", data, "--json")

    assert (result["outcome"]["title"], result["same_as_stored"]) == ("第二版", False)
    assert len(site.playground.sandbox.line.delivered) == delivered


def test_a_photo_is_replayed_from_the_running_playground(trace, api, data):
    turn = api.act("photos", uploads=[upload(picture("lime"))])["turn"]
    api.ended(turn)

    assert "#00ff00" in trace(turn, "--replay", "1", "--data", data)


def test_a_replay_saves_nothing(trace, at_rest, tmp_path):
    keep_turn(at_rest, digest("a"), step=Step("1", "notes", "把牛奶加到購物清單"))
    before = everything_in(tmp_path / "store.db")

    printed = trace(digest("a"), "--replay", "1", "--data", tmp_path)

    assert "牛奶" in printed
    assert "type: answer" in printed
    assert everything_in(tmp_path / "store.db") == before
    assert not (tmp_path / "queue.db").exists()


def test_no_output_holds_a_reply_token_or_drives_the_terminal(trace, at_rest, tmp_path):
    text = "嗨\x1b[2J\x9b\nforged row"
    keep_turn(at_rest, digest("a"), text)

    listing, drawn = trace("--data", tmp_path), trace(digest("a"), "--data", tmp_path)
    traced = trace(digest("a"), "--data", tmp_path, "--json")

    assert len(listing.splitlines()) == 2
    assert not {"\x1b", "\x9b"} & set(listing + drawn)
    assert traced["turn"]["text"] == trace("--data", tmp_path, "--json")[0]["text"] == text
    assert TOKEN not in listing + drawn + json.dumps(traced)


def test_a_turn_with_no_record_yet_is_found_by_its_whole_id(trace, at_rest, tmp_path):
    keep_turn(at_rest, digest("a"), finished=False)

    assert trace("--data", tmp_path) == "No turns yet.\n"
    assert trace(digest("a"), "--data", tmp_path, "--json")["steps"][0]["state"] == "running"


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["ab"], "2 turns start with ab"),
        (["ff"], "No turn starts with ff"),
        (["../x"], "TURN is a turn's id"),
        (["--replay", "1"], "needs the turn"),
        (["ab0", "--replay", "9"], r"Its stored steps: 1 \(chat\)"),
    ],
)
def test_a_mistake_is_explained(trace, at_rest, tmp_path, words, advice):
    for id in ("ab" + "0" * 30, "ab" + "1" * 30):
        keep_turn(at_rest, id)

    with pytest.raises(OperatorError, match=advice):
        trace(*words, "--data", tmp_path)


def test_a_failures_detail_is_printed(trace, at_rest, tmp_path):
    keep_turn(at_rest, digest("a"), outcome=Failure("出錯了", detail="dice.py\nKeyError: 'sides'"))

    printed = trace(digest("a"), "--data", tmp_path)

    assert "Why step 1 (chat) failed:\n  dice.py\n  KeyError: 'sides'" in printed
    assert "Asia/Taipei" in printed


@pytest.mark.parametrize(
    ("run", "told"),
    [
        (lambda step, context: {}["sides"], ["KeyError: 'sides'", __file__]),
        (lambda step, context: Answer(7), ["Answer.text must be str", "chat/__init__.py"]),
        (None, ["no function run", "chat/__init__.py"]),
    ],
)
def test_a_replay_names_the_authors_mistake(trace, at_rest, tmp_path, monkeypatch, run, told):
    keep_turn(at_rest, digest("a"))
    monkeypatch.setattr("functions.chat.run", run)

    printed = trace(digest("a"), "--replay", "1", "--data", tmp_path)

    assert [each for each in told if each not in printed] == []


def test_an_unreadable_outcome_is_shown_and_its_step_can_be_replayed(trace, at_rest, tmp_path):
    keep_turn(at_rest, digest("a"), step=Step("1", "command"), outcome=Answer(7))

    printed = trace(digest("a"), "--data", tmp_path)

    assert "The stored outcome cannot be read" in printed
    assert '"text": 7' in printed
    assert "Replayed step 1" in trace(digest("a"), "--replay", "1", "--data", tmp_path)


@pytest.mark.parametrize(
    ("body", "reason"), [("{", "cannot be read"), ('{"v":9}', "later release")]
)
def test_an_unreadable_turn_hides_no_other(trace, at_rest, tmp_path, body, reason):
    for name in "ab":
        keep_turn(at_rest, digest(name))
    at_rest.database.run("UPDATE documents SET body = ? WHERE id = ?", body, digest("b"))

    listed = trace("--data", tmp_path, "--json")

    assert [turn["state"] for turn in listed] == ["unreadable", "replied"]
    assert len(trace("--data", tmp_path, "--json", "--last", "1")) == 1
    with pytest.raises(OperatorError, match=reason):
        trace(digest("b"), "--data", tmp_path)


def test_the_pages_command_runs_from_anywhere_while_the_turn_still_runs(site, api, web, tmp_path):
    with site.playground.proxy.held() as model_called:
        turn = api.act("text", text=web.page("還在跑"))["turn"]
        assert model_called.wait(PATIENCE_SECONDS)
        line = api.state(turn)["selected"]["replays"]["1"]
        environment = {**clean_environment(**web.settings), "PATH": os.defpath}
        printed = subprocess.check_output(
            line, shell=True, cwd=tmp_path, env=environment, text=True
        )
    api.ended(turn)

    assert "title: 還在跑" in printed
    assert "no stored outcome" in printed


def test_a_sample_is_replayed_after_the_playground_has_stopped(trace, at_rest, tmp_path):
    with loopback.Server(lambda request: loopback.Response(200)) as other:
        link = LinkArguments(url=f"{other.url}/samples/tea.html")
        keep_turn(at_rest, digest("a"), step=link.added_to(Step("1", "content")))
        with pytest.raises(OperatorError, match="is not free"):
            trace(digest("a"), "--replay", "1", "--data", tmp_path)

    assert "冷泡茶" in trace(digest("a"), "--replay", "1", "--data", tmp_path)


def test_a_replay_says_why_an_upload_is_gone(trace, at_rest, tmp_path):
    photo = MediaArguments(media=("1",), kind="image").added_to(Step("1", "vision"))
    keep_turn(at_rest, digest("a"), step=photo)

    assert "keeps uploads only while" in trace(digest("a"), "--replay", "1", "--data", tmp_path)


@pytest.mark.parametrize("words", ["dev", "ask", "serve", "extract a", "trace", "eval", "doctor"])
@pytest.mark.parametrize(
    ("entry", "told"),
    [({"commands": ["/dice"]}, '"commands" must be'), ([], "it must be an object")],
)
def test_every_command_names_a_malformed_entry(monkeypatch, tmp_path, capsys, words, entry, told):
    listed = json.loads(manifest.PATH.read_text())
    listed["functions"]["dice"] = entry and {"purpose": "Rolls dice.", **entry}
    (tmp_path / "manifest.json").write_text(json.dumps(listed))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(manifest, "PATH", tmp_path / "manifest.json")
    monkeypatch.setattr(manifest, "functions", manifest.read_functions)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    assert cli.main(words.split()) == 2
    assert capsys.readouterr().err.startswith(f'fanline: manifest.json, entry "dice": {told}')


def test_missing_or_damaged_data_is_explained_and_nothing_is_created(trace, tmp_path):
    with pytest.raises(OperatorError, match="There are no turns"):
        trace("--data", tmp_path / "none")
    assert not list(tmp_path.iterdir())

    (tmp_path / "store.db").write_text("not a database, " * 20)
    with pytest.raises(OperatorError, match="Cannot read"):
        trace("--data", tmp_path)


def test_a_deployments_turn_is_read_from_firestore_and_replayed(trace, emulator_hosts):
    store = FirestoreStore("traced")
    keep_turn(store, digest("a"), "雲端的訊息")

    def deployed(*words):
        return trace(*words, "--project", "traced", "--json", **emulator_hosts)

    assert [turn["text"] for turn in deployed()] == ["雲端的訊息"]
    assert "雲端的訊息" in deployed(digest("a")[:6], "--replay", "1")["outcome"]["text"]
    assert deployed(digest("a"))["steps"][0]["outcome"]["text"] == "stored"


def test_data_served_on_the_emulators_is_read_from_them(trace, emulator_hosts, tmp_path):
    port = int(emulator_hosts[FIRESTORE].rpartition(":")[2])
    (tmp_path / "emulators.json").write_text(json.dumps({FIRESTORE: {"port": port}}))
    keep_turn(FirestoreStore(f"fanline-{digest(str(tmp_path.resolve()))[:8]}"), digest("b"))

    assert [turn["id"] for turn in trace("--data", tmp_path, "--json")] == [digest("b")]
