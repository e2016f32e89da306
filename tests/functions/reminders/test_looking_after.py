"""The log of doses, weather conditions and spoken reminders."""

import json

import pytest

from infra.loopback import Response
from tests.support import media
from tests.support.bot import Reply
from tests.support.media import ADDRESS
from tests.support.reminders import DAY, add, ask, at, pushes, reading
from tests.support.signed_in import Visitor

PILLS = add("吃藥", repeat="days", times=["08:00", "20:00"])


def until(bot, time):
    bot.wait(at(f"2027-{time}") - bot.now)


def pushed_to(bot, person):
    return [Reply([each]) for each in bot.received(person).deliveries if each.via == "push"]


def log(bot, person, **period):
    bot.model.will(json.dumps({"topic": "history", "period": period}))
    return bot.say(person, "吃了沒", to="reminders").text


def test_the_log_answers_exactly_and_no_answer_is_not_a_miss(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", PILLS)
    until(bot, "01-04 20:05")
    bot.tap(person, pushed_to(bot, person)[-1], "這次跳過")
    until(bot, "01-05 08:12")
    assert "1/5（週二）08:00" in ask(bot, person, "吃了", {"action": "done", "numbers": [1]}).text
    until(bot, "01-05 21:00")
    assert "之前就標記過了" in bot.tap(person, pushed_to(bot, person)[1], "完成").text
    morning = log(bot, person, start="04:00", end="11:59")
    assert "08:00 在 08:12 標記完成" in morning and "20:00" not in morning
    later = {"action": "change", "numbers": [1], "when": {"times": ["09:00"]}}
    ask(bot, person, "改九點", later)
    until(bot, "01-06 10:00")
    bot.tap(person, pushed_to(bot, person)[-1], "不再提醒")
    week = log(bot, person, first_day="2027-01-04")
    assert "共 4 次，完成 1 次、跳過 1 次、沒有回覆 2 次" in week and "不代表沒做" in week
    bot.wait(91 * DAY)
    assert (
        "只保留 90 天" in (gone := log(bot, person, first_day="2027-01-04")) and "吃藥" not in gone
    )


def test_a_dose_taken_early_is_not_asked_for_again_unless_that_is_undone(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", PILLS)
    for evening in ("01-04", "01-05"):
        until(bot, f"{evening} 19:30")
        noted = ask(bot, person, "吃了", {"action": "done", "numbers": [1]})
    bot.tap(person, noted, "復原")
    until(bot, "01-05 21:00")
    assert [time for time, _ in pushes(bot)] == ["01-05 08:00", "01-05 20:00"]


@pytest.mark.parametrize("named", ["2027-01-07", "2027-01-07 07:00"])
def test_a_bill_that_is_paid_days_early_is_not_asked_for(monday, named):
    bot = monday()
    person = bot.person()
    ask(bot, person, "提醒我繳費", add("繳費", date="2027-01-07", times=["07:00"]))
    noted = ask(bot, person, "繳了", {"action": "done", "numbers": [1], "only_on": named})
    assert "提醒已標記完成：繳費\n1/7" in noted.text
    assert "不會再提醒" in bot.say(person, "/reminders").text
    assert "1/7（週四）07:00 在 1/4 10:00 標記完成" in log(bot, person)
    until(bot, "01-07 08:00")
    assert pushes(bot) == []


@pytest.mark.parametrize("named", ["2027-01-06", "2300-01-06 08:00", "9999-12-31"])
def test_a_coming_day_with_two_doses_or_one_far_ahead_is_asked_about(monday, named):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", PILLS)
    skip = {"action": "skipped", "numbers": [1], "only_on": named}
    assert "哪一天、幾點" in ask(bot, person, "後天那次跳過", skip).text


def test_a_single_reminder_can_be_answered_days_later(monday):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 10:10 繳費")
    until(bot, "01-07 08:00")
    assert (
        "提醒已標記完成：繳費\n1/4"
        in ask(bot, person, "繳了", {"action": "done", "numbers": [1]}).text
    )


def test_an_unclear_answer_is_asked_about_with_no_button_that_cancels(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", PILLS, add("吃胃藥", repeat="days", times=["20:00"]))
    until(bot, "01-04 20:05")
    asked = ask(bot, person, "吃了", {"action": "done"})
    assert "哪一個提醒" in asked.text and "吃胃藥" in asked.text and "取消" not in asked.labels
    bot.model.will_hand_over("reminders", answers_question=True)
    bot.model.will(reading({"action": "done", "numbers": [1, 2]}))
    assert bot.say(person, "兩個都是").text.count("提醒已標記完成") == 2
    assert "吃了\\n兩個都是" in bot.model.sent()


@pytest.mark.parametrize(
    ("state", "said_at", "times", "pushed"),
    [
        ("done", "07:00", ["08:30", "20:00"], ["20:00"]),
        ("done", "08:10", ["08:30", "20:00"], ["20:00"]),
        ("skipped", "08:10", ["08:30", "20:00"], ["08:30", "20:00"]),
        ("done", "08:10", ["08:00", "10:00", "20:00"], ["10:00", "20:00"]),
        ("done", "08:10", ["12:00", "20:00"], ["12:00", "20:00"]),
        ("done", "08:10", ["07:30", "10:30"], ["10:30"]),
    ],
)
def test_moving_a_dose_that_is_done_does_not_ask_for_it_twice(
    monday, state, said_at, times, pushed
):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", PILLS)
    until(bot, f"01-05 {said_at}")
    ask(bot, person, "早上的", {"action": state, "numbers": [1]})
    before = len(pushes(bot))
    ask(bot, person, "改時間", {"action": "change", "numbers": [1], "when": {"times": times}})
    until(bot, "01-06 21:00")
    assert [time for time, _ in pushes(bot)[before:]] == [
        *(f"01-05 {each}" for each in pushed),
        *(f"01-06 {each}" for each in times),
    ]


def test_moving_a_dose_on_the_page_does_not_ask_for_it_twice(monday):
    bot = monday(FANLINE_PUBLIC_URL=ADDRESS)
    person = bot.person()
    ask(bot, person, "吃藥", PILLS)
    until(bot, "01-05 08:10")
    ask(bot, person, "吃了", {"action": "done", "numbers": [1]})
    before, visitor = len(pushes(bot)), Visitor(bot, person)
    form = visitor.get(visitor.get("/my/reminders").link("藥"))
    visitor.press(form, "儲存", new_times="08:30, 20:00")
    until(bot, "01-06 09:00")
    assert [time for time, _ in pushes(bot)[before:]] == ["01-05 20:00", "01-06 08:30"]


def test_a_snooze_in_words_comes_again_unless_it_is_done_first(monday):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 10:10 關火")
    snooze = {"action": "snoozed", "numbers": [1], "minutes": 20}
    for time in ("10:11", "10:35"):
        until(bot, f"01-04 {time}")
        ask(bot, person, "20分鐘後再說", snooze)
    bot.tap(person, pushed_to(bot, person)[0], "完成")
    bot.wait(DAY)
    assert [time for time, _ in pushes(bot)] == ["01-04 10:10", "01-04 10:31"]


def test_snoozes_say_when_their_share_runs_low_and_then_stop(monday):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 10:10 關火")
    bot.line.quota_used, answers = 197, []
    for _ in range(3):
        bot.wait(601)
        answers.append(bot.tap(person, pushed_to(bot, person)[0], "10 分鐘後再提醒").text)
    assert "只剩" in answers[0] and "用完了" in answers[-1]


def umbrella(kind, **weather):
    place = {"kind": kind, "place": "台北", "country_code": "TW", **weather}
    return {**add("帶傘", repeat="days", times=["07:00"]), "weather": place}


@pytest.mark.parametrize(
    ("wish", "variable", "usual", "unusual", "shown"),
    [
        (umbrella("rain"), "precipitation_probability", 40, 80, "降雨機率 80%"),
        (umbrella("cold", level=12), "temperature_2m", 13, 11, "最低 11°C"),
        (umbrella("hot"), "temperature_2m", 30, 35, "最高 35°C"),
    ],
)
def test_a_condition_pushes_only_on_such_a_day(
    monday, meteo, wish, variable, usual, unusual, shown
):
    bot = monday()
    person = bot.person()
    meteo.hourly[variable] = lambda time: unusual if (time.day, time.hour) == (6, 15) else usual
    assert "只在台北" in ask(bot, person, "下雨的話提醒我帶傘", wish).text
    bot.wait(3 * DAY)
    (push,) = pushed_to(bot, person)
    assert shown in push.text and "⏰ 帶傘\n今天 1/6" in push.text
    assert "遲到" not in bot.say(person, "/status").text


def test_with_no_forecast_it_fires_and_says_so(monday, meteo, web, monkeypatch):
    bot = monday()
    person = bot.person()
    monkeypatch.setitem(web.routes, "/v1/forecast", lambda request: Response(503))
    ask(bot, person, "下雨的話提醒我帶傘", umbrella("rain"))
    bot.wait(DAY)
    (push,) = pushed_to(bot, person)
    assert "查不到天氣預報" in push.text and "⏰ 帶傘" in push.text


def test_any_other_condition_is_declined_with_a_search_offered(monday):
    bot = monday()
    person = bot.person()
    wish = {**add("買", repeat="days", times=["09:00"]), "other_condition": "台積電跌破900"}
    assert "定時幫你查" in ask(bot, person, "台積電跌破900就提醒我", wish).text
    assert "目前沒有提醒" in bot.say(person, "/reminders").text


def test_with_aloud_on_a_reminder_is_spoken_in_the_same_push(monday):
    bot = monday(FANLINE_PUBLIC_URL=media.ADDRESS)
    person = bot.person()
    bot.say(person, "/aloud on")
    bot.say(person, "/remind 10m 吃藥")
    bot.model.will(media.speech())
    bot.wait(700)
    (push,) = pushed_to(bot, person)
    assert [each["type"] for each in push.messages] == ["flex", "audio"]
    assert "吃藥" in bot.model.sent()


def test_a_dose_can_be_marked_by_voice_with_no_tap(monday):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 10:10 吃藥")
    until(bot, "01-04 10:15")
    bot.model.will("藥吃了", reading({"action": "done", "numbers": [1]}))
    bot.model.will_hand_over("reminders")
    assert "提醒已標記完成：吃藥" in bot.send(person.audio(b"m4a")).text
