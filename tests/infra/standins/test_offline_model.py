"""The offline model is what a newcomer meets first."""

import re

import pytest

from infra.standins import offline_model
from tests.support.kept import items
from tests.support.samples import image


@pytest.fixture
def bot(staged):
    made = staged()
    made.model.otherwise = made.model.triage_otherwise = offline_model.respond
    return made


def test_it_answers_from_an_earlier_page_only_when_asked_about_it(bot, web):
    person = bot.person()
    summary = bot.say(person, web.page("水果月曆", "愛文芒果六月盛產。")).text
    assert summary.count("水果月曆") == 1
    assert "愛文芒果六月盛產。" in summary
    assert "愛文芒果六月盛產。" in bot.say(person, "芒果何時最多").text
    unrelated = bot.say(person, "玉山多高").text
    assert unrelated.startswith(bot.texts("offline.cannot_do", text="玉山多高"))


@pytest.mark.parametrize("photo_last", [False, True])
def test_it_answers_about_a_file_from_the_file_though_a_photo_was_sent_too(bot, photo_last):
    person = bot.person()
    sent = [person.photo(image()), person.file("會議改到週五下午三點。".encode(), "通知.txt")]
    for event in reversed(sent) if photo_last else sent:
        bot.send(event)
    about_the_file = bot.say(person, "這個檔案說會議改到何時？").text
    assert ("週五下午三點" in about_the_file, "64×48" in about_the_file) == (True, False)
    assert "64×48" in bot.say(person, "那張照片呢？").text


def test_it_reads_a_forecast_and_a_search_for_places_by_the_rules(bot):
    person = bot.person()
    bot.say(person, "墾丁天氣")
    assert re.match(r"屏東墾丁 明天 .+）12–18 點", bot.say(person, "明天下午會下雨嗎").text)
    assert bot.say(person, "台北車站附近的拉麵").links
    assert bot.say(bot.person(), "附近的停車場").text == bot.texts("location.where")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("台北午後天氣如何", "今天 12/26（六）12–18 點"),
        ("下週一到五台中天氣", "12/28（一）到 1/1（五）"),
        ("30日高雄天氣", "高雄市 12/30（三）"),
        ("下個月28號台北天氣", "1/28"),
        ("除夕台北天氣", "2/5"),
    ],
)
def test_it_reads_festivals_and_shortened_dates(bot, text, expected):
    assert expected in bot.say(bot.person(), text).text


def test_a_short_follow_up_goes_on_with_a_forecast(bot):
    person = bot.person()
    assert bot.texts("offline.mark") in bot.say(person, "高雄勒").text
    bot.say(person, "明天台北冷嗎")
    assert bot.say(person, "那後天呢").text.startswith("台北市 後天")
    assert bot.say(person, "高雄勒").text.startswith("高雄市")


@pytest.mark.parametrize(
    "text",
    [
        "明天晚上7點提醒我繳電費，順便把醬油加到購物清單",
        "把醬油加到購物清單，另外明天7點提醒我繳電費",
    ],
)
def test_a_list_takes_only_its_own_part_of_a_message(bot, text):
    bot.say(person := bot.person(), text)
    assert items(bot, person) == {"購物清單": ["醬油"]}
