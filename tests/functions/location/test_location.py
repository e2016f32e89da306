"""Places, through the front door."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from functions.location import cards
from functions.location.found import Found
from infra.standins.gemini import grounded
from shared.outcomes import Source
from shared.texts import Texts

SHOPS = {"麵屋一燈": "https://maps.google.com/?cid=1", "鷹流": "https://maps.google.com/?cid=2"}
FOUND = grounded(
    "兩家都在站前。\n\n1. **鷹流** | ★ 4.2（900） | 營業到 22:00 | 份量大\n"
    "2. 麵屋一燈｜★ 4.5｜沾麵有名",
    "maps",
    SHOPS,
)


def reading(look_in, area=""):
    return json.dumps({"look_in": look_in, "area": area})


def find(bot, person, text, *answers, **details):
    bot.model.will(*answers)
    return bot.say(person, text, to="location", **details)


def position(call):
    config = call.body.get("toolConfig", {}).get("retrievalConfig", {})
    found = config.get("latLng") or config.get("lat_lng")
    return found and (found["latitude"], found["longitude"])


def test_a_place_is_one_credited_card_with_its_details(bot):
    reply = find(bot, bot.person(), "台北車站附近的拉麵", reading("named_area", "台北車站"), FOUND)
    assert reply.text.splitlines() == [
        "兩家都在站前。",
        *("鷹流", "★ 4.2（900）", "營業到 22:00", "份量大", "Google Maps"),
        *("麵屋一燈", "★ 4.5", "沾麵有名", "Google Maps"),
    ]
    assert reply.links == [SHOPS["鷹流"], SHOPS["麵屋一燈"]]
    read, search = bot.model.calls
    assert (read.model, read.tools) == (bot.stack.settings.fast_model, set())
    assert (search.tools, position(search)) == ({"googleMaps"}, None)


@pytest.mark.parametrize(
    ("text", "titles", "rest", "details"),
    [
        ("鷹流 | 好吃", ["鷹流 台北本店"], "", ["好吃"]),
        ("小林｜手作咖啡 | 安靜", ["小林｜手作咖啡"], "", ["安靜"]),
        ("| 50嵐 | 近 |", ["50嵐 站前店", "50嵐"], "", ["近", ""]),
        ("鷹流 | 好吃", ["鷹流 一店", "鷹流 二店"], "鷹流 | 好吃", ["", ""]),
        ("推薦鷹流，份量大。", ["鷹流"], "推薦鷹流，份量大。", [""]),
    ],
)
def test_a_line_moves_to_a_card_only_when_it_is_surely_that_places(text, titles, rest, details):
    places = tuple(Source(title, f"https://maps.google.com/?q={title}") for title in titles)
    left, made = cards.split(Found(text, places), Texts("zh-TW"))
    assert (left, [card.text for card in made]) == (rest, details)


def test_a_place_with_no_line_gets_maps_own_details_and_reviews_are_credited():
    shop, review = Source("鷹流", SHOPS["鷹流"]), Source("Review of 鷹流", "https://example.com/r")
    details = {shop.url: "**Title:** 鷹流\n\n**Rating:** 4.2"}
    generated = Found("有一家。", (shop,), (review,), details)
    _, made = cards.split(generated, Texts("zh-TW"))
    assert [(card.text, card.buttons[0].url, card.credit) for card in made] == [
        ("Rating: 4.2", shop.url, "Google Maps"),
        ("1. Review of 鷹流", review.url, "Google Maps"),
    ]


def test_places_offer_the_next_step_which_needs_no_reading(bot):
    person = bot.person()
    reply = find(bot, person, "附近的拉麵", reading("said_position", "華山"), FOUND)
    assert reply.labels[:3] == ["還有別的嗎", "現在有開的", "第一個附近的停車場"]
    bot.model.will(FOUND)
    bot.tap(person, reply, "第一個附近的停車場")
    assert bot.model.calls[2].texts[-2:] == ["鷹流附近的停車場", "(Look near 華山)"]


def test_a_shared_location_offers_buttons_that_outlast_the_conversation(bot):
    person = bot.person()
    offers = bot.send(person.location(25.04, 121.51, "台北車站"))
    assert (offers.labels, bot.model.calls) == (["餐廳", "停車場", "加油站"], [])
    bot.say(person, "/clear")
    bot.model.will(FOUND)
    assert "鷹流" in bot.tap(person, offers, "停車場").text
    assert "附近的停車場" in bot.model.calls[0].texts
    assert position(bot.model.calls[0]) == (25.04, 121.51)


@pytest.mark.parametrize(
    ("read", "near", "note"),
    [
        (("shared_location",), (25.04, 121.51), "📍 這是「台北車站」附近的結果。"),
        (("said_position", "羅東夜市"), None, "📍 這是「羅東夜市」附近的結果。"),
        (("home", "新竹"), None, "你住的「新竹」"),
        (("named_area", "台南"), None, "兩家都在站前。\n鷹流"),
    ],
)
def test_the_model_chooses_where_to_look_and_the_answer_says(bot, read, near, note):
    person = bot.person()
    bot.say(person, "/remember 我住新竹")
    bot.send(person.location(25.04, 121.51, "台北車站"))
    assert note in find(bot, person, "附近的咖啡廳", reading(*read), FOUND).text
    assert position(bot.model.calls[1]) == near
    assert all(each in bot.model.sent(0) for each in ("我住新竹", "has shared a location"))


def test_a_quoted_location_wins_over_a_later_one(bot):
    person = bot.person()
    bot.send(first := person.location(24.5, 121))
    bot.send(person.location(22.6, 120.3))
    find(bot, person, "這附近的拉麵", FOUND, quote=first["message"]["id"])
    assert [position(call) for call in bot.model.calls] == [(24.5, 121)]


@pytest.mark.parametrize("look_in", ["unknown", "shared_location", "said_position"])
def test_with_no_position_it_asks_and_carries_on(bot, look_in):
    person = bot.person()
    asking = find(bot, person, "肚子好餓 附近有啥吃的", reading(look_in))
    assert (asking.text, asking.labels) == (bot.texts("location.where"), ["分享位置"])
    bot.model.will(FOUND)
    reply = bot.send(person.location(22.99, 120.2))
    assert "鷹流" in reply.text
    assert bot.texts("location.got_it") not in reply.text
    assert [position(call) for call in bot.model.calls[1:]] == [(22.99, 120.2)]


def test_a_typed_answer_serves(bot):
    person = bot.person()
    find(bot, person, "附近的停車場", reading("unknown"))
    assert "鷹流" in find(bot, person, "華山", reading("said_position", "華山"), FOUND).text
    assert "the user answered: 華山" in bot.model.sent(1)
    assert "華山" in "".join(bot.model.calls[2].texts[-2:])


def test_putting_the_question_off_searches_nowhere(bot):
    person = bot.person()
    find(bot, person, "附近的拉麵", reading("unknown"))
    assert find(bot, person, "晚點再說", reading("declined")).text == bot.texts("location.later")
    assert not any(call.tools for call in bot.model.calls)


def test_in_a_group_a_location_answers_only_for_the_person_asked(bot):
    asker, other = bot.group()
    find(bot, asker, "@小幫手 附近的停車場", reading("unknown"), FOUND)
    bot.post(other.location(24.0, 121.0))
    assert "鷹流" in bot.send(asker.location(25.0, 121.5)).text
    assert [position(call) for call in bot.model.calls[1:]] == [(25.0, 121.5)]


def test_with_no_places_from_maps_the_web_is_searched_and_the_guess_is_not_shown(bot):
    web = grounded("排雲山莊有供餐。", "web", {"玉山國家公園": "https://example.com/"})
    read = reading("named_area", "玉山")
    reply = find(bot, bot.person(), "玉山附近的拉麵", read, "也許可以去月球拉麵", web)
    assert reply.text.startswith(f"排雲山莊有供餐。\n\n{bot.texts('location.from_web')}")
    assert "月球" not in reply.text
    assert parse_qs(urlsplit(reply.links[0]).query)["query"] == ["玉山附近的拉麵"]


@pytest.mark.parametrize(("search", "tools"), [("on", [{"googleSearch"}]), ("off", [])])
def test_with_maps_off_a_button_searches_the_map(staged, search, tools):
    bot = staged(FANLINE_MAPS="off", FANLINE_SEARCH=search)
    person = bot.person()
    find(bot, person, "附近的拉麵", reading("unknown"), "有幾家")
    reply = bot.send(person.location(25.04, 121.51))
    assert [call.tools for call in bot.model.calls[1:]] == tools
    assert parse_qs(urlsplit(reply.links[0]).query)["query"] == ["附近的拉麵 25.04,121.51"]
