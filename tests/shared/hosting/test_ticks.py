"""The scheduler's tick, as an agent that asks for it sees it."""

import math

import pytest

from functions import chat, webhook
from infra.loopback import Request
from shared.hosting import ticks


@pytest.fixture
def ticked(monkeypatch):
    """The time of each call to an agent's `tick`, and the seconds that it was given."""
    calls = []

    def tick(services, deadline):
        calls.append((services.clock.now(), deadline - services.clock.now()))

    for package in (chat, webhook):
        monkeypatch.setattr(package, "tick", tick, raising=False)
    return calls


def test_an_agent_is_called_every_five_minutes_with_its_deadline(bot, ticked):
    start = bot.now
    bot.wait(901)
    assert ticked == [(start + seconds, 120) for seconds in (300, 600, 900)]
    bot.tick_seconds = math.inf
    bot.wait(901)
    assert len(ticked) == 3


def test_a_tick_to_a_public_function_does_no_work(bot, ticked):
    assert bot.sandbox.call("webhook", Request("POST", ticks.PATH)) == 204
    assert ticked == []


def test_a_tick_that_hangs_is_logged_and_the_next_one_comes(bot, monkeypatch):
    monkeypatch.setattr(chat, "tick", lambda services, _: services.clock.sleep(999), raising=False)
    bot.wait(800)
    assert [each["message"] for each in bot.logs] == ["tick failed"] * 2
