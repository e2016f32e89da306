"""Reserving pushes, and keeping them for the reminders that they were reserved for."""

from collections import Counter

import pytest

from functions.reminders.kinds import agenda
from infra.standins.events import new_id
from infra.standins.line import UNLIMITED
from tests.support.bot import Reply
from tests.support.reminders import DAY, add, ask, at, pushes

ADMIN = new_id("U", "admin")


def doses(count):
    return add("吃藥", repeat="days", times=["08:00", "12:00", "18:00", "22:00", "23:00"][:count])


def pushed_to(bot, person):
    return [Reply([each]) for each in bot.received(person).deliveries if each.via == "push"]


def test_what_does_not_fit_is_refused_and_the_rest_all_arrives(monday):
    bot = monday()
    bot.line.quota = 60
    first, second, third = (bot.person() for _ in range(3))
    assert "還能再多提醒 9 次" in ask(bot, first, "每天吃藥", doses(1)).text
    weekly = add("倒垃圾", repeat="weeks", weekdays=["Mon", "Wed", "Fri"], times=["20:00"])
    ask(bot, second, "倒垃圾", weekly)
    refused = ask(bot, third, "每天吃藥", add("先", in_seconds=60), doses(1))
    assert "什麼都沒有設定" in refused.text and "每週最多 2 次" in refused.text
    assert "加到 Google 日曆" in refused.labels
    bot.wait(at("2027-02-01 00:00") - bot.now)
    assert [len(pushed_to(bot, each)) for each in (first, second, third)] == [27, 12, 0]


def test_one_chat_may_have_four_doses_a_day_and_no_more(monday):
    bot = monday()
    person = bot.person()
    assert "每天最多 4 次" in ask(bot, person, "五次", doses(5)).text
    assert "設定好了" in ask(bot, person, "四次", doses(4)).text
    assert "設定好了" in ask(bot, person, "同時量血壓", {**doses(2), "text": "量血壓"}).text
    bot.wait(3 * 3600)
    (push,) = pushed_to(bot, person)
    assert "⏰ 吃藥" in push.text and "⏰ 量血壓" in push.text


def test_an_unlimited_plan_has_no_limits(monday):
    bot = monday()
    bot.line.quota = UNLIMITED
    reply = ask(bot, bot.person(), "常常", add("喝水", repeat="minutes", every=10))
    assert "設定好了" in reply.text and "推播" not in reply.text


def test_strangers_share_a_quarter_and_an_admin_can_release_it(monday):
    bot = monday(FANLINE_ADMINS=ADMIN)
    admin, holder, greedy = bot.person(ADMIN), bot.person(), bot.person()
    ask(bot, holder, "每天吃藥", doses(1))
    for _ in range(26):
        last = bot.say(greedy, "/remind 1s x")
        bot.wait(2)
    assert "額度不夠" in last.text and len(pushed_to(bot, greedy)) == 50 - 27
    bot.tap(greedy, bot.say(greedy, "/forget"), "確定刪除")
    assert "額度不夠" in bot.say(greedy, "/remind 1s x").text
    assert "設定好了" in ask(bot, admin, "四次", doses(4)).text
    assert holder.chat not in bot.say(greedy, "/pushes").text
    question = bot.send(greedy.tap(f"on:reminders:release::{admin.chat}"))
    assert "只有管理員" in bot.tap(greedy, question, "收回預留").text
    release = bot.say(admin, "/pushes").buttons("收回預留")[1]
    assert "1 個提醒" in bot.tap(admin, bot.send(admin.tap(release)), "收回預留").text
    bot.wait(2 * DAY)
    (told,) = pushed_to(bot, holder)
    assert "都被取消了" in told.text


def test_requests_and_late_answers_leave_what_is_reserved(monday):
    bot = monday()
    patient, reader, bot.line.quota = bot.person(), bot.person(), 48
    ask(bot, patient, "吃藥", doses(1))
    ask(bot, reader, "狀態", add("/status", "request", "days", times=["07:00"]))
    bot.wait(20 * DAY)
    bot.model.will(bot.after(70, "很慢的回答"))
    assert bot.say(reader, "為什麼", to="chat").text.count("很慢的回答") == 0
    bot.wait(7 * DAY)
    assert (len(pushed_to(bot, patient)), len(pushed_to(bot, reader))) == (27, 48 - 27 - 3)
    assert bot.say(reader, "/help").text.count("暫停中") == 1


def test_a_request_rides_on_the_push_of_a_reminder_that_is_due_with_it(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "八點", doses(1), add("/status", "request", "days", times=["08:00"]))
    bot.wait(DAY)
    (push,) = pushed_to(bot, person)
    assert "⏰ 吃藥" in push.text and "你排定的：/status" in push.text


def test_a_group_has_reminders_by_default_at_a_push_for_each_member(monday):
    bot = monday()
    one, other = bot.group()
    assert "每天最多 1 次" in ask(bot, one, "@小幫手 吃藥", doses(2)).text
    assert "還能再多提醒 13 次" in ask(bot, one, "@小幫手 吃藥", doses(1)).text
    ask(bot, other, "@小幫手 量血壓", {**doses(1), "text": "量血壓"})
    bot.wait(DAY)
    assert bot.line.quota_used == 3


def test_a_shortfall_is_told_days_before_to_those_affected_and_the_admin(monday):
    bot = monday(FANLINE_ADMINS=ADMIN)
    patient, early = bot.person(), bot.person()
    ask(bot, patient, "吃藥", doses(1))
    bot.say(early, "/remind 1d 開會")
    bot.line.quota_used += 190
    bot.wait(at("2027-01-20 12:00") - bot.now)
    told = {each.chat: each for each in bot.line.delivered if "⚠️" in Reply([each]).text}
    assert told.keys() == {patient.chat, ADMIN} and told[ADMIN].at < at("2027-01-06 00:00")
    assert "1/11（週一）08:00" in Reply([told[patient.chat]]).text
    assert sum("⚠️" in Reply([each]).text for each in bot.line.delivered) == 2
    missed = bot.say(patient, "/status").text
    assert all(f"1/{day} 08:00" in missed for day in range(12, 21))


@pytest.mark.parametrize(("fault", "seconds"), [("500", 40), ("429", 6 * 3600)])
def test_a_push_that_line_fails_is_tried_again_and_marked_late(monday, fault, seconds):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 10:10 吃藥")
    bot.line.faults["push"].extend([fault] * 500)
    bot.wait(600 + seconds)
    bot.line.faults["push"].clear()
    bot.wait(301)
    (push,) = pushed_to(bot, person)
    assert "遲到" in push.text and "⏰ 吃藥" in push.text


def test_a_tick_with_nothing_due_costs_two_reads(monday, monkeypatch):
    bot = monday(real_ticks=True)
    ask(bot, bot.person(), "吃藥", doses(1))
    bot.wait(600)
    calls, store = Counter(), bot.sandbox.store
    for name in ("get", "ranked", "scan", "tagged", "put", "commit"):
        real = getattr(store, name)
        monkeypatch.setattr(store, name, lambda *a, n=name, f=real: calls.update([n]) or f(*a))
    bot.tick()
    assert calls["ranked"] == 1 and calls.total() <= 2


def test_a_tick_arms_more_chats_than_one_batch_holds(monday):
    bot = monday(real_ticks=True)
    for _ in range(30):
        bot.say(bot.person(), "/remind 10:30 開會")
    bot.wait(agenda.AHEAD_SECONDS * 3)
    assert pushes(bot) == [("01-04 10:30", "⏰ 開會")] * 30
