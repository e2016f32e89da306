import json
import math
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from shared.arguments import Common
from shared.protocol.messages import RunStep

TAIPEI = ZoneInfo("Asia/Taipei")
DAY = 24 * 3600


def at(text, zone=TAIPEI):
    return datetime.fromisoformat(text).replace(tzinfo=zone).timestamp()


def add(text, kind="reminder", repeat="once", **when):
    return {"action": "add", "kind": kind, "text": text, "when": {"repeat": repeat, **when}}


def reading(*changes, topic="change"):
    return json.dumps({"topic": topic, "changes": changes})


def ask(bot, person, words, *changes, **options):
    """Say something about reminders, which the model reads as these changes."""
    bot.model.will(reading(*changes, **options))
    return bot.say(person, words, to="reminders")


def pushes(bot):
    """Each push's local time, and the first line of its first message."""
    return [
        (
            f"{datetime.fromtimestamp(each.at, TAIPEI):%m-%d %H:%M}",
            (each.messages[0].get("altText") or each.messages[0]["text"]).splitlines()[0],
        )
        for each in bot.line.delivered
        if each.via == "push"
    ]


@pytest.fixture
def monday(staged):
    """Makes the bot at 10:00 on Monday 4 January 2027."""

    def make(**settings):
        bot = staged(start=at("2027-01-04 10:00"), **settings)
        # Facts are learned from idle conversations, which would use up the scripted answers.
        bot.queue.delay = lambda message: math.inf if is_learning(message) else 0.01
        return bot

    return make


def is_learning(message):
    return isinstance(message, RunStep) and Common.of(message.step).command == "learn"
