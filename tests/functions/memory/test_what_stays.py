"""An erasure takes what its message asked for, and nothing that another message asked for."""

import json

import pytest

from functions.notes.kinds import Item
from infra.standins.gemini import called
from shared.protocol.fan_in import TurnRecord
from tests.functions.memory.test_erasing import SECRET, forget, gone, next_prompts, unsend
from tests.support import ledger
from tests.support.bot import Reply
from tests.support.family import chat
from tests.support.kept import add, adding, facts, items, kept, wish
from tests.support.library import shelve, texts
from tests.support.model import handing_over
from tests.support.stored import everything_stored

pytestmark = pytest.mark.bot(to="chat")


def test_unsending_a_typo_leaves_later_records_their_buttons_and_their_undo(bot, person):
    bot.model.will("你是說？", adding("蛋", "米"))
    bot.send(typo := person.text(SECRET))
    listed = bot.say(person, "加蛋和米", to="notes")
    remembered = bot.say(person, "/remember 我吃素")
    unsend(bot, person, typo)
    assert gone(bot)
    bot.tap(person, listed, "✓ 蛋")
    bot.tap(person, remembered, "復原")
    assert (items(bot, person), facts(bot, person)) == ({"購物清單": ["米"]}, [])


def test_unsending_the_words_that_led_up_to_a_request_leaves_what_it_stored(bot, person):
    bot.model.will_triage(called([("wait_for_more", {})]), handing_over("notes"))
    bot.model.will(adding("牛奶"))
    bot.post(filler := person.text("欸欸"))
    bot.wait(1)
    bot.say(person, "加牛奶")
    unsend(bot, person, filler)
    assert items(bot, person) == {"購物清單": ["牛奶"]}


def test_unsending_a_rewording_brings_the_earlier_words_back_and_spares_later_edits(bot, person):
    def change(**details):
        bot.model.will_hand_over("notes")
        bot.model.will(wish({"action": "change", "row": "A1", **details}))
        bot.send(event := person.text("改一下"))
        return event

    bot.model.will(wish(add("蛋", quantity=1)))
    bot.say(person, "加蛋", to="notes")
    rewording = change(item=SECRET)
    change(quantity=2)
    unsend(bot, person, rewording)
    assert gone(bot)
    assert kept(bot, person, Item) == [Item("購物清單", "蛋", 2)]
    assert bot.texts("change.taken_back") in bot.say(person, "/help").text


def test_unsending_a_correction_brings_back_the_fact_that_it_replaced(bot, person):
    bot.say(person, "/remember 我住台北")
    bot.say(person, "/remember 我怕狗")
    bot.model.will_hand_over("memory")
    bot.model.will(
        json.dumps({"action": "change", "add": [SECRET], "remove": [2], "outdated": [1]})
    )
    bot.send(correction := person.text("我搬家了，還有忘掉狗的事"))
    assert facts(bot, person) == [SECRET]
    unsend(bot, person, correction)
    assert gone(bot)
    assert facts(bot, person) == ["我住台北"]
    assert bot.texts("change.taken_back") in bot.say(person, "/help").text


@pytest.mark.parametrize("deleted_since", [False, True])
def test_unsending_a_second_save_brings_back_the_first(bot, person, web, deleted_since):
    url = web.page("新版", SECRET)
    shelve(bot, person, "舊版", "舊的內文", url)
    bot.wait(1)
    bot.model.otherwise = "摘要"
    bot.say(person, url)
    bot.send(again := person.text("/save"))
    assert SECRET in texts(bot, person)[0]
    if deleted_since:
        bot.tap(person, bot.say(person, "/list"), "刪除")
    unsend(bot, person, again)
    assert texts(bot, person) == ([] if deleted_since else ["舊的內文"])


def test_unsending_a_deletion_restores_nothing(bot, person):
    bot.say(person, "/remember 我怕狗")
    bot.send(deletion := person.text("/forget 怕狗"))
    unsend(bot, person, deletion)
    assert facts(bot, person) == []


def test_a_fact_stored_twice_outlives_either_unsend(bot, person):
    events = [person.text("/remember 我吃素") for _ in range(2)]
    for event in events:
        bot.send(event)
    unsend(bot, person, events[1])
    assert facts(bot, person) == ["我吃素"]


def test_unsending_a_deleted_fact_takes_it_from_answers_and_from_undo(bot, person):
    bot.send(event := person.text(f"/remember {SECRET}"))
    bot.model.will(f"你說過{SECRET}")
    bot.say(person, "我說過什麼")
    deleted = bot.tap(person, bot.say(person, "/memory"), "刪除")
    unsend(bot, person, event)
    assert gone(bot)
    assert bot.texts("change.erased") in bot.tap(person, deleted, "復原").text
    assert SECRET not in next_prompts(bot, person)


def test_a_groups_rows_outlive_their_authors_forget_without_their_name(bot, family):
    mother, son, _ = family
    bot.model.will(adding("醬油"), wish(show=["購物清單"]))
    bot.say(mother, "@小幫手 加醬油", to="notes")
    forget(bot, bot.person(mother.user))
    assert bot.say(son, "@小幫手 清單", to="notes").text == "📝 購物清單\n1. 醬油"
    rows = bot.sandbox.store.database.run(
        "SELECT body, tags FROM documents WHERE rank LIKE '%Item%'"
    )
    assert mother.user not in str(rows)


def test_a_reported_answer_stays_for_the_operator_when_another_message_is_unsent(bot, person):
    bot.model.will("好", "玉山三千公尺")
    bot.send(typo := person.text("打錯"))
    bot.tap(person, bot.say(person, "玉山多高"), bot.texts("button.report"))
    unsend(bot, person, typo)
    (reported,) = bot.documents.tagged(TurnRecord, "flagged").values()
    assert "三千公尺" in str(reported.sends)


def test_an_undelivered_answer_is_named_as_dropped_and_not_offered(staged):
    bot = staged(to="chat", FANLINE_PUSH="never")
    person = bot.person()
    bot.model.will("好", bot.after(60, f"你說{SECRET}"))
    bot.send(event := person.text(SECRET))
    waiting = bot.say(person, "我說什麼")
    unsend(bot, person, event)
    told = bot.say(person, "/status")
    assert ("作廢了" in told.text, bot.texts("button.see_parked") in told.labels) == (True, False)
    assert "作廢了" not in bot.say(person, "/status").text
    late = bot.tap(person, waiting, bot.texts("button.see_result"))
    assert late.text == bot.texts("notice.dropped")
    assert gone(bot)


def test_an_edit_erases_the_old_wording_and_its_record_and_answers_the_new(bot):
    amy, _ = bot.group()
    bot.model.triage_otherwise = handing_over("notes")
    bot.model.will(adding(SECRET), adding("牛奶"))
    bot.send(event := amy.text(f"@小幫手 加{SECRET}"))
    bot.wait(5)
    edit = amy.edit(event["message"]["id"], "@小幫手 加牛奶")
    assert "1. 牛奶" in bot.send(edit).text
    assert SECRET not in bot.model.sent() + str(bot.model.triages[-1].body)
    bot.post(edit, event)
    bot.wait(1000)
    assert (items(bot, amy), gone(bot)) == ({"購物清單": ["牛奶"]}, True)
    unsend(bot, amy, event)
    assert "牛奶" not in everything_stored(bot)


def test_an_edited_reply_to_the_bot_is_answered_and_an_edit_that_drops_the_call_is_told(bot):
    amy, _ = bot.group()
    bot.model.will("晴天", "後天下雨", "大後天陰天")
    first = bot.send(called_it := amy.text("@小幫手 明天天氣"))
    bot.wait(5)
    bot.send(reply := amy.text("那後天呢", quote=first.ids[0]))
    bot.wait(5)
    edit = amy.edit(reply["message"]["id"], "那大後天呢")
    edit["message"]["quotedMessageId"] = first.ids[0]
    assert "大後天陰天" in bot.send(edit).text
    dropped = amy.edit(called_it["message"]["id"], "明天天氣")
    assert bot.send(dropped).text == bot.texts("edit.not_for_me")


@pytest.mark.parametrize("listening", [False, True])
@pytest.mark.parametrize("edit_comes_first", [False, True])
def test_a_link_that_is_edited_out_of_a_groups_message_is_gone(staged, listening, edit_comes_first):
    bot = staged(FANLINE_GROUP_MEMORY="on" if listening else "off")
    amy, _ = bot.group()
    if listening:
        bot.say(amy, "/listen on")
    event = amy.text(f"看這個 https://a.tw/{SECRET}")
    bot.wait(5)
    edit = amy.edit(event["message"]["id"], "沒事了")
    for each in (edit, event) if edit_comes_first else (event, edit):
        bot.post(each)
        bot.wait(5)
    assert gone(bot)
    bot.wait(1000)
    assert ("沒事了" in everything_stored(bot)) == listening


def test_a_reply_to_a_void_answer_still_calls_the_bot(staged):
    bot = staged(to="chat", FANLINE_GROUP_MEMORY="on")
    amy, bob = bot.group()
    bot.say(amy, "/listen on")
    line = chat(bot, amy, SECRET)
    bot.model.will(f"有人說{SECRET}", "我看不到那則了")
    caught_up = bot.say(bob, "/catchup")
    bot.post(amy.unsend(line))
    assert gone(bot)
    assert bot.texts("quote.unknown") in bot.say(bob, "誰說的", quote=caught_up.ids[0]).text


@pytest.mark.parametrize(("means", "left"), [("accept", []), ("decline", ["我吃素"])])
def test_the_question_whether_to_undo_can_be_answered_in_words(bot, person, means, left):
    bot.say(person, "/remember 我吃素")
    bot.send(mistake := person.text("/remember 我怕狗"))
    unsend(bot, person, mistake)
    assert bot.texts("undo.confirm") in bot.say(person, "/undo").text
    bot.model.will_hand_over("memory", answers_question=True)
    bot.model.will(json.dumps({"means": means}))
    bot.say(person, "……")
    assert facts(bot, person) == left


def test_a_receipt_that_anothers_unsend_has_voided_can_still_be_quoted(bot, family):
    mother, son, _ = family
    bot.send(typo := son.text(f"/remind 1h {SECRET}"))
    receipt = ledger.tell(bot, mother, "行李1800", ledger.entry("行李", 1800))
    unsend(bot, son, typo)
    bot.model.will(ledger.reading(ledger.change(amount=1600)))
    card = bot.say(mother, "這筆是1600", to="ledger", quote=receipt.ids[0])
    assert "$1,600" in card.text
    assert "行李1800" in bot.model.sent()
    assert SECRET not in bot.model.sent()


def test_what_an_unsend_did_is_told_with_a_reminder_if_that_comes_first(monday):
    bot = monday()
    bot.say(person := bot.person(), "/remind 1h 吃藥")
    bot.send(second := person.text("/remind 2h 回診"))
    unsend(bot, person, second)
    bot.wait(3600)
    assert "被收回" in Reply([bot.line.delivered[-1]]).text
    assert "被收回" not in bot.say(person, "/help").text
