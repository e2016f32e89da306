"""Reminders that release eb700fd had set, with its timers still queued.

That release wrote `reminders_in_flight.json`. Like the files under `v1`, it never changes.
"""

import json
from pathlib import Path

import pytest

from infra.standins.events import new_id
from shared.base import codec
from shared.protocol.messages import Message
from tests.support.reminders import DAY, pushes
from tests.support.stored import everything_stored

SAVED = json.loads(Path(__file__).with_name("reminders_in_flight.json").read_text())


@pytest.fixture
def bot(monday):
    bot = monday()
    bot.kernel.run(until=SAVED["now"])
    for *columns, body in SAVED["documents"]:
        insert = "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)"
        bot.sandbox.store.database.run(insert, *columns, json.dumps(body, ensure_ascii=False))
    return bot


def queue_the_old_timers(bot):
    for number, queued in enumerate(SAVED["queue"]):
        message = codec.loads(Message, json.dumps(queued["message"]))
        bot.stack.services.schedule(message, queued["at"], str(number))


def days_of(bot, text):
    return [time for time, shown in pushes(bot) if shown == f"⏰ {text}"]


@pytest.mark.parametrize("timers_survive", [True, False])
def test_every_idle_chats_reminders_go_on_and_fire_once(bot, timers_survive):
    if timers_survive:
        queue_the_old_timers(bot)
    bot.tick()
    bot.wait(3 * DAY)
    assert days_of(bot, "吃藥") == ["01-05 08:00", "01-06 08:00", "01-07 08:00"]
    assert days_of(bot, "喝水") == ["01-05 11:00", "01-06 11:00", "01-07 11:00"]
    assert "開會" in bot.received(bot.person(new_id("U", "unsent"))).text
    assert "2/8（週一）10:00" in bot.say(bot.person(new_id("U", "far")), "/reminders").text
    assert bot.sandbox.store.scan("reminders", "", 1) == []


def test_an_old_timer_fires_on_time_before_any_tick(bot):
    queue_the_old_timers(bot)
    bot.tick_seconds = 100 * DAY
    bot.wait(DAY - 60)
    assert days_of(bot, "吃藥") == ["01-05 08:00"]


def test_an_old_cards_buttons_work(bot):
    person = bot.person(new_id("U", "carded"))
    for label in ("10 分鐘後再提醒", "不再提醒"):
        assert "喝水" in bot.send(person.tap(SAVED["buttons"][label])).text
    bot.wait(2 * DAY)
    assert days_of(bot, "喝水") == ["01-04 11:10"]


def test_forget_reaches_reminders_that_have_not_moved(bot):
    person = bot.person(new_id("U", "idle"))
    bot.tap(person, bot.say(person, "/forget"), "確定刪除")
    bot.wait(60)
    assert "吃藥" not in everything_stored(bot)
