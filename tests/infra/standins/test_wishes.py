"""What the rules tell agents about a message, beyond which agent it is for."""

import pytest

from infra.standins.wordlists import places, plans, wishes
from infra.standins.wordlists.spelling import fold
from infra.standins.wordlists.words import Words
from shared.text import repositories

A = "https://example.com/a"


@pytest.mark.parametrize(
    ("listing", "text", "found"),
    [
        ("bar", "Good BARS?", True),
        ("bar", "a barber", False),
        ("atm", "附近有ＡＴＭ嗎", True),
        ("週末", "周末", True),
        ("^找", "「找店", True),
        ("^找", "我找店", False),
        ("了$", "買了！", True),
        ("加到…清單", "加到購物清單", True),
        ("加到…清單", f"加到{'很' * 20}清單", False),
        ("加到……清單", f"加到{'很' * 20}清單", True),
    ],
)
def test_word_lists(listing, text, found):
    assert bool(Words(listing).search(fold(text))) == found


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("台北天氣如何？講個笑話", [("weather", "台北天氣如何？"), ("chat", "講個笑話")]),
        (
            "我在台中，會下雨嗎，順便把ＭＩＬＫ加到清單",
            [("weather", "我在台中，會下雨嗎"), ("notes", "順便把ＭＩＬＫ加到清單")],
        ),
        (f"附近的拉麵 {A}", [("location", "附近的拉麵"), ("content", "")]),
        (f"{A} 的食材加到購物清單", [("content", ""), ("notes", "的食材加到購物清單")]),
        ("規劃台南兩天一夜，要看天氣", [("chat", "規劃台南兩天一夜，要看天氣")]),
    ],
)
def test_without_the_planner_each_wish_keeps_its_own_words(text, steps):
    assert [(step.agent, step.request) for step in plans.without_planner(text)] == steps


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[
            (text, True)
            for text in ("台北車站", "我在信義區", "華山", "101", "台南。", "Reykjavik")
        ],
        *[(text, True) for text in ("I'm at Taipei Main Station", "台北市中正區忠孝西路一段49號")],
        *[(text, False) for text in ("算了", "謝謝", "我在開會", "台北有多大", "講個笑話", "👍")],
        *[(text, False) for text in ("台南天氣", "never mind", "ok", "附近的加油站", "")],
    ],
)
def test_what_answers_where_are_you(text, expected):
    assert wishes.names_a_place(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[(text, True) for text in ("附近的停車場", "好餓，我家附近有什麼", "附近的台南牛肉湯")],
        *[(text, True) for text in ("找咖啡廳", "找加油站", "離我最近的超商", "coffee near me")],
        *[(text, True) for text in ("Where is the nearest gas station?", "有沒有拉麵在附近")],
        *[(text, False) for text in ("華山附近的拉麵", "台中火鍋", "我在中山站，附近有甜點嗎")],
        *[(text, False) for text in ("ramen near Ximen", "nearest cafe to Taipei 101")],
    ],
)
def test_which_searches_need_a_position(text, expected):
    assert places.needs_position(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ｐｓｆ／ｒｅｑｕｅｓｔｓ、PSF/Requests", ["psf/requests"]),
        ("psf / requests, vercel/next.js.", ["psf/requests", "vercel/next.js"]),
        ("https://github.com/psf/.github/issues/3", ["psf/.github"]),
        ("12/25 TCP/IP psf/.. https://example.com/a/b", []),
    ],
)
def test_repository_names(text, expected):
    assert repositories.named(text) == expected


@pytest.mark.parametrize(
    ("text", "agent"),
    [
        ("加到購物清單：" + "牛奶、" * 120, "planner"),
        ("幫我規劃台南旅遊，" + "長輩走不遠，" * 60, "planner"),
        ("報導內文。" * 40 + "台北天氣如何？" + "報導內文。" * 40, "chat"),
        (wishes.LINK, "chat"),
    ],
    ids=["list", "trip", "pasted", "our own mark"],
)
def test_long_or_odd_messages(text, agent):
    assert [step.agent for step in plans.route(text)] == [agent]


@pytest.mark.parametrize(
    ("typed", "agent"),
    [("ＷＥＡＴＨＥＲ　Ｔｏｋｙｏ", "weather"), ("附\u200b近的\u2060药局", "location")],
)
def test_routing_ignores_how_words_are_typed(typed, agent):
    assert [(step.agent, step.request) for step in plans.route(typed)] == [(agent, typed)]
