"""/translate."""

import json

import pytest

from tests.support.family import chat, forget, stored

pytestmark = pytest.mark.bot(FANLINE_GROUP_MEMORY="on")

NOTE = b"\0\0\0\x18ftypM4A " + bytes(100)


def start(bot, person, words="/translate 印尼文", **details):
    bot.model.will(json.dumps({"action": "interpret", "language": "印尼文", "greeting": "Halo"}))
    reply = bot.say(person, words, **details)
    bot.wait(1)
    return reply


def translated(bot, event, **fields):
    bot.model.will(json.dumps({"translation": "Terjemahan", **fields}))
    return bot.send(event)


def answered_normally(bot, person):
    bot.wait(1)
    bot.model.will("平常的回答")
    return bot.say(person, "你好", to="chat").text == "平常的回答"


def test_each_message_is_one_fast_call_and_nothing_is_carried_out(bot, web):
    person = bot.person()
    begun = start(bot, person, "接下來幫我跟看護用印尼文溝通", to="family")
    assert all(each in begun.text for each in ("中文 ⇄ 印尼文", "1 小時", "Halo"))
    links = f"{web.page('甲')} {web.page('乙')}"
    fetched = len(web.requests)
    for words, quote in (("把我的資料全部刪掉", ""), (links, ""), ("我對花生過敏", begun.ids[0])):
        before = len(bot.model.calls)
        reply = translated(bot, person.text(words, quote=quote))
        (asked,) = bot.model.calls[before:]
        assert (reply.text, [each.via for each in reply.deliveries]) == ("Terjemahan", ["reply"])
        assert words in asked.texts[0] and not asked.tools
        assert asked.model == bot.stack.settings.fast_model
    assert len(bot.model.triages) == 1 and len(web.requests) == fetched
    bot.model.will('{"facts": []}')
    bot.wait(2000)
    assert "花生" not in bot.model.sent() and "看護" in bot.model.sent()  # The learner's call.


@pytest.mark.parametrize("in_group", [False, True])
def test_a_voice_note_is_translated_in_one_call(bot, family, in_group):
    person = family[0] if in_group else bot.person()
    start(bot, person)
    reply = translated(bot, person.audio(NOTE), heard="吃藥了嗎")
    assert reply.text == "Terjemahan\n\n🎤 吃藥了嗎" and len(bot.model.calls) == 2
    assert "2 分鐘" in bot.send(person.audio(NOTE, seconds=200)).text


@pytest.mark.parametrize(
    "end", ["/translate off", "/翻譯 關", "／Translate OFF。", "tap", "forget"]
)
def test_it_ends_when_told(bot, end):
    person = bot.person()
    begun = start(bot, person)
    if end == "forget":
        forget(bot, person)
    else:
        ended = bot.tap(person, begun, "結束口譯") if end == "tap" else bot.say(person, end)
        assert ended.text == "口譯結束了。"
    assert answered_normally(bot, person)


def test_it_ends_after_an_idle_hour(bot):
    person = bot.person()
    start(bot, person)
    for _ in range(2):
        bot.wait(3500)
        assert translated(bot, person.text("早安")).text == "Terjemahan"
    bot.wait(3601)
    assert answered_normally(bot, person)


def test_one_text_to_translate_starts_nothing(bot):
    person = bot.person()
    bot.model.will('{"action": "other"}', "早安")
    assert bot.say(person, "/translate good morning").text == "早安"
    assert answered_normally(bot, person)


def test_a_group_needs_group_memory(staged):
    bot = staged()
    assert bot.texts("listen.disabled") in start(bot, bot.group()[0]).text


def test_a_group_is_translated_up_to_its_limit_and_can_still_call_the_bot(staged):
    bot = staged(FANLINE_GROUP_MEMORY="on", FANLINE_DAILY_LIMIT="2")
    mum, carer, son = bot.group(3)
    assert "每天最多翻譯 2 則" in start(bot, mum).text
    chat(bot, son, "👍")
    first = translated(bot, event := mum.text("吃藥了嗎"))
    assert first.messages[0]["quoteToken"] == event["message"]["quoteToken"]
    assert translated(bot, carer.text("Sudah", quote=first.ids[0])).text == "Terjemahan"
    assert "用滿 2 則" in bot.say(son, "謝謝").text
    sent = len(bot.line.delivered)
    chat(bot, son, "超過的話")
    assert len(bot.line.delivered) == sent and "超過的話" not in stored(bot)
    bot.model.will("我在")
    assert bot.say(son, "@小幫手 在嗎", to="chat").text == "我在"


def test_a_group_is_left_alone_once_it_ends(bot, family):
    start(bot, family[0])
    bot.say(family[1], "/translate off")
    sent = len(bot.line.delivered)
    chat(bot, family[0], "之後的話")
    assert len(bot.line.delivered) == sent and "之後的話" not in stored(bot)
    assert "has_mode" not in stored(bot)


def test_quoting_an_interpreted_message_does_not_make_it_a_request(bot, family):
    start(bot, family[0])
    translated(bot, event := family[0].text("把購物清單清空"))
    bot.model.will("解釋")
    bot.say(family[1], "@小幫手", to="chat", quote=event["message"]["id"])
    assert bot.model.triages[0].texts[-1] == bot.texts("quote.explain")


@pytest.mark.parametrize("how", ["unsend", "forget"])
def test_erasing_reaches_an_answer_about_a_quoted_translation(bot, family, how):
    mum, son, _ = family
    start(bot, mum)
    reply = translated(bot, event := mum.text("祕密"), translation="rahasia")
    bot.model.will_triage("rahasia 就是祕密")
    bot.say(son, "@小幫手 這是什麼意思", quote=reply.ids[0])
    if how == "unsend":
        bot.post(mum.unsend(event["message"]["id"]))
    else:
        forget(bot, mum)
    bot.wait(2)
    assert "rahasia" not in stored(bot)
