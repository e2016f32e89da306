import json
from datetime import datetime
from zoneinfo import ZoneInfo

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


def is_learning(message):
    return isinstance(message, RunStep) and Common.of(message.step).command == "learn"
