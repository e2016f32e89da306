"""Moving, pausing and skipping, and the questions on the way, as a user meets them."""

import re

import pytest

from infra.standins import offline_model
from tests.support.reminders import DAY, add, ask, pushes, reading
from tests.support.samples import image

RUBBISH = add("倒垃圾", repeat="weeks", weekdays=["Mon", "Wed", "Fri"], times=["20:00"])
PILLS = {"repeat": "days", "times": ["08:00", "20:00"]}


def change(action="change", only_on="", **when):
    return {"action": action, "numbers": [1], "only_on": only_on, "when": when or None}


def times(bot):
    return ", ".join(time for time, _ in pushes(bot))


@pytest.mark.parametrize(
    ("old", "changes", "fired"),
    [
        ({"date": "2027-01-08", "times": ["08:00"]}, [change(times=["16:00"])], "01-08 16:00"),
        ({"date": "2027-01-08", "times": ["08:00"]}, [change(date="2027-01-07")], "01-07 08:00"),
        (
            {"repeat": "minutes", "every": 480, "date": "2027-01-04", "times": ["14:00"]},
            [change(repeat="minutes", every=480, last_date="2027-01-04")],
            "01-04 14:00, 01-04 22:00",
        ),
        (
            {"repeat": "days", "date": "2027-01-08", "times": ["07:00"]},
            [change(repeat="working_days")],
            "01-08 07:00",
        ),
        (
            {"repeat": "days", "every": 3, "date": "2027-01-03", "times": ["07:00"]},
            [change(date="2027-01-05", recount=True)],
            "01-05 07:00, 01-08 07:00",
        ),
        (
            {**PILLS, "count": 3},
            [change(times=["09:00", "21:00"])],
            "01-04 21:00, 01-05 09:00, 01-05 21:00",
        ),
        (
            {**PILLS, "last_date": "2027-01-06"},
            [change("cancel", "2027-01-05"), change(times=["09:00"])],
            "01-06 09:00",
        ),
        (
            {**PILLS, "last_date": "2027-01-05"},
            [change(only_on="2027-01-05 08:00", times=["10:30"])],
            "01-04 20:00, 01-05 10:30, 01-05 20:00",
        ),
    ],
)
def test_a_change_keeps_what_it_does_not_name(monday, old, changes, fired):
    bot = monday()
    person = bot.person()
    ask(bot, person, "提醒我吃藥", add("吃藥", **old))
    for each in changes:
        ask(bot, person, "改一下", each)
    bot.wait(6 * DAY)
    assert times(bot) == fired


@pytest.mark.parametrize(
    ("label", "days"), [("只改這一次", (6, 7, 8, 11, 13)), ("以後都改", (7, 8, 13))]
)
def test_picking_another_day_for_a_series_asks_this_one_or_all(monday, label, days):
    bot = monday()
    person = bot.person()
    data = ask(bot, person, "每週一三五晚上八點倒垃圾", RUBBISH).button("改時間")
    assert "沒有收到" in bot.send(person.tap(data)).text
    question = bot.send(person.pick(data, "2027-01-07T20:00"))
    assert "1/7（週四）20:00" in question.text and "每週三、四、五" in question.text
    bot.tap(person, question, label)
    bot.wait(10 * DAY)
    assert times(bot) == ", ".join(f"01-{day:02} 20:00" for day in days)


def test_a_single_date_in_words_does_not_end_a_series(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "每週一三五晚上八點倒垃圾", RUBBISH)
    question = ask(bot, person, "改到週四", change(repeat="once", date="2027-01-07"))
    assert question.labels[-2:] == ["只改這一次", "以後都改"]


def test_the_picker_opens_on_a_time_that_can_be_set(monday):
    bot = monday()
    person = bot.person()
    question = ask(bot, person, "提醒我繳費", add("繳費"))
    initial = re.search(r"'initial': '(.*?)'", str(question.messages))[1]
    bot.wait(120)
    bot.send(person.pick(question.button("選時間"), initial))
    bot.wait(DAY)
    assert times(bot) == "01-04 11:00"


def test_a_picked_time_that_has_passed_can_be_mended_in_words(monday):
    bot = monday()
    person = bot.person()
    bot.model.otherwise = bot.model.triage_otherwise = offline_model.respond
    data = bot.say(person, "/remind 15:00 開會").button("改時間")
    bot.say(person, "/remind 18:00 買菜")
    assert "已經過了" in bot.send(person.pick(data, "2027-01-04T09:00")).text
    bot.say(person, "下午四點")
    bot.wait(DAY)
    assert pushes(bot) == [("01-04 16:00", "⏰ 開會"), ("01-04 18:00", "⏰ 買菜")]


def test_a_typed_delay_is_kept_while_the_text_is_asked_for(monday):
    bot = monday()
    person = bot.person()
    bot.model.triage_otherwise = offline_model.respond
    assert "什麼" in bot.say(person, "/remind 10m").text
    bot.wait(180)
    bot.say(person, "關火")
    bot.wait(3600)
    assert pushes(bot) == [("01-04 10:10", "⏰ 關火")]


def test_a_year_that_the_model_leaves_out_still_counts(monday):
    bot = monday()
    rites = add("祭祖", lunar=True, month=3, month_days=[3], times=["09:00"])
    assert "2028/3/28" in ask(bot, bot.person(), "2028年農曆三月初三早上9點提醒我祭祖", rites).text


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("明天下午三點提醒我看牙醫", "⏰ 看牙醫\n明天 1/5（週二）15:00"),
        ("半小時後叫我關火", "⏰ 關火\n今天 1/4（週一）10:30"),
        ("每天早上7點傳台北天氣給我", "📬 台北天氣\n下一次：明天 1/5（週二）07:00"),
        ("每週一三五晚上八點提醒我倒垃圾", "每週一、三、五 20:00"),
        (
            "每天早上8點和晚上8點提醒我吃藥",
            "⏰ 吃藥\n下一次：今天 1/4（週一）20:00\n重複：每天 08:00、",
        ),
        ("每月最後一天早上9點提醒我繳房租", "每月最後一天 09:00"),
        ("每月最後一個上班日下午3點提醒我報帳", "⏰ 報帳\n下一次：1/29（週五）15:00"),
        ("每個上班日早上8點提醒我打卡", "每個上班日 08:00"),
        ("農曆初一十五早上7點提醒我拜拜", "農曆每月初一、十五 07:00"),
        ("從1月2日開始，每28天早上9點提醒我打針", "⏰ 打針\n下一次：1/30（週六）09:00"),
        ("/remind 15:00 明天看牙醫", "⏰ 看牙醫\n明天 1/5（週二）15:00"),
        (
            "台北下雨的話，每天早上7點提醒我帶傘",
            "⏰ 帶傘\n下一次：明天 1/5（週二）07:00\n重複：每天 07:00\n只在台北",
        ),
        ("如果台積電跌破900就提醒我", "能當條件的只有"),
        ("/remind 7:30 晚上倒垃圾", "⏰ 倒垃圾\n今天 1/4（週一）19:30"),
        ("/remind 3d 09:00 回診", "⏰ 回診\n1/7（週四）09:00"),
        ("每年中秋節早上9點提醒我送禮", "排不出來"),
        ("台南明天會下雨嗎？然後明天早上七點提醒我帶傘", "⏰ 帶傘\n明天 1/5（週二）07:00"),
        ("明天早上七點，提醒我帶傘，順便查台南明天的天氣", "台南市 明天 1/5（二）"),
    ],
)
def test_the_offline_model_does_the_manuals_phrases_or_says_that_it_cannot(monday, words, shown):
    bot = monday()
    bot.model.otherwise = bot.model.triage_otherwise = offline_model.respond
    assert shown in bot.say(bot.person(), words).text


def test_the_offline_model_looks_after_someone(monday):
    bot = monday()
    person = bot.person()
    bot.model.otherwise = bot.model.triage_otherwise = offline_model.respond
    bot.say(person, "每天早上11點提醒我吃藥")
    assert "line.me/R/oaMessage" in bot.say(person, "我如果沒吃就跟我女兒講").text
    bot.wait(3900)
    bot.say(person, "吃了")
    assert "11:05 標記完成" in bot.say(person, "我早上的藥吃了沒").text
    assert "完成 1 次" in bot.say(person, "這禮拜漏了幾次").text


def about_a_photo(bot, person, words, *changes):
    bot.model.will("學校通知")
    bot.send(photo := person.photo(image()))
    bot.model.will(reading(*changes))
    return bot.say(person, words, to="reminders", quote=photo["message"]["id"])


def test_a_photos_dates_are_proposed_and_one_tap_sets_them_all(monday):
    bot = monday()
    person = bot.person()
    dates = [add(f"活動{n}", date=f"2027-01-0{n}", times=["08:00"]) for n in (5, 6, 7, 8)]
    card = about_a_photo(bot, person, "這些日期都幫我設提醒", *dates)
    assert "4. 活動8｜1/8（週五）08:00" in card.text
    assert "目前沒有提醒" in bot.say(person, "/reminders").text
    bot.tap(person, card, "好，就這樣")
    bot.wait(5 * DAY)
    assert times(bot) == "01-05 08:00, 01-06 08:00, 01-07 08:00, 01-08 08:00"


def test_a_proposal_is_checked_against_the_quota_again(monday):
    bot = monday()
    person, daily = bot.person(), add("吃藥", repeat="days", times=["08:00", "20:00"])
    card = about_a_photo(bot, person, "照藥袋提醒我", daily)
    ask(bot, person, "量血壓", add("量血壓", repeat="days", times=["09:00", "13:00", "21:00"]))
    assert "額度不夠" in bot.tap(person, card, "好，就這樣").text


def test_a_photos_words_neither_run_as_a_request_nor_get_in_by_the_picker(monday):
    bot = monday()
    person = bot.person()
    request = add("/forget", "request", in_seconds=60)
    assert "沒有設定" in about_a_photo(bot, person, "照做", request).text
    question = about_a_photo(bot, person, "提醒我", add("匯款到這個帳號"))
    picked = bot.send(person.pick(question.button("選時間"), "2027-01-04T21:00"))
    assert "匯款到這個帳號" in picked.text and "好，就這樣" in picked.labels
