"""Turns that no LINE event started, and the timers behind them."""

import math
from dataclasses import replace

import pytest

from shared import routing
from shared.protocol.messages import Opened, RunStep
from shared.runtime import timers
from shared.turns import Turn, digest

DAY = 24 * 3600
STICKER = "收到貼圖了"


def unprompted(bot, person, name, seconds=0, **fields):
    at = bot.now + seconds
    return Turn(digest(name), person.chat, person.user, at, at, origin="operator", **fields)


def start(bot, turn, step=None):
    step = step or routing.notice("sticker")
    bot.stack.services.publish(RunStep(turn, (step,), step), Opened(turn, (step,)))
    bot.wait(5)


def test_a_turn_with_no_token_is_pushed_once_and_never_tries_a_reply(staged):
    bot = staged()
    person = bot.person()
    turn = unprompted(bot, person, "one")
    start(bot, turn)
    start(bot, turn)
    assert [each.via for each in bot.line.delivered] == ["push"]
    assert STICKER in bot.received(person).text
    assert bot.line.refused == []


def test_it_counts_against_the_daily_limit(staged):
    bot = staged(FANLINE_DAILY_LIMIT="1")
    person, (question,) = bot.person(), routing.message_steps("你好")
    bot.model.will_triage("嗨")
    start(bot, unprompted(bot, person, "one"), question)
    assert "額度用完" in bot.say(person, "為什麼天空是藍的").text


def test_a_slow_one_costs_a_single_push(staged):
    bot = staged()
    person, (question,) = bot.person(), routing.message_steps("為什麼天空是藍的")
    bot.model.will_hand_over("chat")
    bot.model.will(bot.after(55, "散射"))
    turn = unprompted(bot, person, "one")
    plan = (routing.notice("sticker"), replace(question, id="2"))
    bot.stack.services.publish(*(RunStep(turn, plan, step) for step in plan), Opened(turn, plan))
    bot.wait(200)
    assert bot.line.quota_used == 1
    assert STICKER in bot.received(person).text and "散射" in bot.received(person).text


@pytest.mark.parametrize("days", [0, 20])
def test_a_failed_push_is_shown_once_in_the_next_reply(staged, days):
    bot = staged()
    person, bot.line.quota = bot.person(), 0
    start(bot, unprompted(bot, person, "one"))
    bot.tick_seconds = math.inf
    bot.wait(days * DAY)
    bot.post(person.text("/status"), person.text("/status"))
    bot.wait(5)
    bot.say(person, "/status")
    received = bot.received(person).text
    assert received.count("遲到") == received.count(STICKER) == 1


def test_every_failed_push_is_shown_and_the_latest_in_full(staged):
    bot = staged()
    person, bot.line.quota = bot.person(), 0
    for number in range(7):
        start(bot, unprompted(bot, person, str(number)))
    assert bot.say(person, "/status").text.count(STICKER) >= 5
    assert "遲到" not in bot.say(person, "/status").text


def test_a_far_timer_runs_once_on_time(staged):
    bot = staged()
    turn, waits = unprompted(bot, bot.person(), "far", 100 * DAY), []
    schedule, bot.tick_seconds = bot.queue.schedule, math.inf

    def noting(parcel, at, name):
        waits.append(at - bot.now)
        schedule(parcel, at, name)

    bot.queue.schedule = noting
    timers.start(bot.stack.services, turn, routing.command("reminders", ""))
    bot.wait(40 * DAY)
    timers.start(bot.stack.services, turn, routing.command("reminders", ""))
    bot.wait(70 * DAY)
    assert max(waits) < 30 * DAY
    assert [math.floor(each.at - turn.at) for each in bot.line.delivered] == [0]


def test_the_quota_and_a_groups_size_are_read_from_line(staged):
    bot = staged()
    line, bot.line.quota_used = bot.stack.services.line, 42
    assert line.quota() == (200, 42)
    assert (line.push_cost(bot.person().chat), line.push_cost(bot.group()[0].chat)) == (1, 3)
    bot.line.access_token = "changed"
    assert line.quota() is None
