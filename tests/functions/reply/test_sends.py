"""What each answer from LINE means for a send, by example."""

import json
from dataclasses import replace

import pytest

from functions.reply import sends
from shared.clients.line_receipts import Receipt, Verdict, read_receipt
from shared.protocol.fan_in import Send
from shared.turns import Turn

TURN = Turn("t", "U1", "U1", at=0, received_at=0)
NEW = Send(({"type": "text", "text": "hello"},), "replying", 0)


def after(*verdicts, now=1, turn=TURN, send=NEW):
    for verdict in verdicts:
        situation = sends.Situation(turn, now, "direct")
        send = sends.after_reply(sends.before_reply(send), Receipt(verdict), send.plain, situation)
    return send


@pytest.mark.parametrize(
    ("status", "message", "verdict"),
    [
        (200, "", Verdict.DELIVERED),
        (409, "The retry key is already accepted", Verdict.DELIVERED),
        (400, "Invalid reply token", Verdict.BAD_TOKEN),
        (400, "The request body has 1 error(s)", Verdict.MALFORMED),
        (400, "Failed to send messages", Verdict.REFUSED),
        (401, "Authentication failed", Verdict.UNAUTHORIZED),
        (429, "You have reached your monthly limit.", Verdict.REFUSED),
        (429, "The API rate limit has been exceeded.", Verdict.THROTTLED),
        (408, "", Verdict.UNKNOWN),
        (502, "", Verdict.UNKNOWN),
        (0, "", Verdict.UNKNOWN),
    ],
)
def test_line_answers_are_told_apart(status, message, verdict):
    assert read_receipt(status, json.dumps({"message": message})).verdict is verdict


@pytest.mark.parametrize("body", ["", "<html>", "[]", '{"sentMessages": [1]}', b"\xff"])
def test_a_success_counts_whatever_its_body(body):
    assert read_receipt(200, body) == Receipt(Verdict.DELIVERED)


@pytest.mark.parametrize(
    ("now", "event_at", "state"),
    [(59.9, 0, "presumed"), (60, 0, "pushing"), (1, -1198, "presumed"), (1, -1199, "pushing")],
)
def test_a_refusal_after_an_unknown_result_means_delivered_only_while_young(now, event_at, state):
    turn = replace(TURN, at=event_at)

    assert after(Verdict.UNKNOWN, Verdict.BAD_TOKEN, now=now, turn=turn).state == state


def test_a_token_refused_on_every_attempt_is_dead():
    assert after(Verdict.THROTTLED, Verdict.BAD_TOKEN).state == "pushing"


@pytest.mark.parametrize("later", [Verdict.UNKNOWN, Verdict.THROTTLED, Verdict.REFUSED])
def test_a_reply_in_doubt_is_not_pushed_while_its_token_could_still_tell(later):
    in_doubt = after(Verdict.UNKNOWN, *[later] * 10)

    assert in_doubt.state == "replying"
    assert after(later, now=60, send=in_doubt).state == "pushing"


def test_a_bare_progress_note_is_never_pushed():
    assert after(Verdict.BAD_TOKEN, send=replace(NEW, last=False)).state == "parked"
