"""The agent from the manual of release 151b50a. Never edit its copies, dice.py and dice.json."""

import json
import re
import sys
from pathlib import Path

import pytest

from shared import manifest
from shared.routing.commands import commands
from tests.docs.released import dice


@pytest.fixture
def bot(staged, monkeypatch):
    listed = manifest._read()
    listed["functions"] |= json.loads(Path(__file__).with_name("dice.json").read_text())
    monkeypatch.setattr(manifest, "_read", lambda: listed)
    monkeypatch.setitem(sys.modules, "functions.dice", dice)
    forget_the_manifest()
    yield staged()
    forget_the_manifest()


def forget_the_manifest():
    manifest.functions.cache_clear()
    commands.cache_clear()


def count_dice(reply):
    *rolls, total = map(int, re.findall(r"\d+", reply.messages[0]["text"]))
    assert sum(rolls) == total
    return len(rolls)


def test_by_command_and_by_its_button(bot):
    person = bot.person()
    reply = bot.say(person, "/骰子 3")
    assert count_dice(reply) == count_dice(bot.tap(person, reply, "🎲")) == 3
    assert bot.model.triages == []


def test_by_hand_over(bot):
    bot.model.will_hand_over("dice", "4")
    assert count_dice(bot.say(bot.person(), "幫我擲四顆骰子")) == 4
    assert "Rolls one to nine dice" in bot.model.triages[0].system
