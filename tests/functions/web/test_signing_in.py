import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from functions.web.kinds import SignIn
from infra.standins.events import new_id
from tests.support.family import forget, stored
from tests.support.media import ADDRESS
from tests.support.signed_in import Visitor


def link_for(bot, person):
    return bot.say(person, "/我的").links[0]


def is_in(visitor):
    return visitor.get("/my/").status != 401


def test_a_link_outlasts_previews_and_then_works_once(bot, person):
    link, first, second = link_for(bot, person), Visitor(bot), Visitor(bot)
    assert "openExternalBrowser=1" in link
    assert second.get(link).status == 200 and not is_in(second)
    first.enter(link)
    assert is_in(first)
    assert first.cookie_header.startswith("__Host-")
    assert all(each in first.cookie_header for each in ("Secure", "HttpOnly", "SameSite=Lax"))
    assert "/我的" in second.enter(link).text and not is_in(second)
    assert first.enter(link).status != 401  # Its own browser may open it again.


def test_a_link_lasts_ten_minutes_and_a_session_an_hour(bot, person):
    early, late, visitor = link_for(bot, person), link_for(bot, person), Visitor(bot)
    bot.wait(590)
    visitor.enter(early)
    bot.wait(20)
    assert Visitor(bot).enter(late).status == 401 and is_in(visitor)
    bot.wait(3600)
    assert not is_in(visitor)


def test_an_altered_link_or_cookie_gets_nothing_and_spoils_nothing(bot, person):
    link, other = link_for(bot, person), link_for(bot, bot.person())
    unsigned, _, signature = link.rpartition(".")
    flipped = link[:-1] + ("0" if link[-1] != "0" else "1")
    for altered in (unsigned, flipped, f"{other.rpartition('.')[0]}.{signature}", link + "字", ""):
        assert Visitor(bot).enter(altered).status == 401
    visitor = Visitor(bot)
    visitor.cookie = f"__Host-fanline={link.partition('#sign-in-')[2]}"
    assert not is_in(visitor)
    visitor.enter(link)
    assert is_in(visitor)
    visitor.cookie = visitor.cookie[:-32] + "0" * 32
    assert not is_in(visitor)


def test_two_racing_taps_give_one_sign_in(bot, person, monkeypatch):
    link, store = link_for(bot, person), bot.stack.services.store
    both_have_read, put = threading.Barrier(2, timeout=10), type(store).put

    def put_together(*arguments):
        both_have_read.wait()
        return put(*arguments)

    monkeypatch.setattr(type(store), "put", put_together)
    monkeypatch.setattr(type(bot.stack.services.clock), "sleep", lambda *_: None)
    visitors = [Visitor(bot), Visitor(bot)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda each: each.enter(link), visitors))
    assert sorted(map(is_in, visitors)) == [False, True]


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://bot.example", ""])
def test_another_origin_cannot_use_a_link(bot, person, origin):
    link, visitor = link_for(bot, person), Visitor(bot)
    assert visitor.post("/my/in", {"key": "#" + urlsplit(link).fragment}, origin).status == 403
    assert not is_in(visitor)


def test_nothing_stored_logged_or_prompted_can_sign_in(bot, person):
    reply, visitor = bot.say(person, "給我看我的資料", to="signin"), Visitor(bot)
    bot.say(person, "/report 不對", quote=reply.ids[0])
    bot.model.will("那是登入按鈕。")
    bot.say(person, "這是什麼？", to="chat", quote=reply.ids[0])
    visitor.enter(reply.links[0])
    assert is_in(visitor)
    everything = f"{stored(bot)} {bot.logs} {[vars(each) for each in bot.model.calls]}"
    assert reply.links[0][:-33] in everything
    assert reply.links[0][-32:] not in everything and visitor.cookie[-32:] not in everything


def test_a_stored_link_that_is_signed_for_another_chat_does_not_work(bot, person):
    unsigned, other = link_for(bot, person).rpartition(".")[0], bot.person()
    bot.model.will(unsigned)
    echoed = bot.say(other, "跟著我說一次", to="chat").text
    assert unsigned + "." in echoed
    assert Visitor(bot).enter(echoed.strip()).status == 401


@pytest.mark.parametrize("ending", ["forget", "block"])
def test_forgetting_and_blocking_end_every_sign_in(bot, person, ending):
    visitor, unused, other = Visitor(bot, person), link_for(bot, person), Visitor(bot, bot.person())
    bot.wait(1)
    if ending == "forget":
        forget(bot, person)
    else:
        bot.post(person.departure())
        bot.wait(5)
    assert not is_in(visitor) and Visitor(bot).enter(unused).status == 401 and is_in(other)
    assert bot.documents.tagged(SignIn, person.user) == {}
    again = Visitor(bot, person)
    bot.wait(20 * 60)  # The sweep spares it.
    assert is_in(again)


def test_a_group_gets_a_way_to_the_direct_chat_and_no_link(bot, family):
    reply = bot.say(family[0], "/my")
    assert reply.links == [f"https://line.me/R/oaMessage/%40fanline/?%2Fmy%20{family[0].chat}"]
    words = f"/my {family[0].chat}"
    assert bot.say(bot.person(family[1].user), words).links[0].startswith(ADDRESS)
    refused = bot.say(bot.person(), words)
    assert not refused.links and bot.texts("web.not_member") in refused.text


def test_with_no_public_address_it_says_so(staged):
    bot = staged()
    assert bot.texts("web.no_address") in bot.say(bot.person(), "/my").text


def test_a_member_of_an_allowed_group_sees_that_group_and_nothing_else(staged):
    group = new_id("C")
    bot = staged(FANLINE_PUBLIC_URL=ADDRESS, FANLINE_ALLOW=group)
    member = bot.person()
    bot.line.names = {member.user: "阿明"}
    assert bot.say(member, "/my").links == []
    visitor = Visitor(bot, member, f"/my {group}")
    assert (visitor.home.status, visitor.get("/my/").status) == (200, 403)
