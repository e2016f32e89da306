"""Places, through the front door."""

from urllib.parse import parse_qs, urlsplit

import pytest

from infra.standins.gemini import grounded

SHOPS = {"麵屋一燈": "https://maps.google.com/?cid=1", "鷹流": "https://maps.google.com/?cid=2"}


def position(call):
    config = call.body.get("toolConfig", {}).get("retrievalConfig", {})
    found = config.get("latLng") or config.get("lat_lng")
    return found and (found["latitude"], found["longitude"])


def test_a_named_area_needs_no_location_and_each_place_is_credited(bot):
    bot.model.will(grounded("兩家都在站前。", "maps", SHOPS))
    reply = bot.say(bot.person(), "台北車站附近的拉麵")
    assert reply.messages[0]["text"] == "兩家都在站前。"
    assert reply.text.split("\n")[1:] == ["麵屋一燈", "Google Maps", "鷹流", "Google Maps"]
    assert reply.links == list(SHOPS.values())
    assert [(call.tools, position(call)) for call in bot.model.calls] == [({"googleMaps"}, None)]


def test_a_shared_location_offers_buttons_that_outlast_the_conversation(bot):
    person = bot.person()
    offers = bot.send(person.location(25.04, 121.51, "台北車站"))
    assert (offers.labels, bot.model.calls) == (["餐廳", "停車場", "加油站"], [])
    bot.say(person, "/clear")
    assert "示範地點 1" in bot.tap(person, offers, "停車場").text
    assert "附近的停車場" in bot.model.calls[0].texts
    assert position(bot.model.calls[0]) == (25.04, 121.51)


def test_a_location_is_remembered_but_a_named_area_wins(bot1):
    person = bot1.person()
    bot1.send(person.location(25.04, 121.51))
    for text in ("附近的咖啡廳", "台南車站附近的咖啡廳", "我在台中，附近有什麼吃的"):
        bot1.say(person, text)
    assert [position(call) for call in bot1.model.calls] == [(25.04, 121.51), None, None]


def test_with_no_location_it_asks_and_carries_on(bot):
    person = bot.person()
    asking = bot.say(person, "附近的停車場")
    assert (asking.text, asking.labels) == (bot.texts("location.where"), ["分享位置"])
    reply = bot.send(person.location(22.99, 120.2))
    assert "示範地點 1" in reply.text
    assert bot.texts("location.got_it") not in reply.text
    assert [position(call) for call in bot.model.calls] == [(22.99, 120.2)]


def test_a_typed_answer_serves_and_is_remembered(bot1):
    person = bot1.person()
    bot1.say(person, "附近的停車場")
    for text in ("華山", "附近的咖啡廳"):
        assert "示範地點 1" in bot1.say(person, text).text
    assert [call.texts[-2:] for call in bot1.model.calls] == [
        ["附近的停車場", "(The user is at 華山)"],
        ["附近的咖啡廳", "(The user is at 華山)"],
    ]


@pytest.mark.parametrize("text", ["牛肉麵怎麼煮？", "算了"])
def test_other_talk_after_the_question_is_chat(bot1, text):
    person = bot1.person()
    bot1.say(person, "附近的停車場")
    bot1.say(person, text)
    assert [call.tools for call in bot1.model.calls] == [{"googleSearch"}]


def test_in_a_group_a_location_answers_only_for_the_person_asked(bot1):
    asker, other = bot1.group()
    bot1.say(asker, "@小幫手 附近的停車場")
    bot1.post(other.location(24.0, 121.0))
    assert "示範地點 1" in bot1.send(asker.location(25.0, 121.5)).text
    assert [position(call) for call in bot1.model.calls] == [(25.0, 121.5)]


def test_a_guess_with_no_places_behind_it_is_not_shown(bot1):
    bot1.model.will("也許可以去月球拉麵")
    text = bot1.say(bot1.person(), "玉山附近的拉麵").text
    assert text == f"⚠️ {bot1.texts('location.none_found')}"


@pytest.mark.parametrize(("search", "tools"), [("on", [{"googleSearch"}]), ("off", [])])
def test_with_maps_off_a_button_searches_the_map(bot_with, search, tools):
    bot = bot_with(FANLINE_MAPS="off", FANLINE_SEARCH=search)
    person = bot.person()
    bot.say(person, "附近的拉麵")
    reply = bot.send(person.location(25.04, 121.51))
    assert [call.tools for call in bot.model.calls] == tools
    assert parse_qs(urlsplit(reply.links[0]).query)["query"] == ["附近的拉麵 25.04,121.51"]
