"""Forecasts, through the front door, asked at 10:20 on Saturday 26 December 2026."""

import json
from dataclasses import replace

import pytest

from functions.weather import open_meteo, places
from infra.loopback import HANG_UP, Response, json_response
from infra.standins.gemini import failed
from infra.standins.wordlists import towns
from shared.settings import Settings

TOMORROW = "2026-12-27"
TAIPEI = ("台北", "Taipei", "TW", "台北市")
TAINAN = ("台南", "Tainan", "TW", "台南市")
TOKYO, SEOUL = ("東京", "Tokyo", "JP"), ("首爾", "Seoul", "KR")


def reading(*named, days=(), when=None, concerns=(), hours=(None, None), **fields):
    """Each of `days` is a date, or the first and last of a run."""
    keys = ("name", "english", "country_code", "county", "town")
    runs = [(each, each) if isinstance(each, str) else each for each in days]
    return json.dumps(
        {
            "topic": "forecast",
            "places": [dict(zip(keys, each, strict=False)) for each in named],
            "when": when or ("dated" if days else "unstated"),
            "days": [{"first": first, "last": last} for first, last in runs],
            "concerns": concerns,
            "from_hour": hours[0],
            "to_hour": hours[1],
            **fields,
        }
    )


@pytest.fixture
def bot(staged, meteo):
    return staged()


def ask(bot, text, read, person=None, **details):
    bot.model.will(read)
    return bot.say(person or bot.person(), text, to="weather", **details)


def first_line(reply):
    return reply.text.splitlines()[0]


@pytest.mark.parametrize(
    ("read", "opening"),
    [
        (reading(TAIPEI, days=["2026-12-26"], hours=(0, 0)), "台北市 今天 12/26（六）："),
        (reading(TAIPEI, days=["2026-12-26"], hours=(24, None)), "台北市 今天 12/26（六）24 點："),
        (reading(("台南", "Tainan", ""), days=[TOMORROW]), "台南市 明天"),
        (reading(("太平山", "Taipingshan", "TWN", "宜蘭縣"), days=[TOMORROW]), "宜蘭太平山（海拔"),
        (reading(("嘉義", "Chiayi", "TW", "嘉義縣"), days=[TOMORROW]), "嘉義縣 明天"),
    ],
)
def test_an_awkward_reading_still_gives_the_place_and_time_meant(bot, read, opening):
    assert first_line(ask(bot, "天氣如何", read)).startswith(opening)


def test_the_first_line_answers_and_one_fast_call_reads_the_question(bot):
    reply = ask(bot, "臺南明天要帶傘嗎？", reading(TAINAN, days=[TOMORROW], concerns=["rain"]))
    assert reply.text == (
        "台南市 明天 12/27（日）：可能會下雨（機率 40%），帶把傘比較保險。\n\n"
        "12/27（日）🌦️ 陣雨 18–27°C 降雨 40%\n\n"
        "資料來源：Open-Meteo.com（CC BY 4.0）"
    )
    (call,) = bot.model.calls
    assert (call.model, call.tools) == (bot.stack.settings.fast_model, set())
    for line in ("Today is Sat 2026-12-26", "除夕 2027-02-05", "The time is 10:20"):
        assert line in call.system


@pytest.mark.parametrize(
    ("concerns", "values", "verdict"),
    [
        ([], {}, "18–27°C，可能會下雨（機率 40%），帶把傘比較保險"),
        (["rain"], {"precipitation_probability_max": 5}, "不太會下雨（機率 5%），不用帶傘"),
        (["rain"], {"precipitation_probability_max": 90}, "很可能下雨（機率 90%），記得帶傘"),
        (["rain"], {"precipitation_probability_max": None}, "預報還沒有這項資料"),
        (["clothes"], {"temperature_2m_min": 9}, "要穿厚外套，9–27°C"),
        (["cold"], {}, "有點涼，18–27°C"),
        (["cold", "heat"], {"temperature_2m_max": 35}, "很熱，18–35°C，記得多喝水"),
        (["snow"], {}, "預報不會下雪，最低 18°C"),
        (["snow"], {"snowfall_sum": 0.3, "temperature_2m_min": -2}, "有機會下雪，最低 -2°C"),
        (["sun", "wind"], {}, "紫外線偏強（指數 6），記得防曬；風不大，最大時速 14 公里"),
    ],
)
def test_verdicts(bot, meteo, concerns, values, verdict):
    meteo.daily |= values
    reply = ask(bot, "台北明天天氣", reading(TAIPEI, days=[TOMORROW], concerns=concerns))
    assert first_line(reply) == f"台北市 明天 12/27（日）：{verdict}。"


def test_this_afternoon_is_given_by_the_hour(bot, meteo):
    meteo.hourly["precipitation_probability"] = lambda at: 80 if at.hour == 16 else 10
    reply = ask(bot, "台北午後天氣如何", reading(TAIPEI, days=["2026-12-26"], hours=(12, 18)))
    assert first_line(reply).startswith("台北市 今天 12/26（六）12–18 點：21°C，很可能下雨")
    hours = [line for line in reply.text.splitlines() if line[2:5] == ":00"]
    assert [line[:2] for line in hours] == ["12", "13", "14", "15", "16", "17"]
    # The service lists an hour's rain at its end.
    assert [line[:2] for line in hours if "80%" in line] == ["15"]


@pytest.mark.parametrize(
    ("fields", "when"),
    [
        ({"when": "now"}, "今天 12/26（六）10–16 點"),
        ({"days": [TOMORROW], "hours": (15, 16)}, "明天 12/27（日）15 點"),
        ({"days": ["2026-12-31"], "hours": (22, 2)}, "12/31（四）22 點到隔天 2 點"),
        ({"days": [("2026-12-28", "2027-01-01")]}, "12/28（一）到 1/1（五）"),
        ({"days": ["2026-12-30"]}, "12/30（三）"),
        ({"days": ["2026-12-28", "2026-12-30"]}, "12/28（一）、12/30（三）"),
        ({}, "12/26（六）到 12/28（一）"),
        ({"concerns": ["rain"]}, "今天 12/26（六）"),
    ],
)
def test_the_answer_names_its_days_and_hours(bot, fields, when):
    assert ask(bot, "台北天氣", reading(TAIPEI, **fields)).text.startswith(f"台北市 {when}：")


def test_over_several_days_the_wet_ones_are_named(bot, meteo):
    meteo.daily["precipitation_probability_max"] = lambda day: 70 if day.day == 29 else 10
    week = reading(TAIPEI, days=[("2026-12-28", "2027-01-01")], concerns=["rain"])
    reply = ask(bot, "台北下週一到五會下雨嗎", week)
    assert first_line(reply).endswith("：12/29（二）很可能下雨（機率 70%），記得帶傘。")
    assert reply.text.count("°C") == 5


def test_rain_that_has_fallen_needs_no_umbrella(bot, meteo):
    meteo.hourly["precipitation_probability"] = lambda at: 90 if 1 < at.hour < 9 else 0
    assert "不用帶傘" in ask(bot, "台北要帶傘嗎", reading(TAIPEI, concerns=["rain"])).text


@pytest.mark.parametrize(
    ("text", "day", "shown"),
    [("下個月28號", "2027-01-28", "1/28（四）"), ("除夕", "2027-02-05", "2/5（五）")],
)
def test_too_far_ahead_says_so(bot, meteo, text, day, shown):
    reply = ask(bot, f"台北{text}天氣", reading(TAIPEI, days=[day]))
    assert f"{shown}還太遠，預報目前只到 1/10（日）" in reply.text
    assert meteo.queries == []


def test_days_outside_the_forecast_are_mentioned(bot):
    text = ask(bot, "台北天氣", reading(TAIPEI, days=[("2026-12-21", "9999-12-31")])).text
    assert text.count(" 降雨 ") == 16
    assert "已經過去的日子沒有列出來。\n預報目前只到 1/10（日）" in text


def test_an_hour_that_has_passed_is_not_replaced(bot):
    reply = ask(bot, "台北今天天氣", reading(TAIPEI, days=["2026-12-26"], hours=(6, 8)))
    assert bot.texts("weather.passed") in reply.text


@pytest.mark.parametrize(
    "fields",
    [
        {"when": "unclear"},
        {"when": "dated"},
        {"days": ["2027-02-30"]},
        {"days": [("2026-12-30", "2026-12-28")]},
        {"days": [TOMORROW], "hours": (30, 31)},
    ],
)
def test_a_date_that_cannot_be_read_is_asked_about(bot, fields):
    person = bot.person()
    asking = ask(bot, "台北我生日那天天氣", reading(TAIPEI, **fields), person)
    assert asking.text == bot.texts("weather.when")
    reply = ask(bot, "30日", reading(TAIPEI, days=["2026-12-30"]), person)
    assert reply.text.startswith("台北市 12/30（三）")
    assert "30日" in bot.model.calls[-1].texts[-1]


@pytest.mark.parametrize("fields", [{"topic": "other"}, {"days": ["2026-12-20"]}])
def test_typhoons_and_the_past_go_to_search(bot, meteo, fields):
    bot.model.will(reading(TAIPEI, **fields), "查到了")
    assert bot.say(bot.person(), "台北天氣", to="weather").text == "查到了"
    assert (bot.model.calls[-1].tools, meteo.queries) == ({"googleSearch"}, [])


def test_a_mountain_is_forecast_at_its_height(bot, meteo):
    mountain = ("太平山", "Taipingshan", "TW", "宜蘭縣", "大同鄉")
    reply = ask(
        bot, "宜蘭太平山明天會下雪嗎", reading(mountain, days=[TOMORROW], concerns=["snow"])
    )
    assert reply.text.startswith("宜蘭太平山（海拔 1,942 公尺） 明天 12/27（日）：預報不會下雪")
    assert meteo.queries[0]["elevation"] == "1942"


@pytest.mark.parametrize(
    ("named", "shown", "latitude"),
    [
        (("信義區", "Xinyi", "TW", "臺北市"), "台北信義", 25.0),
        (("信義鄉", "Xinyi", "TW", "南投縣"), "南投信義（海拔 536 公尺）", 23.7),
        (("大安區", "Daan", "TW", "台北市"), "台北大安區", 25.0),
        (("合歡山", "Hehuanshan", "TW", "花蓮縣"), "南投合歡山（海拔 3,402 公尺）", 24.1),
        (("新竹县", "Hsinchu County", "TW"), "新竹縣", 24.8),
        (("巴黎", "Paris", "FR"), "巴黎（Paris, France）", 48.9),
    ],
)
def test_namesakes_are_told_apart(bot, meteo, named, shown, latitude):
    assert ask(bot, "台北天氣", reading(named)).text.startswith(f"{shown} 12/26")
    assert meteo.latitudes == [pytest.approx(latitude, abs=0.06)]


def test_a_place_with_no_forecast_gets_its_township_and_says_so(bot):
    farm = ("清境農場", "Qingjing Farm", "TW", "南投縣", "仁愛鄉")
    text = ask(bot, "清境天氣", reading(farm)).text
    assert text.startswith("南投仁愛（海拔 1,184 公尺）")
    assert "查不到「清境農場」本身的預報，以上是南投仁愛的" in text


def test_every_place_that_the_offline_model_knows_has_a_station():
    assert len(places.SEATS) == 22
    for name in towns.COUNTIES | towns.TOWNS:
        assert places.find(name.replace("台", "臺")).place.name == name


def test_a_follow_up_is_read_with_the_conversation_and_the_users_home(bot, meteo):
    person = bot.person()
    bot.say(person, "/remember 我住新竹")
    ask(bot, "東京明天天氣", reading(TOKYO, days=[TOMORROW]), person)
    ask(bot, "那首爾呢", reading(SEOUL, days=[TOMORROW]), person)
    reply = ask(bot, "會下雪嗎", reading(SEOUL, days=[TOMORROW], concerns=["snow"]), person)
    assert reply.text.startswith("首爾（Seoul, South Korea） 明天 12/27（日）：預報不會下雪")
    shown = bot.model.sent()
    assert shown.index("我住新竹") < shown.index("東京明天天氣") < shown.index("那首爾呢")


def test_a_quoted_location_wins_over_a_later_one(bot, meteo):
    person = bot.person()
    bot.send(first := person.location(24.5, 121, "山上"))
    bot.send(person.location(22.6, 120.3, "海邊"))
    here = reading(days=[TOMORROW], shared_location=True)
    quoting = ask(bot, "這裡明天會下雨嗎", here, person, quote=first["message"]["id"])
    assert quoting.text.startswith("山上 ")
    assert ask(bot, "這裡明天會下雨嗎", here, person).text.startswith("海邊 ")
    assert meteo.latitudes == [24.5, 22.6]


def test_with_no_place_it_asks_and_keeps_the_day(bot, meteo):
    person, read = bot.person(), reading(days=["2026-12-28"])
    asking = ask(bot, "後天會下雨嗎", read, person)
    assert (asking.text, asking.labels) == (bot.texts("weather.where"), ["分享位置"])
    bot.model.will(read)
    assert "後天 12/28（一）" in bot.send(person.location(22.99, 120.2)).text
    assert (meteo.latitudes, bot.model.calls[-1].texts[-1]) == ([22.99], "後天會下雨嗎")


@pytest.mark.parametrize(("when", "shown"), [("relative", "12/26"), ("dated", "12/27")])
def test_tomorrow_is_the_places_own_but_a_date_is_not_moved(bot, meteo, when, shown):
    meteo.utc_offset_hours = -6
    texas = reading(("Paris", "Paris", "US"), days=[TOMORROW], when=when)
    assert shown in first_line(ask(bot, "weather in Paris, Texas tomorrow", texas))


def test_each_of_several_places_is_answered_or_named_as_failed(bot):
    named = (TAIPEI, TOKYO, ("仙境", "Atlantis", "GR"), TAINAN, SEOUL)
    text = ask(bot, "台北、東京的天氣", reading(*named, days=[TOMORROW])).text
    assert [line[:2] for line in text.splitlines()[:4]] == ["台北", "東京", "台南", ""]
    assert bot.texts("weather.unknown_place", name="仙境") in text
    assert bot.texts("weather.too_many", limit=4) in text


def test_buttons_offer_the_next_step_and_ask_no_model(bot, meteo):
    person, mountain = bot.person(), ("阿里山", "Alishan", "TW", "嘉義縣")
    reply = ask(
        bot, "阿里山明天冷嗎", reading(mountain, days=[TOMORROW], concerns=["cold"]), person
    )
    offers = ["12/27（日）逐時", "12/28（一）呢", "未來一週"]
    assert reply.labels == [*offers, bot.texts("button.report")]
    bot.say(person, "/clear")
    hourly, following, week = (bot.tap(person, reply, label).text for label in offers)
    assert hourly.count(":00 ") == 8
    assert following.startswith("嘉義阿里山（海拔 2,413 公尺） 後天 12/28（一）：有點涼")
    assert week.count(" 降雨 ") == 7
    assert (len(bot.model.calls), {q["elevation"] for q in meteo.queries}) == (1, {"2413"})


@pytest.mark.parametrize("answer", [failed(503), "晴天"], ids=["busy", "not JSON"])
def test_without_the_model_nothing_is_guessed_and_it_can_be_retried(bot, meteo, answer):
    bot.model.otherwise = answer
    assert bot.texts("button.retry") in ask(bot, "台北午後天氣如何", answer).labels
    assert meteo.queries == []


def test_in_english(staged, meteo):
    bot = staged(FANLINE_LANGUAGE="en")
    read = reading(TAIPEI, days=[TOMORROW], hours=(18, 24), concerns=["clothes"])
    assert first_line(ask(bot, "weather in Taipei tomorrow evening", read)) == (
        "Taipei, tomorrow Sun 12/27, 18:00–24:00: a light jacket will do, 21°C."
    )


def test_missing_values_are_left_out(bot, meteo):
    meteo.daily |= {"weather_code": 42, "precipitation_probability_max": None}
    assert "\n12/27（日）18–27°C\n" in ask(bot, "台北天氣", reading(TAIPEI, days=[TOMORROW])).text


@pytest.mark.parametrize(
    "outage",
    [Response(503), Response(429), HANG_UP, Response(200, b"<html>"), json_response([])],
    ids=["503", "429", "hang-up", "not JSON", "other JSON"],
)
def test_an_outage_is_explained_and_can_be_retried(bot, meteo, outage):
    person, meteo.broken[25.0377] = bot.person(), outage
    reply = ask(bot, "台北天氣", reading(TAIPEI), person)
    assert bot.texts("weather.unavailable") in reply.text
    meteo.broken.clear()
    bot.model.will(reading(TAIPEI))
    assert "18–27°C" in bot.tap(person, reply, bot.texts("button.retry")).text


@pytest.mark.parametrize(("key", "works"), [("paid-key", True), ("wrong-key", False)])
def test_the_paid_plans_key_goes_to_both_services_and_to_no_log(staged, meteo, key, works):
    meteo.key = "paid-key"
    bot = staged(OPEN_METEO_API_KEY=key)
    assert ("°C" in ask(bot, "東京天氣", reading(TOKYO)).text) == works
    assert key not in json.dumps(bot.logs)


def test_the_paid_plan_has_its_own_hosts():
    paid = Settings(weather_key="key")
    assert open_meteo.address(Settings(), "api") == "https://api.open-meteo.com"
    assert open_meteo.address(paid, "api") == "https://customer-api.open-meteo.com"


def test_it_says_which_place_is_colder(bot, meteo, monkeypatch):
    real = open_meteo.forecast

    def colder_in_the_north(settings, spot, count):
        meteo.daily["temperature_2m_min"] = 12 if spot.place.latitude > 24 else 17
        return real(settings, spot, count)

    monkeypatch.setattr(open_meteo, "forecast", colder_in_the_north)
    read = json.loads(reading(TAINAN, TAIPEI, days=[TOMORROW], concerns=["cold"]))
    reply = ask(bot, "台南跟台北哪邊比較冷", json.dumps({**read, "compares": True}))
    assert first_line(reply) == "台北市比較冷（最低溫：台南市 17°C、台北市 12°C）。"


@pytest.mark.parametrize(
    ("wet", "said"),
    [
        ({13: 40, 14: 70, 15: 90}, "大約 14:00 開始可能下雨（機率最高 90%），16:00 左右轉小或停"),
        ({6: 90, 20: 40}, "大約 20:00 開始可能下雨（機率最高 40%），21:00 左右轉小或停"),
        ({10: 80}, "現在就可能在下雨（機率最高 80%），11:00 左右轉小或停"),
        ({}, "不太會下雨（機率 0%），不用帶傘"),
    ],
)
def test_it_says_when_the_rain_starts(bot, meteo, monkeypatch, wet, said):
    real = open_meteo.forecast

    def with_rain(*arguments):
        found = real(*arguments)
        hours = [replace(row, rain_chance=wet.get(row.start.hour, 0)) for row in found.hours]
        return replace(found, hours=hours)

    monkeypatch.setattr(open_meteo, "forecast", with_rain)
    read = reading(TAIPEI, days=["2026-12-26"], concerns=["rain_time"])
    assert first_line(ask(bot, "幾點開始下", read)).endswith(f"：{said}。")


def test_a_place_abroad_from_a_page_is_looked_up_only_after_a_tap(bot, person, web, meteo):
    bot.model.will("比賽在東京", *[reading(TOKYO, days=[TOMORROW])] * 2)
    bot.say(person, web.page("比賽"))
    bot.model.will_hand_over("weather", items=[1])
    offer = bot.say(person, "那邊天氣如何")
    assert "Tokyo" in offer.text and meteo.queries == []
    assert "°C" in bot.tap(person, offer, bot.texts("button.look_up")).text


def test_a_place_abroad_given_in_answer_to_where_needs_no_tap(bot, person):
    bot.model.will(reading(), reading(TOKYO))
    bot.say(person, "天氣如何", to="weather")
    bot.wait(1)
    assert "°C" in bot.say(person, "東京", to="weather").text
