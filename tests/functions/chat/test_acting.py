"""From a photo, file, page or search to reminders and lists, and what "this" means."""

import json

import pytest

from functions.notes.kinds import Item
from functions.reminders.kinds import Reminder
from infra.standins import offline_model
from infra.standins.gemini import called, failed, grounded
from shared.texts import catalogue
from tests.functions.check.test_check import RUMOUR, verdict
from tests.functions.draw.test_pictures import marks
from tests.support import reminders
from tests.support.family import chat, stored
from tests.support.kept import adding, items, keep, kept
from tests.support.media import ADDRESS, image, wish
from tests.support.web import PHISHING

NOTICE = "1月8日校外教學，1月15日期末考。"
PHOTO = image("green", kind="JPEG")
DATES = {"校外教學": "2027-01-08", "期末考": "2027-01-15"}
SOURCES = ("photo", "file", "page", "search")
WORDS = {"reminders": "這些日期都幫我設提醒", "notes": "這些都加到待辦"}


def reading_the_notice(agent):
    """The agent's model, which finds the dates only if it is given the notice itself."""

    def answer(asked):
        assert NOTICE in "".join(asked.texts) or PHOTO in [data for _, data in asked.blobs]
        assert asked.texts[-1].endswith(WORDS[agent])
        if agent == "notes":
            return adding(*DATES, to="待辦")
        return reminders.reading(
            *(reminders.add(text, date=day, times=["07:00"]) for text, day in DATES.items())
        )

    return answer


def post(bot, person, source, web):
    """The message's id. In a group, only a question is for the bot."""
    bot.model.otherwise = "一份通知"
    if source == "search":
        bot.model.will(grounded(NOTICE, "web", {"學校": "https://school.example/"}))
        return bot.say(person, "@小幫手 學校一月有什麼活動", to="chat").ids[0]
    event = {
        "photo": lambda: person.photo(PHOTO),
        "file": lambda: person.file(NOTICE.encode(), "通知.txt"),
        "page": lambda: person.text(web.page("通知", NOTICE)),
    }[source]()
    bot.post(event)
    bot.wait(15)
    return event["message"]["id"]


def script(bot, agent):
    read = reading_the_notice(agent)
    bot.model.otherwise = lambda asked: read(asked) if asked.schema_fields else "一份通知"


def made(bot, person):
    return [each.text for each in kept(bot, person, Reminder)] + items(bot, person).get("待辦", [])


def accept(bot, person, card):
    assert made(bot, person) == [] and all(each in card.text for each in DATES)
    bot.tap(person, card, bot.texts("button.accept"))
    assert sorted(made(bot, person)) == sorted(DATES)


@pytest.mark.parametrize("agent", WORDS)
@pytest.mark.parametrize("source", SOURCES)
def test_what_was_just_read_becomes_a_card_and_one_tap_accepts_it(bot, person, web, source, agent):
    post(bot, person, source, web)
    script(bot, agent)
    bot.model.will_hand_over(agent, "triage's rewording", items=[1])
    card = bot.say(person, WORDS[agent])
    assert "（根據：" in card.text and "rewording" not in bot.model.sent()
    accept(bot, person, card)


@pytest.mark.bot(FANLINE_PUSH="always")
@pytest.mark.parametrize("agent", WORDS)
@pytest.mark.parametrize("source", SOURCES)
def test_in_a_group_it_is_done_by_quoting(bot, family, web, source, agent):
    quoted = post(bot, family[0], source, web)
    script(bot, agent)
    bot.model.will_hand_over(agent, read_link_first=True)
    accept(bot, family[1], bot.say(family[1], f"小幫手 {WORDS[agent]}", quote=quoted))


def test_by_voice(bot, person, web):
    post(bot, person, "photo", web)
    script(bot, "reminders")
    bot.model.will(WORDS["reminders"])
    bot.model.will_hand_over("reminders", items=[1])
    accept(bot, person, bot.send(person.audio(b"voice")))


def test_beside_a_link(bot, person, web):
    script(bot, "reminders")
    bot.model.will_hand_over("reminders", read_link_first=True)
    accept(bot, person, bot.say(person, f"{web.page('通知', NOTICE)} {WORDS['reminders']}"))


def test_with_the_words_before_the_photo(bot, person):
    script(bot, "reminders")
    bot.model.will_triage(called([("wait_for_more", {})]))
    bot.model.will(called([("pass_on", {})]))
    bot.model.will_hand_over("reminders")
    bot.post(person.text(WORDS["reminders"]))
    bot.wait(2)
    accept(bot, person, bot.send(person.photo(PHOTO)))


@pytest.mark.parametrize("source", ["photo", ""])
def test_in_a_plan(bot, person, web, source):
    if source:
        post(bot, person, source, web)
    script(bot, "reminders")
    twice = (("b", "reminders", "校外教學", "a"), ("c", "reminders", "期末考", "a"))
    bot.model.will_plan(("a", "chat", "查日期"), *twice)
    bot.model.will("查不到" if source else NOTICE)
    bot.model.will_hand_over("planner", "先查再設", items=[1] * bool(source))
    accept(bot, person, bot.say(person, WORDS["reminders"]))


@pytest.mark.bot(FANLINE_PUSH="always")
def test_a_plain_yes_in_reply_to_a_groups_card_accepts_it(bot, family, web):
    quoted = post(bot, family[0], "photo", web)
    script(bot, "notes")
    card = bot.say(family[0], f"@小幫手 {WORDS['notes']}", to="notes", quote=quoted)
    bot.wait(1)
    bot.model.will('{"means": "accept"}')
    bot.model.will_hand_over("memory", answers_question=True)
    assert "期末考" in bot.say(family[0], "好", quote=card.ids[0]).text
    assert made(bot, family[0]) == list(DATES)


@pytest.mark.parametrize("pointed_at", [None, []])
def test_the_users_own_request_needs_no_tap_even_just_after_a_link(bot, person, web, pointed_at):
    post(bot, person, "page", web)
    bot.model.will(adding("牛奶"))
    bot.model.will_hand_over("notes", items=pointed_at)
    bot.say(person, "買牛奶")
    assert items(bot, person) == {"購物清單": ["牛奶"]}


def test_what_failed_is_not_replaced_by_something_older(bot, person, web):
    post(bot, person, "page", web)
    bot.model.otherwise = failed(400)
    bot.say(person, web.page("讀不了"))
    bot.model.will_hand_over("notes", items=[2])
    assert bot.texts("subject.failed") in bot.say(person, WORDS["notes"]).text


def test_a_request_about_a_quote_that_was_not_kept_gets_only_that_news(bot, family):
    quoted = chat(bot, family[0], RUMOUR)
    reply = bot.say(family[1], "@小幫手 這是真的嗎", to="check", quote=quoted)
    assert (reply.text, bot.model.calls) == (bot.texts("quote.unknown"), [])


@pytest.mark.parametrize(
    ("words", "quoting", "pointed_at"),
    [
        ("/check 這是真的嗎", True, None),
        ("@小幫手 這是真的嗎", False, None),
        ("小幫手 真的嗎", False, [0]),
    ],
)
def test_a_scam_link_in_a_group_is_opened(bot, family, web, words, quoting, pointed_at):
    link = chat(bot, family[0], web.file(PHISHING))
    bot.model.will(verdict("unknown"))
    bot.model.will_hand_over("check", items=pointed_at)
    reply = bot.say(family[1], words, quote=link * quoting)
    assert reply.text.startswith("🚨") and "（根據：「127[.]0[.]0[.]1」）" in reply.text


def test_a_command_is_never_what_is_checked(bot, person):
    bot.say(person, "/catchup")
    assert bot.say(person, "/check").text == bot.texts("check.what")
    bot.model.will_triage("喔")
    bot.say(person, RUMOUR)
    bot.say(person, "/reminders")
    bot.model.will(verdict("false"))
    assert f"（根據：「{RUMOUR}」）" in bot.say(person, "/check").text


@pytest.mark.bot(FANLINE_PUBLIC_URL=ADDRESS)
@pytest.mark.parametrize("quoting", [True, False])
def test_the_photo_that_is_meant_is_marked(bot, person, quoting):
    meant, other = person.photo(PHOTO), image("red", kind="JPEG")
    if quoting:
        bot.model.will("乙", "甲")
        bot.send(meant)
        bot.wait(1)
        bot.send(person.photo(other))
    else:
        bot.model.will("甲", {"finishReason": "SAFETY"})
        bot.send(person.photo(other))
        bot.wait(1)
        bot.send(person.photo(PHOTO))
    bot.model.will(wish("mark"), marks([100, 100, 500, 500]))
    reply = bot.say(person, "/画 把字圈起來", quote=meant["message"]["id"] * quoting)
    assert "的圖片）" in reply.text
    assert [data for _, data in bot.model.calls[-1].blobs] == [PHOTO]


def test_a_question_about_two_links_gets_one_answer_from_both(bot, person, web):
    old, new = web.page("甲", "這是二〇一九年的報導。"), web.page("乙", "這是二〇二六年的報導。")
    bot.model.will("摘要", "摘要", "甲比較舊")
    assert "甲比較舊" in bot.say(person, f"{old} {new} 哪篇比較舊", to="content").text
    assert all(each in bot.model.sent() for each in ("二〇一九", "二〇二六", "哪篇比較舊"))


@pytest.mark.parametrize("agents", [["notes", "reminders"], None])
def test_the_main_model_sees_what_the_chat_keeps_when_asked_about_it(bot, person, agents):
    keep(bot, person, Item("購物清單", "洋蔥", 2))
    bot.say(person, "/remind 2h 解凍雞肉")
    bot.say(person, "/clear")
    bot.model.will("還缺咖哩塊")
    bot.model.will_hand_over("chat", records_of=agents)
    bot.say(person, "我要煮咖哩，清單上還缺什麼")
    assert [each in bot.model.sent() for each in ("購物清單: 洋蔥 ×2", "解凍雞肉")] == [
        bool(agents)
    ] * 2


def test_a_reply_to_the_bot_calls_it_and_any_other_reply_is_not_stored(bot, family):
    bot.model.will("晴天", "陰天")
    answer = bot.say(family[0], "小幫手 明天呢", to="chat")
    chat(bot, family[1], "密碼是一二三", quote=chat(bot, family[0], "晚餐吃什麼"))
    assert bot.say(family[1], "那後天呢", to="chat", quote=answer.ids[0]).text == "陰天"
    assert "一二三" not in stored(bot) and "晚餐" not in stored(bot)


@pytest.mark.bot(FANLINE_GROUP_MEMORY="on")
def test_catching_up_includes_what_was_said_to_the_bot(bot, family):
    bot.say(family[0], "/listen on")
    bot.model.will_triage("好")
    bot.send(said := family[0].text("@小幫手 週六十一點集合"))
    chat(bot, family[1], "收到")
    bot.wait(7200)
    bot.model.otherwise = "懶人包"
    bot.say(family[1], "/catchup")
    assert "[媽媽] @小幫手 週六十一點集合" in bot.model.sent()
    bot.post(family[0].unsend(said["message"]["id"]))
    bot.wait(5)
    assert "十一點集合" not in stored(bot)


def test_someone_who_writes_english_gets_it_from_commands_too(bot, person):
    bot.model.will(reminders.reading(reminders.add("call mom", times=["18:00"])))
    replies = [
        bot.say(person, "remind me to call mom at 6pm", to="reminders"),
        bot.say(person, "/reminders"),
        bot.say(person, "/status"),
        bot.send(person.sticker()),
    ]
    shown = "".join(each.text + "".join(each.labels) for each in replies)
    assert [each for each in shown if "一" <= each <= "龥"] == []


@pytest.mark.parametrize("stop", ["/translate stop", "/翻译 关闭", "berhenti terjemahkan"])
def test_the_interpreter_stops_when_told_to(bot, person, stop):
    bot.model.will(json.dumps({"action": "interpret", "language": "印尼文"}))
    bot.say(person, "/翻譯 印尼文")
    bot.model.will(json.dumps({"translation": "停止翻譯", "asks_to_stop": True}))
    bot.wait(1)
    bot.say(person, stop)
    bot.wait(1)
    bot.model.will_triage("你好")
    assert bot.say(person, "嗨").text == "你好"


@pytest.mark.bot(FANLINE_PUBLIC_URL=ADDRESS)
@pytest.mark.parametrize("text", ["/語音回覆 關閉", "/语音回复 关闭"])
def test_spoken_answers_are_switched_off(bot, person, text):
    bot.say(person, "/語音回覆 開啟")
    assert bot.texts("speech.aloud_off") in bot.say(person, text).text


def test_only_what_admins_read_names_a_setting():
    naming = [key for key, texts in catalogue().items() if "FANLINE_" in "".join(texts)]
    assert [key for key in naming if not key.startswith("stats.")] == []


def test_the_offline_model_proposes_a_pages_dates_and_ingredients(bot, person, web):
    bot.model.otherwise = bot.model.triage_otherwise = offline_model.respond
    bot.say(person, web.page("通知", NOTICE))
    accept(bot, person, bot.say(person, WORDS["reminders"]))
    bot.say(person, web.page("咖哩", "材料：洋蔥、雞肉。"))
    bot.tap(person, bot.say(person, "材料都加到購物清單"), bot.texts("button.accept"))
    assert items(bot, person) == {"購物清單": ["洋蔥", "雞肉"]}


def test_another_members_follow_up_to_a_forecast_keeps_its_place(bot, family, meteo):
    bot.model.otherwise = bot.model.triage_otherwise = offline_model.respond
    bot.say(family[0], "小幫手 明天台中天氣")
    assert bot.say(family[1], "小幫手 那後天呢").text.startswith("台中市 後天")


def test_a_question_of_the_bots_can_be_reported_like_any_answer(bot, person):
    bot.model.will(reminders.reading(reminders.add("看牙醫")))
    asked = bot.say(person, "提醒我看牙醫", to="reminders")
    assert f"「{asked.text}」" in bot.say(person, "/report").text
