"""Questions about reminders, the bot's own questions, and what it says unasked."""

import json

import pytest

from tests.support.reminders import DAY, add, ask


@pytest.fixture
def bot(monday):
    return monday()


@pytest.fixture
def asked(bot, person):
    days = {"繳費": "01-05", "回診": "01-12", "開學": "03-08"}
    wanted = (add(text, date=f"2027-{day}", times=["09:00"]) for text, day in days.items())
    ask(bot, person, "提醒我", *wanted)

    def about(topic="list", **period):
        bot.model.will(json.dumps({"topic": topic, "period": period}))
        return bot.say(person, "有什麼事", to="reminders").text

    return about


@pytest.mark.parametrize(
    "period",
    [
        {"name": "看醫生", "numbers": [2]},
        {"first_day": "2027-01-11", "last_day": "2027-01-17"},
        {"first_day": "2027-01-12", "start": "04:00", "end": "11:59"},
    ],
)
def test_only_what_is_asked_about_is_listed_under_its_usual_number(asked, period):
    text = asked(**period)
    assert "2. ⏰ 回診" in text and "繳費" not in text and "開學" not in text


def test_it_says_when_nothing_matches(asked):
    assert asked(name="保費") == asked("history", name="保費") == "沒有，目前沒有「保費」的提醒。"
    assert "沒有這樣的提醒" in asked(first_day="2027-01-18", last_day="2027-01-24")
    assert "沒有這樣的提醒" in asked(first_day="2027-01-12", start="12:00", end="18:00")
    assert "沒有這個日期" in asked(first_day="9999-12-31")


def test_a_question_names_what_it_is_about(bot, person):
    assert "「繳保費」要幾點" in ask(bot, person, "明天", add("繳保費", date="2027-01-05")).text
    unknown = {**add("申請理賠", times=["12:00"]), "unknown_day": "理賠期限"}
    assert "「理賠期限」是哪一天" in ask(bot, person, "前一天中午提醒我", unknown).text


def test_the_model_sees_the_day_of_the_last_firing(bot, person):
    bot.say(person, "/remind 12:00 吃藥")
    bot.wait(DAY)
    ask(bot, person, "吃了", {"action": "done", "numbers": [1]})
    assert "fired 01-04 12:00" in bot.model.sent()


def test_pushes_are_mentioned_only_when_they_are_nearly_taken(bot, person):
    first = ask(bot, person, "吃藥", add("吃藥", repeat="days", times=["08:00", "12:00", "18:00"]))
    last = ask(bot, person, "胃藥", add("胃藥", repeat="days", times=["21:00"]))
    assert "LINE" not in first.text and "還能再多提醒 9 次" in last.text


@pytest.mark.parametrize(
    ("zone", "shown"), [("Asia/Tokyo", "日本時間"), ("America/Sao_Paulo", "Sao Paulo時間")]
)
def test_a_zone_is_named_as_people_name_it(bot, person, zone, shown):
    text = ask(bot, person, "退房", add("退房", date="2027-01-10", times=["10:00"], zone=zone)).text
    assert f"{shown} 1/10（週日）10:00（台灣時間 1/10" in text
