"""What a function does with a message that it cannot use, and what it logs."""

import json

import pytest

from infra.local.dispatcher import push_request
from infra.local.sqlite_queue import Delivery
from infra.loopback import Request
from infra.standins.events import turn_id
from infra.standins.gemini import failed
from shared.base import codec
from shared.protocol.messages import STALE_SECONDS, RunStep
from shared.protocol.queue import QueueMessage
from shared.turns import Step, Turn
from tests.support.bot import eventually
from tests.support.staged import START


def order(agent="chat", age=0):
    step, at = Step("1", agent, "hi"), START - age
    return codec.dumps(RunStep(Turn("t", "U1", "U1", at, at), (step,), step))


def push(data):
    return push_request(Delivery("1", QueueMessage("chat", data)))


@pytest.mark.parametrize(
    ("request_", "status", "logged"),
    [
        (Request("POST", "/", body=b"not json"), 204, "malformed queue message"),
        (Request("POST", "/", body=b'{"message": []}'), 204, "malformed queue message"),
        (push(b"\xff"), 204, "malformed queue message"),
        (push(b'{"v": 1, "type": "run", "turn": 5}'), 204, "malformed queue message"),
        (push(order("content")), 204, "malformed queue message"),
        (push(order(age=STALE_SECONDS + 1)), 204, "stale queue message"),
        (push(b'{"v": 2}'), 503, "message from a newer release"),
    ],
)
def test_an_unusable_message_is_logged_and_runs_nothing(staged, capsys, request_, status, logged):
    bot = staged()
    assert bot.sandbox.call("chat", request_) == status
    assert logged in [json.loads(line)["message"] for line in capsys.readouterr().out.splitlines()]
    assert bot.model.calls == bot.model.triages == []


def test_logs_follow_a_turn_across_functions_without_its_text(real_bot, web):
    person = real_bot.person()
    real_bot.model.will("MODEL-WORDS", failed(400, "ERROR-WORDS"))
    event = person.text("USER-WORDS")
    real_bot.model.will_hand_over("chat")
    real_bot.send(event)
    real_bot.say(person, web.page("PAGE-WORDS", path="/PATH-WORDS"))

    lines = eventually(
        lambda: [line for line in real_bot.logs if line.get("turn") == turn_id(event)]
    )
    assert {line["function"] for line in lines} == {"webhook", "chat", "reply"}
    assert len({line["logging.googleapis.com/trace"] for line in lines}) == 1
    assert all({"severity", "message", "timestamp"} <= line.keys() for line in real_bot.logs)
    everything = real_bot.sandbox.log_path.read_text()
    for private in (
        "-WORDS",
        real_bot.line.secret,
        real_bot.line.access_token,
        event["replyToken"],
    ):
        assert private not in everything
