"""Forecasts, through the front door."""

import json
from datetime import timedelta

import pytest

from functions.weather import places
from infra.loopback import HANG_UP, Response, json_response

TAIPEI, TAINAN, TOKYO = 25.04, 22.99, 35.69


def named(name, country="", *others):
    rest = [{"name": other, "country_code": code} for other, code in others]
    return json.dumps({"name": name, "country_code": country, "others": rest})


def test_a_taiwanese_city_needs_no_model(bot, meteo):
    reply = bot.say(bot.person(), "臺南明天會下雨嗎？")
    day = f"{meteo.day(1)} 🌦️ 陣雨 18–27°C 降雨機率 40%"
    assert reply.text == f"台南市的天氣\n{day}\n\n{bot.texts('weather.credit')}"
    assert (meteo.latitudes, bot.model.calls) == ([TAINAN], [])


@pytest.mark.parametrize(
    ("text", "latitudes"),
    [
        ("台北和台南的天氣", [TAIPEI, TAINAN]),
        ("我明天要去台南出差，會下雨嗎", [TAINAN]),
        ("Weather in New Taipei today and tomorrow?", [25.01]),
        ("台南未來三天的天氣，包含氣溫與降雨機率", [TAINAN]),
        ("新竹县天气", [24.83]),
        ("墾丁週末天氣", [21.95]),
    ],
)
def test_places_in_the_table(bot1, meteo, text, latitudes):
    bot1.say(bot1.person(), text)
    assert (meteo.latitudes, bot1.model.calls) == (latitudes, [])


def test_every_city_and_county_is_found_by_each_of_its_names():
    assert len(places.TAIWAN) == 22
    for name, english, *_ in places.TAIWAN + places.TOWNS:
        for typed in (name, name.replace("台", "臺"), english.upper()):
            assert [place.name for place in places.in_taiwan(f"{typed}天氣", "zh-TW")] == [name]


def test_the_latest_place_shared_or_talked_about_is_used(bot1, meteo):
    person = bot1.person()
    bot1.send(person.location(24.5, 121, "山上"))
    assert "山上的天氣" in bot1.say(person, "明天出門要帶傘嗎").text
    for text in ("台南天氣", "那後天會下雨嗎", "週末天氣如何", "這裡的天氣呢"):
        bot1.say(person, text)
    assert (meteo.latitudes, bot1.model.calls) == ([24.5, TAINAN, TAINAN, TAINAN, 24.5], [])


@pytest.mark.parametrize("answer", ["台南", "我在台南", None])
def test_with_no_place_it_asks_and_keeps_the_day(bot1, meteo, answer):
    person = bot1.person()
    assert bot1.say(person, "後天會下雨嗎").text == bot1.texts("weather.where")
    reply = bot1.send(person.text(answer) if answer else person.location(TAINAN, 120.2))
    assert meteo.day(2) in reply.text
    assert meteo.day(0) not in reply.text
    assert (meteo.latitudes, bot1.model.calls) == ([TAINAN], [])


def test_another_request_is_not_taken_for_the_place(bot1, meteo):
    person = bot1.person()
    bot1.say(person, "明天會下雨嗎")
    assert "示範地點" in bot1.say(person, "台南有什麼好吃的").text
    assert meteo.latitudes == []


def test_a_foreign_place_is_looked_up_in_english_and_named(bot1, meteo):
    person = bot1.person()
    bot1.model.will(named("Paris", "FR"), named("Paris", "FR"))
    assert "Paris, France的天氣" in bot1.say(person, "巴黎天氣").text
    assert "Paris, France的天氣" in bot1.say(person, "那後天會下雨嗎").text
    assert meteo.latitudes == [48.85] * 2
    assert {call.model for call in bot1.model.calls} == {bot1.stack.settings.fast_model}


@pytest.mark.parametrize("text", ["台北、箱根天氣", "箱根、台北天氣"])
def test_an_unlisted_place_beside_a_listed_one_is_not_dropped(bot1, meteo, text):
    bot1.model.will(named("Taipei", "TW", ("Tokyo", "JP")))
    bot1.say(bot1.person(), text)
    assert meteo.latitudes == [TAIPEI, TOKYO]


def test_a_location_that_answers_the_planner_does_not_replace_a_named_city(bot1, meteo):
    person = bot1.person()
    bot1.model.will_plan(action="ask", text="從哪裡出發？")
    bot1.model.will_plan(("a", "weather", "台南天氣"))
    bot1.say(person, "/plan 去台南")
    bot1.send(person.location(24.5, 121))
    assert meteo.latitudes == [TAINAN]


def test_tomorrow_is_the_places_own(bot1, meteo):
    meteo.today -= timedelta(1)
    bot1.model.will(named("Paris", "US"))
    assert meteo.day(1) in bot1.say(bot1.person(), "weather in Paris, Texas tomorrow").text


def test_each_of_several_places_is_answered_or_named_as_failed(bot1, meteo):
    bot1.model.will(named("Taipei", "TW", ("Tokyo", "JP"), ("Atlantis", "GR")))
    text = bot1.say(bot1.person(), "台北、東京、仙境的天氣").text
    assert meteo.latitudes == [TAIPEI, TOKYO]
    assert bot1.texts("weather.unknown_place", name="Atlantis") in text


def test_places_past_the_limit_are_mentioned(bot1, meteo):
    text = bot1.say(bot1.person(), "台北、台中、台南、高雄、花蓮天氣").text
    assert len(meteo.latitudes) == 4
    assert bot1.texts("weather.too_many", limit=4) in text


def test_days_past_the_forecast_are_mentioned(bot1, meteo):
    too_far = bot1.texts("weather.too_far", days=16)
    text = bot1.say(bot1.person(), "台北未來20天天氣").text
    assert (text.count("°C"), too_far in text) == (16, True)
    assert too_far in bot1.say(bot1.person(), "台北40天後的天氣").text
    assert len(meteo.latitudes) == 1


def test_a_past_day_is_handed_to_chat(bot1, meteo):
    past = meteo.today - timedelta(5)
    bot1.model.will("那天是晴天")
    assert bot1.say(bot1.person(), f"台北 {past.month}/{past.day} 天氣").text == "那天是晴天"


def test_missing_values_are_left_out(bot1, meteo):
    meteo.values |= {"weather_code": 42, "precipitation_probability_max": None}
    assert f"{meteo.day(0)} 18–27°C\n" in bot1.say(bot1.person(), "台北今天天氣").text


@pytest.mark.parametrize(
    "outage",
    [Response(503), Response(429), HANG_UP, Response(200, b"<html>"), json_response([])],
    ids=["503", "429", "hang-up", "not JSON", "other JSON"],
)
def test_an_outage_is_explained_and_can_be_retried(bot1, meteo, outage):
    person, meteo.broken[TAIPEI] = bot1.person(), outage
    reply = bot1.say(person, "台北天氣")
    assert bot1.texts("weather.unavailable") in reply.text
    meteo.broken.clear()
    assert "18–27°C" in bot1.tap(person, reply, bot1.texts("button.retry")).text
