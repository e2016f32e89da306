"""Groups and quotes."""

import io

import pytest
from PIL import Image

from infra.standins.gemini import grounded
from shared.conversation.overheard import Overheard
from shared.protocol.fan_in import message_tag
from tests.support.kept import adding, removing

pytestmark = pytest.mark.bot(to="chat")


def overheard(bot, person, event):
    return bot.documents.get(Overheard, message_tag(person.chat, event["message"]["id"]))


def png():
    Image.new("RGB", (40, 30), "red").save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def test_the_bot_is_silent_until_called(bot, web):
    amy, bob = bot.group()
    link = amy.text(f"祕密 {web.page('甲')}")
    bot.post(amy.text("午餐吃什麼"), amy.sticker(), amy.photo(png()), amy.location(25, 121), link)
    bot.until(lambda: overheard(bot, amy, link))
    bot.model.will("我在")
    event = bob.text("😀 @Fanline 在嗎", mention="@Fanline")
    reply = bot.send(event)

    assert bot.received(amy).text == "我在"
    assert reply.messages[0]["quoteToken"] == event["message"]["quoteToken"]
    assert len(bot.model.calls) == 1
    assert "午餐" not in bot.model.sent()
    assert "祕密" not in bot.model.sent()
    assert amy.chat not in dict(bot.line.loading)


def test_a_group_has_one_conversation_even_for_members_with_no_id(bot):
    bot.model.will("好", "芒果", "不知道")
    amy, _ = bot.group()
    nameless = bot.person("", amy.group)
    bot.say(amy, "@小幫手 暗號是芒果")
    assert bot.say(nameless, "＠小幫手 暗號？").messages
    assert "[group member 1] 暗號是芒果" in bot.model.sent()
    assert amy.group in bot.say(nameless, "/status").text
    bot.say(bot.person(amy.user), "暗號？")
    assert "芒果" not in bot.model.sent()


def test_quoting_a_link_that_was_not_for_the_bot(bot, web):
    amy, bob = bot.group()
    link = amy.text(f"你們看{web.page('芒果', '愛文芒果六月盛產。')}，超扯")
    bot.post(link)
    kept = bot.until(lambda: overheard(bot, amy, link))
    assert kept.filing().expires_at - kept.received_at == 24 * 3600
    bot.model.will("一句摘要")
    assert "一句摘要" in bot.say(bob, "@小幫手 摘要這個", quote=link["message"]["id"]).text
    assert "愛文芒果六月盛產" in bot.model.sent()
    assert "已收藏" in bot.say(bob, "/save", quote=link["message"]["id"]).text


def test_quoting_a_photo_or_a_file(bot):
    bot.model.will("一片紅色", "會議改期了")
    amy, bob = bot.group()
    photo, file = amy.photo(png()), amy.file("會議改到週五下午三點。".encode("big5"), "a.txt")
    bot.post(photo, file)
    assert "一片紅色" in bot.say(bob, "@小幫手 這是什麼？", quote=photo["message"]["id"]).text
    assert [data for _, data in bot.model.calls[0].blobs] == [png()]
    assert "這是什麼？" in bot.model.sent()
    assert "會議改期了" in bot.say(bob, "@小幫手", quote=file["message"]["id"]).text
    assert "週五下午三點" in bot.model.sent()


def test_quoting_the_bots_answer_works_after_the_conversation_is_gone(bot, web):
    amy, bob = bot.group()
    bot.model.will("一句摘要", "更多")
    summary = bot.say(amy, f"@小幫手 {web.page('芒果', '只有原文才有的細節。')}")
    bot.say(amy, "/clear")
    bot.say(bob, "@小幫手 多說一點", quote=summary.ids[0])
    assert all(each in bot.model.sent() for each in ("一句摘要", "只有原文才有的細節", "多說一點"))


def test_quoting_your_own_earlier_words(bot):
    bot.model.will("好歌", "The moon")
    person = bot.person()
    first = person.text("月亮代表我的心")
    bot.send(first)
    bot.say(person, "/clear")
    bot.say(person, "翻成英文", quote=first["message"]["id"])
    assert "月亮代表我的心" in bot.model.sent()


def test_a_quote_is_unknown_if_it_is_chatter_or_from_another_chat(bot, web):
    amy, _ = bot.group()
    stranger, _ = bot.group()
    chatter, link = amy.text("午餐吃什麼"), stranger.text(web.page("別群的"))
    bot.post(chatter, link)
    bot.until(lambda: overheard(bot, stranger, link))
    questions = [
        amy.text("@小幫手 摘要這個", quote=each["message"]["id"]) for each in (chatter, link)
    ]
    bot.post(*questions)
    assert all(bot.texts("quote.unknown") in bot.answer_to(each).text for each in questions)
    assert bot.model.calls == []


def test_an_unsent_link_is_forgotten(bot, web):
    amy, bob = bot.group()
    link = amy.text(web.page("甲"))
    bot.post(link)
    bot.until(lambda: overheard(bot, amy, link))
    bot.post(amy.unsend(link["message"]["id"]))
    bot.until(lambda: not overheard(bot, amy, link))
    assert (
        bot.texts("quote.unknown") in bot.say(bob, "@小幫手 摘要", quote=link["message"]["id"]).text
    )


def test_a_reply_to_the_bots_list_changes_the_list(bot):
    amy, bob = bot.group()
    bot.model.will(adding("牛奶", "蛋"), removing("牛奶"))
    listing = bot.say(amy, "@小幫手 把牛奶和蛋加到購物清單", to="notes")
    assert "1. 蛋" in bot.say(bob, "@小幫手 牛奶買好了", to="notes", quote=listing.ids[0]).text


def test_a_quoted_link_joins_the_messages_own(bot, web):
    bot.model.otherwise = "好"
    amy, bob = bot.group()
    first = amy.text(f"@小幫手 [短] {web.page('芒果')}")
    bot.send(first)
    reply = bot.say(bob, f"@小幫手 跟這篇比較 {web.page('荔枝')}", quote=first["message"]["id"])
    assert all(f" {title}\n" in reply.text for title in ("芒果", "荔枝"))


def test_quoting_a_location_searches_there(bot):
    person = bot.person()
    bot.send(shared := person.location(22.99, 120.2))
    bot.say(person, "/clear")
    found = grounded("1. 鷹流", "maps", {"鷹流": "https://maps.google.com/?cid=2"})
    bot.model.will('{"look_in": "shared_location"}', found)
    assert bot.say(person, "這附近的拉麵", to="location", quote=shared["message"]["id"]).links
    assert "22.99" in bot.model.sent()
