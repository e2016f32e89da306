"""The invoice lottery. September and October's draw is out, and the next is on 25 January."""

import pytest

from functions.ledger import draws
from infra.loopback import HANG_UP, Response
from tests.support.family import forget
from tests.support.ledger import ask, entry, tell

HOUR = 3600


def enter(bot, person, *numbers, day="2026-10-20", **details):
    kept = [entry("全聯", 100, day=day, invoice=f"AB-{each}", **details) for each in numbers]
    bot.tick_seconds = HOUR
    return tell(bot, person, "發票", *kept)


def test_each_invoice_wins_only_its_largest_prize(bot, feeds):
    feeds.prizes["增開六獎"] = ["777", "339"]
    (draw,) = draws.parse(feeds.feed()).values()
    prizes = {
        "31415926": 10_000_000,
        "01415926": 0,
        "27182818": 2_000_000,
        "16180339": 200_000,
        "06180339": 40_000,
        "00142135": 10_000,
        "00020508": 4_000,
        "00000508": 1_000,
        "00001508": 200,
        "00000008": 0,
        "00000777": 200,
    }
    assert {number: draw.prize(f"AB{number}") for number in prizes} == prizes


def test_a_win_is_told_once_with_its_deadline_and_the_official_page(bot, person, feeds):
    enter(bot, person, "99990339", "11111111")
    enter(bot, person, "16180339", business=True)
    enter(bot, person, "31415926", day="2026-11-01")
    bot.wait(5 * HOUR)
    told = bot.received(person)
    assert told.text.count("🎉") == 1
    assert "115 年 9–10 月有 1 張發票的號碼對中了：\nAB99990339（10/20）：$1,000" in told.text
    assert "12/6 到 2027/3/5" in told.text
    assert told.links == [draws.OFFICIAL_PAGE]
    assert len(feeds.requests) == 1
    assert "11–12 月有 1 張發票，2027/1/25 開獎" in ask(bot, person, "lottery").text


def test_a_group_is_told_too(bot, family):
    enter(bot, family[0], "99990339")
    bot.wait(HOUR)
    bot.say(family[1], "/balance")
    assert bot.received(family[0]).text.count("🎉") == 1


def test_no_win_costs_no_push(bot, person):
    enter(bot, person, "11111111")
    bot.wait(HOUR)
    assert "沒有中獎" not in bot.received(person).text
    assert "對了 1 張，沒有中獎" in bot.say(person, "/spent").text


@pytest.mark.parametrize("failure", ["down", "hangs up", "a page", "cut", "late", "a number short"])
def test_a_failing_feed_calls_nobody_a_loser_and_is_tried_again(bot, person, feeds, failure):
    whole = feeds.feed()
    feeds.broken = {
        "down": Response(503),
        "hangs up": HANG_UP,
        "a page": Response(200, b"<html><body>Access denied</body></html>"),
        "cut": Response(200, whole[:-60]),
        "late": Response(200, whole.replace(b"09~10", b"07~08")),
        "a number short": Response(200, whole.replace("、17320508".encode(), b"")),
    }[failure]
    enter(bot, person, "17320508")
    bot.wait(HOUR)
    assert "拿不到中獎號碼" in ask(bot, person, "lottery").text
    feeds.broken = None
    bot.wait(HOUR)
    assert "$200,000" in bot.received(person).text
    assert "沒有中獎" not in bot.received(person).text


def test_an_invoice_that_has_gone_is_not_checked(bot, person, family, feeds):
    bot.tap(person, enter(bot, person, "99990339"), "復原")
    enter(bot, family[0], "99990339")
    forget(bot, family[0])
    bot.wait(2 * HOUR)
    assert feeds.requests == []
