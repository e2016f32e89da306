"""Bookmarks."""

from infra.standins.gemini import failed
from tests.support.library import documents as saved
from tests.support.library import shelve


def test_saving_twice_or_pasting_again_changes_nothing(bot, web):
    person, url = bot.person(), web.page("芒果")
    bot.model.will("**六月**盛產")
    assert "已收藏\n芒果" in bot.say(person, f"/save {url}").text
    before = saved(bot, person)
    assert [(each.url, each.title, each.summary) for each in before] == [(url, "芒果", "六月盛產")]

    assert "已經收藏過了" in bot.say(person, f"/SAVE {url}?utm_source=line#top").text
    pasted = bot.say(person, url)
    assert "已經收藏過了" in bot.tap(person, pasted, bot.texts("button.save")).text
    bot.say(person, "/clear")
    assert saved(bot, person) == before
    assert len(bot.model.calls) == 1


def test_each_summary_has_its_own_save_button(bot, web):
    bot.model.will("甲的摘要", "乙的摘要")
    person, first, second = bot.person(), web.page("甲"), web.page("乙")
    reply = bot.say(person, f"{first} {second}")
    assert "已收藏\n乙" in bot.tap(person, reply, "收藏 ②").text
    assert [each.url for each in saved(bot, person)] == [second]
    assert len(bot.model.calls) == 2


def test_a_link_is_saved_without_the_error_when_its_summary_fails(bot, web):
    person, url = bot.person(), web.page("芒果")
    bot.model.will(failed(400))
    assert bot.texts("bookmarks.kept_nothing") in bot.say(person, f"/save {url}").text
    assert [(each.url, each.summary) for each in saved(bot, person)] == [(url, "")]
    bot.model.will("這次成功了")
    bot.say(person, f"/save {url}")
    assert [each.summary for each in saved(bot, person)] == ["這次成功了"]


def test_list_pages_by_ten_and_a_deletion_skips_nothing(bot):
    person = bot.person()
    for number in range(21):
        shelve(bot, person, url=f"https://a.example/{number}", at=number + 1)
    first = bot.say(person, "/list")
    assert first.links == [f"https://a.example/{number}" for number in range(20, 10, -1)]
    assert "已刪除" in bot.tap(person, first, "刪除").text
    second = bot.tap(person, first, "下一頁")
    assert second.links == [f"https://a.example/{number}" for number in range(10, 0, -1)]
    third = bot.tap(person, second, "下一頁")
    assert (third.links, third.buttons("下一頁")) == (["https://a.example/0"], [])
    assert "https://a.example/20" not in bot.say(person, "/search 題").links


def test_search_ignores_case_and_width(bot):
    person = bot.person()
    shelve(bot, person, "ＰＹＴＨＯＮ 入門", "給臺灣的新手", "https://a.example/1")
    shelve(bot, person, "拉麵", "Tonkotsu 豚骨", "https://a.example/2")
    for query, number in [("python", 1), ("台灣 入門", 1), ("ＴＯＮＫＯ", 2), ("麵", 2)]:
        assert bot.say(person, f"/search {query}").links == [f"https://a.example/{number}"]
    assert bot.say(person, "/search .*").text == bot.texts("bookmarks.no_match", query=".*")


def test_bookmarks_belong_to_their_chat(bot, web):
    bot.model.will("一", "二")
    amy, bob = bot.group()
    private, shared = web.page("私人"), web.page("共用")
    alone, outsider = bot.person(amy.user), bot.person(amy.user, bot.group()[0].group)
    bot.say(alone, f"/save {private}")
    bot.say(amy, f"/save {shared}")
    listing = bot.say(bob, "/list")
    assert (listing.links, bot.say(alone, "/list").links) == ([shared], [private])
    assert bot.say(amy, "/search 私人").links == []
    for elsewhere in (alone, outsider):
        assert bot.tap(elsewhere, listing, "刪除").text == bot.texts("bookmarks.already_deleted")
    assert len(saved(bot, amy)) == 1
