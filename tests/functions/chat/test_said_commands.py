"""Everything that a command does can be said, and what only looks like a command is not one."""

import json
from datetime import datetime

import pytest

from infra.standins.gemini import called, failed, grounded
from tests.conftest import ADMIN
from tests.support.kept import adding, facts, items
from tests.support.library import documents, shelve
from tests.support.model import hand_over


def wish(action, **fields):
    return json.dumps({"action": action, **fields})


def saved(bot, person):
    return [each.title for each in documents(bot, person)]


def remember(bot, person, *facts):
    for fact in facts:
        bot.say(person, f"/remember {fact}")


def test_a_correction_replaces_the_old_fact(bot, person):
    remember(bot, person, "我住新竹", "我對蝦過敏")
    bot.model.will(wish("change", add=["我對螃蟹過敏"], remove=[2]))
    reply = bot.say(person, "是對螃蟹過敏不是蝦", to="memory")
    assert reply.text == "🗑️ 已經忘掉了\n我對蝦過敏\n✅ 記住了\n我對螃蟹過敏"
    assert facts(bot, person) == ["我住新竹", "我對螃蟹過敏"]


def test_facts_carry_their_date(bot, person):
    remember(bot, person, "我明天要看牙醫")
    noted = f"{datetime.fromtimestamp(bot.now, bot.stack.settings.zone):%Y-%m-%d}"
    bot.wait(5 * 86400)
    bot.model.will("答案")
    bot.say(person, "我哪天看牙醫", to="chat")
    assert f"我明天要看牙醫 (noted {noted})" in bot.model.calls[0].system
    assert noted in bot.say(person, "/memory").text


def test_what_only_mentions_remembering_is_handed_back(bot, person):
    bot.model.will(wish("other"), "是一首歌")
    assert bot.say(person, "記住我這個人就好 是哪首歌", to="memory").text == "是一首歌"
    assert facts(bot, person) == []


def test_asking_what_is_known_and_stopping_the_learning(bot, person):
    remember(bot, person, "我吃素")
    bot.model.will(wish("stop_learning"), wish("show"))
    bot.say(person, "不要再自己記了", to="memory")
    text = bot.say(person, "你記得我什麼", to="memory").text
    assert "我吃素" in text
    assert bot.texts("memory.is_off") in text


def test_deleting_everything_asks_first(bot, person):
    remember(bot, person, "我吃素", "我怕狗")
    bot.model.will(wish("delete_everything"))
    question = bot.say(person, "全部刪掉", to="memory")
    assert len(facts(bot, person)) == 2
    bot.tap(person, question, bot.texts("button.forget"))
    assert facts(bot, person) == []


def test_forget_with_words_deletes_only_that_fact(bot, person):
    remember(bot, person, "我對花生過敏", "我車停在B2", "我怕狗")
    assert bot.say(person, "/忘記 花生過敏").text == "🗑️ 已經忘掉了\n我對花生過敏"
    bot.model.will(wish("change", remove=[1], add=["多出來的"]), failed(400))
    bot.say(person, "/忘記 車位")
    assert bot.texts("memory.not_found") in bot.say(person, "/忘記 貓").text
    assert facts(bot, person) == ["我怕狗"]


def test_what_a_group_wants_remembered_goes_on_a_list(bot):
    member, _ = bot.group()
    bot.model.will(wish("change", add=["wifi 密碼 1234"]), adding("wifi 1234", to="備忘"))
    bot.say(member, "@小幫手 記住 wifi 密碼 1234", to="memory")
    assert (items(bot, member), facts(bot, member)) == ({"備忘": ["wifi 1234"]}, [])


@pytest.mark.parametrize("text", ["這個幫我收藏", "/收藏"])
def test_saving_the_link_that_was_just_summarised(bot, person, web, text):
    bot.model.will("啤酒的摘要", "短版", wish("save"))
    bot.say(person, web.page("啤酒"))
    bot.say(person, "再短一點", to="chat")
    assert bot.say(person, text, to="bookmarks").text.startswith("🔖 已收藏\n啤酒")
    assert saved(bot, person) == ["啤酒"]


@pytest.mark.parametrize(
    "requests",
    [
        {"bookmarks": "收藏 {url}", "content": "{url}"},
        {"content": "{url}", "bookmarks": "/save 這篇 {url}"},
        {"bookmarks": "收藏這篇"},
        {"planner": "摘要再收藏 {url}"},
    ],
)
def test_a_link_that_is_summarised_and_saved_shows_its_summary_once(bot, person, web, requests):
    url = web.page("啤酒")
    bot.model.will_triage(called([hand_over(a, r.format(url=url)) for a, r in requests.items()]))
    if "planner" in requests:
        bot.model.will_plan(("a", "content", url), ("b", "bookmarks", f"收藏 {url}"))
    bot.model.otherwise = lambda asked: wish("save") if asked.schema_fields else "啤酒的摘要"
    reply = bot.say(person, f"{url} 這篇講什麼？順便存起來")
    assert reply.text.count("啤酒的摘要") == 1 and "已收藏\n啤酒" in reply.text
    (bookmark,) = documents(bot, person)
    assert (bookmark.url, bookmark.summary) == (url, "啤酒的摘要")


def test_saving_two_links_while_one_is_read_saves_both(bot, person, web):
    beer, tea = web.page("啤酒"), web.page("綠茶")
    both = hand_over("bookmarks", f"收藏 {beer} {tea}")
    bot.model.will_triage(called([hand_over("content", beer), both]))
    bot.model.will("啤酒的摘要", wish("save"), "綠茶的摘要")
    reply = bot.say(person, f"{beer} {tea} 第一篇講什麼？兩篇都存起來")
    assert reply.text.count("的摘要") == 2
    assert sorted(saved(bot, person)) == ["啤酒", "綠茶"]


def test_a_link_saved_beside_a_quote_does_not_get_the_quoted_summary(bot, person, web):
    bot.model.will("芒果的摘要", wish("save"), "鳳梨的摘要")
    first, other = bot.say(person, web.page("芒果")), web.page("鳳梨")
    bot.model.will_hand_over("bookmarks")
    bot.say(person, f"那篇不用，改存這篇 {other}", quote=first.ids[0])
    assert saved(bot, person) == ["鳳梨"]


def test_finding_and_deleting_bookmarks_in_words(bot, person):
    for number, title in enumerate(("啤酒節", "拉麵地圖", "拉麵食譜")):
        shelve(bot, person, title, url=f"https://a.tw/{number}", at=number + 1)
    bot.model.will(
        *(
            wish(a, keyword=k)
            for a, k in (("search", "啤酒"), ("delete", "啤酒"), ("delete", "拉麵"))
        )
    )
    assert bot.say(person, "啤酒那篇在哪", to="bookmarks").links == ["https://a.tw/0"]
    bot.say(person, "把啤酒那篇刪掉", to="bookmarks")
    assert bot.texts("bookmarks.which") in bot.say(person, "拉麵的也刪", to="bookmarks").text
    bot.model.will(wish("delete_all"))
    question = bot.say(person, "書籤全部刪掉", to="bookmarks")
    assert saved(bot, person) == ["拉麵食譜", "拉麵地圖"]
    bot.tap(person, question, bot.texts("button.delete"))
    assert saved(bot, person) == []
    assert not any("啤酒節" in str(call.body) for call in bot.model.calls[:2])


def test_the_buttons_that_reply_adds_are_in_the_senders_language_too(bot, person):
    bot.model.will(wish("change", add=["I am vegan"]))
    assert bot.say(person, "note that I am vegan", to="memory").labels == [
        "Report an error",
        "Undo",
    ]


def test_a_tap_is_answered_in_the_language_of_its_button(bot, person, web):
    bot.model.will(adding("milk", to="Shopping"), wish("save"), "About beer.")
    listed = bot.say(person, "add milk to my list", to="notes")
    assert "Shopping: empty" in bot.tap(person, listed, "✓ milk").text
    kept = bot.say(person, f"please keep this one {web.page('beer')}", to="bookmarks")
    assert "Saved" in kept.text
    bot.model.will('{"control": "help"}')
    commands = bot.tap(person, bot.say(person, "show me the help", to="command"), "All commands")
    assert "Clear the conversation" in commands.text


def test_starting_over_in_words(bot, person):
    bot.model.will('{"control": "clear"}')
    assert bot.say(person, "重新開始", to="command").text == bot.texts("command.cleared")


@pytest.mark.parametrize(
    "text", ["/清除快取怎麼做", "/記憶體是什麼", "/忘記密碼怎麼辦", "/搜尋引擎是什麼"]
)
def test_a_commands_name_inside_a_longer_word_is_no_command(bot, person, text):
    bot.model.will("答案")
    assert bot.say(person, text, to="chat").text == "答案"


def test_a_command_with_its_argument_run_on_still_works(bot, person):
    bot.say(person, "/記住我吃素", to="memory")
    assert facts(bot, person) == ["我吃素"]


def test_a_command_after_an_emoji_and_a_mention(bot):
    member, _ = bot.group()
    reply = bot.say(member, "😀 @小幫手 /help", mention="@小幫手")
    assert reply.text.startswith(bot.texts("command.help_intro", name="小幫手"))


def test_line_emoji_are_spelled_out(bot):
    member, _ = bot.group()
    event = member.text("😀() @Bot 好(love)嗎 f()", mention="@Bot")
    event["message"]["emojis"] = [{"index": 2, "length": 2}, {"index": 11, "length": 6}]
    bot.model.will_triage("好")
    bot.send(event)
    assert bot.model.triages[0].texts[-1] == "😀[emoji]  好[emoji love]嗎 f()"


def test_help_fits_a_screen_with_the_commands_a_tap_away(bot, person):
    for who, sees_stats in ((person, False), (bot.person(ADMIN), True)):
        first = bot.say(who, "/help")
        assert len(first.text.splitlines()) <= 15
        commands = bot.tap(who, first, bot.texts("button.commands")).text
        assert ("/forget" in commands, "/stats" in commands) == (True, sees_stats)


def test_a_one_line_answer_names_its_sources_without_a_card(bot, person):
    sources = {"nps.gov.tw": "https://a.tw/1"}
    bot.model.will(grounded("玉山", "web", sources), grounded("很長" * 50, "web", sources))
    short, long = (bot.say(person, "最高的山", to="chat") for _ in range(2))
    assert (short.text, short.links) == ("玉山\n\n資料來源：nps.gov.tw", ["https://a.tw/1"])
    assert [[m["type"] for m in r.messages] for r in (short, long)] == [["text"], ["text", "flex"]]


def test_forget_with_an_english_word_matches_only_the_whole_word(bot, person):
    remember(bot, person, "I like football", "我的車停B2")
    bot.model.will(wish("delete_everything"))
    assert bot.texts("forget.confirm") in bot.say(person, "/forget all").text
    assert facts(bot, person) == ["I like football", "我的車停B2"]
    bot.say(person, "/forget Football")
    bot.say(person, "/忘記 車停")
    assert facts(bot, person) == []


def test_two_commands_for_one_agent_are_not_read_as_one(bot, person):
    both = ["我吃素", "我住新竹"]
    bot.model.will_triage(called([hand_over("memory", f"/remember {fact}") for fact in both]))
    bot.model.will(wish("change", add=both))
    bot.say(person, "記住我吃素，還有我住新竹")
    assert facts(bot, person) == both


@pytest.mark.parametrize("text", ["/收藏 這篇", "這篇存起來"])
def test_saving_means_the_quoted_summary(bot, person, web, text):
    bot.model.will("摘要一", "摘要二", wish("save"))
    first = bot.say(person, web.page("芒果"))
    bot.say(person, web.page("鳳梨"))
    bot.model.will_hand_over("bookmarks")
    bot.say(person, text, quote=first.ids[0])
    assert saved(bot, person) == ["芒果"]
