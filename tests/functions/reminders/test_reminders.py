"""Reminders and scheduled requests, as a user meets them."""

import math
from urllib.parse import parse_qs, urlsplit

import pytest

from infra.standins.gemini import called, failed
from shared.protocol.messages import Finished, RunStep
from tests.support.bot import Reply
from tests.support.reminders import DAY, add, ask, at, pushes, reading
from tests.support.stored import everything_stored

DAILY = add("吃藥", repeat="days", times=["08:00"])
DIGEST = add("今天的新聞", "request", "days", times=["07:00"])


def last_push(bot):
    return Reply([[each for each in bot.line.delivered if each.via == "push"][-1]])


def test_a_reminder_is_confirmed_and_fires_once_with_no_model(monday):
    bot = monday()
    person = bot.person()
    dentist = add("看牙醫", date="2027-01-05", times=["15:00"])
    reply = ask(bot, person, "明天下午三點提醒我看牙醫", dentist)
    assert "明天 1/5（週二）15:00" in reply.text
    assert {*reply.labels} >= {"取消", "改時間", "加到 Google 日曆"}
    event = parse_qs(urlsplit(reply.links[0]).query)
    assert (event["text"], event["dates"]) == (["看牙醫"], ["20270105T150000/20270105T153000"])
    bot.wait(3 * DAY)
    assert pushes(bot) == [("01-05 15:00", "⏰ 看牙醫")]
    assert "目前沒有提醒" in bot.say(person, "/reminders").text


def test_snoozing_leaves_the_series_alone_and_ends_with_it(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "每天八點提醒我吃藥", DAILY)
    bot.wait(22 * 3600 + 20)
    fired = last_push(bot)
    bot.tap(person, fired, "10 分鐘後再提醒")
    bot.tap(person, fired, "10 分鐘後再提醒")
    bot.wait(DAY)
    assert [time for time, _ in pushes(bot)] == ["01-05 08:00", "01-05 08:10", "01-06 08:00"]
    bot.tap(person, last_push(bot), "1 小時後再提醒")
    assert "已取消" in bot.tap(person, last_push(bot), "不再提醒").text
    bot.wait(2 * DAY)
    assert len(pushes(bot)) == 3


def test_changing_and_cancelling_in_words(monday):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 15:00 開會")
    bot.say(person, "/remind 12:00 訂便當")
    later = {"action": "change", "numbers": [2], "when": {"repeat": "once", "times": ["16:00"]}}
    reply = ask(bot, person, "開會改四點，便當不用了", later, {"action": "cancel", "numbers": [1]})
    assert "1. (reminder, latest) 訂便當" in bot.model.sent()
    assert "已取消：訂便當" in reply.text and "16:00" in reply.text
    assert "不確定" in ask(bot, person, "取消那個", {"action": "cancel", "numbers": [7]}).text
    bot.wait(DAY)
    assert pushes(bot) == [("01-04 16:00", "⏰ 開會")]


def test_a_reminder_can_be_reworded_into_a_request(monday):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 1h 看用量")
    change = {"action": "change", "numbers": [1], "kind": "request", "text": "/status"}
    ask(bot, person, "改成直接傳給我", change)
    bot.wait(3700)
    assert "今天已使用" in last_push(bot).text


def test_a_reminder_that_the_model_repeats_is_set_once(monday):
    bot = monday()
    ask(bot, bot.person(), "每天八點提醒我吃藥", DAILY, DAILY)
    bot.wait(DAY)
    assert pushes(bot) == [("01-05 08:00", "⏰ 吃藥")]


def test_a_request_with_no_place_asks_now_and_not_at_every_firing(monday):
    bot = monday()
    person, daily = bot.person(), {"repeat": "days", "times": ["07:00"]}
    nowhere = {**add("今天的天氣", "request", **daily), "lacks_place": True}
    assert "哪裡" in ask(bot, person, "每天七點傳天氣給我", nowhere).text
    reply = ask(bot, person, "新竹", add("新竹今天的天氣", "request", **daily))
    assert bot.model.calls[-1].texts[-1] == "每天七點傳天氣給我\n新竹"
    assert "📬 新竹今天的天氣" in reply.text


def test_a_reminder_that_fires_while_it_is_reworded_does_not_fire_again(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "每天八點提醒我吃藥", DAILY)
    bot.wait(at("2027-01-05 07:59:57") - bot.now)
    bot.model.will(bot.after(6, reading({"action": "change", "numbers": [1], "text": "量血壓"})))
    bot.say(person, "改成量血壓", to="reminders")
    bot.wait(DAY)
    assert pushes(bot) == [("01-05 08:00", "⏰ 吃藥"), ("01-06 08:00", "⏰ 量血壓")]


def test_cancelling_many_is_confirmed_first(monday):
    bot = monday()
    person = bot.person()
    for hours in (1, 2, 3):
        bot.say(person, f"/remind {hours}h x")
    question = ask(bot, person, "全部取消", {"action": "cancel", "numbers": [1, 2, 3]})
    assert "3 個提醒" in bot.say(person, "/reminders").text
    bot.tap(person, question, "好，就這樣")
    bot.wait(DAY)
    assert pushes(bot) == []


def test_a_missing_time_is_asked_about_and_a_firing_does_not_end_the_question(monday):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 90s 關火")
    assert "幾點" in ask(bot, person, "明天提醒我繳費", add("繳費", date="2027-01-05")).text
    bot.wait(120)
    ask(bot, person, "早上九點", add("繳費", date="2027-01-05", times=["09:00"]))
    assert bot.model.calls[-1].texts[-1] == "明天提醒我繳費\n早上九點"
    bot.wait(DAY)
    assert pushes(bot) == [("01-04 10:01", "⏰ 關火"), ("01-05 09:00", "⏰ 繳費")]


def test_a_past_time_is_asked_about_and_can_be_picked(monday):
    bot = monday()
    person = bot.person()
    question = bot.say(person, "/remind 2027-01-04 09:00 開會")
    assert "已經過了" in question.text
    again = bot.send(person.pick(question.button("選時間"), "2027-01-04T10:00"))
    assert "已經過了" in again.text
    bot.send(person.pick(again.button("選時間"), "2027-01-04T21:00"))
    bot.wait(DAY)
    assert pushes(bot) == [("01-04 21:00", "⏰ 開會")]


def test_limits_are_refused_by_name(monday):
    bot = monday()
    person = bot.person()
    assert "10 分鐘" in ask(bot, person, "每五分鐘", add("水", repeat="minutes", every=5)).text
    often = add("新聞", "request", "days", times=["23:45", "00:15"])
    assert "60 分鐘" in ask(bot, person, "新聞", often).text
    assert "500 字" in bot.say(person, "/remind 1h " + "長" * 501).text
    assert "10 年" in bot.say(person, "/remind 999999999d x").text
    ask(bot, person, "很多", *(add("😀" * 500, in_seconds=600 + n) for n in range(50)))
    assert "最多 50 個" in bot.say(person, "/remind 1h x").text
    assert bot.line.refused == []


def test_when_the_model_is_down_the_command_is_offered(monday):
    bot = monday()
    bot.model.otherwise = failed(503, "busy")
    assert "/remind 15:00" in bot.say(bot.person(), "三點叫我", to="reminders").text


def test_a_scheduled_request_runs_through_the_usual_agents(monday):
    bot = monday()
    person = bot.person()
    reply = ask(bot, person, "每天七點給我新聞", DIGEST)
    assert "LINE" not in reply.text
    bot.model.will("頭條一")
    bot.model.will_hand_over("chat")
    bot.wait(21 * 3600 + 60)
    assert "今天的新聞" in last_push(bot).text and "頭條一" in last_push(bot).text
    assert bot.line.quota_used == 1
    assert "1/200" in bot.say(person, "/status").text


def test_a_scheduled_request_neither_takes_nor_answers_what_the_user_is_saying(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "一分鐘後給我新聞", add("今天的新聞", "request", in_seconds=60))
    ask(bot, person, "明天提醒我繳費", add("繳費", date="2027-01-05"))
    bot.wait(57)
    bot.model.will_triage(called([("wait_for_more", {"if_nothing_follows": "請說"})]), of="欸")
    bot.model.will_triage("頭條一", of="今天的新聞")
    assert "請說" in bot.say(person, "欸").text
    assert "頭條一" in last_push(bot).text
    assert "Pending question" not in str(bot.model.triages[-1].texts)
    assert "wait_for_more" not in bot.model.triages[-1].functions


def test_a_firing_cannot_set_a_reminder(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "排程", add("/remind 10m 再來", "request", in_seconds=60))
    bot.wait(1200)
    assert len(pushes(bot)) == 1 and "排程不能" in last_push(bot).text


@pytest.mark.parametrize(("push", "in_group"), [("direct", True), ("never", False)])
def test_where_no_push_is_allowed_nothing_is_scheduled(monday, push, in_group):
    bot = monday(FANLINE_PUSH=push)
    person = bot.group()[0] if in_group else bot.person()
    reply = bot.say(person, "/remind 10m 關火")
    assert "沒有設定" in reply.text and reply.labels == ["加到 Google 日曆"]
    bot.wait(3600)
    assert bot.say(person, "/reminders").text.startswith("目前沒有提醒") and pushes(bot) == []


def test_a_failed_push_comes_with_the_next_reply_and_its_buttons_work(monday):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 10m 關火")
    bot.line.quota = 0
    bot.wait(5 * DAY)
    reply = bot.say(person, "/status")
    assert "遲到" in reply.text and "1/4 10:10" in reply.text and "⏰ 關火" in reply.text
    assert "提醒已標記完成" in bot.tap(person, reply, "完成").text


def end_by_unsend(bot, person, event):
    bot.post(person.unsend(event["message"]["id"]))


def end_by_forget(bot, person, event):
    alone = bot.person(person.user)
    bot.tap(alone, bot.say(alone, "/forget"), "確定刪除")


def end_by_leaving(bot, person, event):
    bot.post(person.departure())


@pytest.mark.parametrize("in_group", [False, True])
@pytest.mark.parametrize("end", [end_by_unsend, end_by_forget, end_by_leaving])
def test_it_never_fires_once_erased_even_after_the_marks_have_expired(monday, end, in_group):
    bot = monday(FANLINE_PUSH="always")
    person = bot.group()[0] if in_group else bot.person()
    event = person.text("/remind 5d 秘密")
    bot.send(event)
    bot.wait(1)
    end(bot, person, event)
    bot.wait(4 * DAY)
    assert end is end_by_leaving or "秘密" not in everything_stored(bot)
    bot.say(person, "/remind 1h 之後的")
    bot.wait(2 * DAY)
    assert [text for _, text in pushes(bot)] == ["⏰ 之後的"]


def test_a_members_reminders_end_when_they_leave_and_the_group_is_told_once(monday):
    bot = monday(FANLINE_PUSH="always")
    leaver, stayer, idle = bot.group(3)
    ask(bot, leaver, "@小幫手 每天八點吃藥", DAILY)
    bot.say(stayer, "/remind 2h 開會")
    event = leaver.leaving_group()
    bot.post(event, event, idle.leaving_group())
    bot.wait(2 * DAY)
    assert pushes(bot) == [("01-04 12:00", "⏰ 開會")]
    told = bot.say(stayer, "/reminders").text
    assert told.count("1 個提醒也跟著結束") == 1 and "目前沒有提醒" in told
    assert "• 吃藥｜" in told and "每天 08:00" in told


@pytest.mark.parametrize("leaves_first", [False, True])
def test_a_group_is_told_only_the_times_of_what_a_member_has_forgotten(monday, leaves_first):
    bot = monday(real_ticks=True, FANLINE_PUSH="always")
    member, other = bot.group(2)
    bot.say(member, "/remind 2027-01-06 08:00 秘密")
    if leaves_first:
        bot.post(member.leaving_group())
    bot.wait(60)
    alone = bot.person(member.user)
    bot.tap(alone, bot.say(alone, "/forget"), "確定刪除")
    bot.wait(3600)
    assert "秘密" not in everything_stored(bot) and pushes(bot) == []
    told = bot.say(other, "/reminders").text
    assert leaves_first or "1 個提醒也跟著結束了（原訂 1/6（週三）08:00）" in told


def test_a_series_goes_on_through_a_deploy(monday):
    """New instances know nothing but the store, and timers come while none is running."""
    bot = monday()
    person = bot.person()
    ask(bot, person, "每天八點提醒我吃藥", DAILY)
    bot.wait(at("2027-01-06 07:59:50") - bot.now)
    before = last_push(bot)
    bot.sandbox.redeploy(seconds=20)
    bot.wait(DAY + 60)
    assert [time for time, _ in pushes(bot)] == ["01-05 08:00", "01-06 08:00", "01-07 08:00"]
    assert "已取消" in bot.tap(person, before, "不再提醒").text
    bot.wait(2 * DAY)
    assert len(pushes(bot)) == 3


def test_a_request_that_a_block_overtakes_sets_nothing(monday):
    bot = monday()
    person = bot.person()
    event = person.text("/remind 10m 關火")
    bot.wait(1)
    bot.post(person.departure())
    bot.wait(1)
    bot.send(event)
    bot.wait(3600)
    assert pushes(bot) == []


def test_unsending_also_erases_a_reply_that_carried_the_late_reminder(monday):
    bot = monday()
    person = bot.person()
    event = person.text("/remind 90s 秘密")
    bot.send(event)
    bot.line.quota = 0
    bot.wait(120)
    assert "秘密" in bot.say(person, "/status").text
    end_by_unsend(bot, person, event)
    bot.wait(5)
    assert "秘密" not in everything_stored(bot)


def test_no_timer_holds_the_text(monday):
    bot = monday()
    delayed = []
    bot.queue.delay = lambda m: delayed.append(m) or 0.01
    bot.say(bot.person(), "/remind 1d 秘密")
    bot.wait(2 * DAY)
    timers = [each for each in delayed if each.turn.unprompted and isinstance(each, RunStep)]
    assert timers and "秘密" not in repr(timers)
    assert pushes(bot) == [("01-05 10:00", "⏰ 秘密")]


@pytest.mark.parametrize("lost", [RunStep, Finished])
def test_a_tick_replaces_a_lost_message(monday, lost):
    bot = monday(real_ticks=True)
    until = at("2027-01-04 11:02")

    def delay(message):
        loses = isinstance(message, lost) and message.turn.unprompted and bot.now < until
        return math.inf if loses else 0.01

    bot.queue.delay = delay
    bot.say(bot.person(), "/remind 11:00 開會")
    bot.wait(3 * 3600)
    assert [time for time, _ in pushes(bot)] == ["01-04 11:05"]
    assert "開會" in last_push(bot).text and "遲到" in last_push(bot).text


def test_after_an_outage_one_push_names_all_that_was_missed_and_the_series_goes_on(monday):
    bot = monday(real_ticks=True)
    ask(bot, bot.person(), "每兩小時", add("喝水", repeat="minutes", every=120, count=5))
    bot.wait(60)
    bot.sandbox.redeploy(seconds=6.5 * 3600)
    bot.queue.delay = lambda message: math.inf if bot.now < at("2027-01-04 16:30") else 0.01
    bot.wait(6.7 * 3600)
    assert all(each in last_push(bot).text for each in ("遲到", "12:00", "14:00", "16:00"))
    bot.wait(6 * 3600)
    assert [time for time, _ in pushes(bot)] == ["01-04 16:35", "01-04 18:00", "01-04 20:00"]


def test_undo_takes_back_setting_moving_and_cancelling(monday):
    bot = monday()
    person = bot.person()
    bot.tap(person, bot.say(person, "/remind 11:00 開會"), "復原")
    card = ask(bot, person, "每天八點提醒我吃藥", DAILY)
    later = {"action": "change", "numbers": [1], "when": {"times": ["09:00"]}}
    bot.tap(person, ask(bot, person, "改九點", later), "復原")
    bot.wait(DAY)
    cancelled = bot.tap(person, card, "取消")
    bot.wait(DAY)
    bot.tap(person, cancelled, "復原")
    bot.wait(DAY)
    assert pushes(bot) == [("01-05 08:00", "⏰ 吃藥"), ("01-07 08:00", "⏰ 吃藥")]


def test_a_move_is_not_undone_once_the_earlier_time_has_passed(monday):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 11:00 開會")
    later = {"action": "change", "numbers": [1], "when": {"times": ["15:00"]}}
    moved = ask(bot, person, "改下午三點", later)
    bot.wait(2 * 3600)
    assert "沒有改回去" in bot.tap(person, moved, "復原").text
    bot.wait(DAY)
    assert pushes(bot) == [("01-04 15:00", "⏰ 開會")]


def test_unsending_a_rewording_brings_back_the_earlier_words(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "每天八點提醒我吃藥", DAILY)
    bot.model.will(reading({"action": "change", "numbers": [1], "text": "秘密"}))
    bot.model.will_hand_over("reminders")
    bot.send(event := person.text("改成秘密"))
    end_by_unsend(bot, person, event)
    bot.wait(DAY)
    assert pushes(bot) == [("01-05 08:00", "⏰ 吃藥")]


def test_a_reminder_that_an_unsend_ends_is_mentioned_in_the_next_reply(monday):
    bot = monday()
    person = bot.person()
    bot.send(event := person.text("/remind 3h secret"))
    end_by_unsend(bot, person, event)
    bot.wait(30)
    told = bot.say(person, "/reminders").text
    assert "13:00 的提醒" in told and "secret" not in told
