"""Unsend and /forget."""

import threading
import time
import uuid

import pytest

from infra.standins import offline_model
from infra.standins.events import Person, turn_id
from shared.storage.facts import Facts
from shared.storage.lasting import Lasting
from shared.storage.sessions import Session
from tests.support.bot import eventually
from tests.support.stored import everything_stored


def secret():
    return f"祕密{uuid.uuid4().hex[:8]}"


def unsend(bot, person, event):
    id = event["message"]["id"]
    bot.post(person.unsend(id))
    eventually(lambda: (s := bot.documents.get(Session, person.chat)) and id in s.unsent)


def test_unsend_removes_a_message_and_its_answer_and_nothing_else(bot):
    person, word = bot.person(), secret()
    bot.say(person, "留著的話")
    bot.send(event := person.text(word))
    unsend(bot, person, event)
    eventually(lambda: word not in everything_stored(bot))
    bot.say(person, "剛剛說到哪")
    assert word not in bot.model.sent()
    assert "留著的話" in bot.model.sent()


def test_a_duplicate_of_an_unsent_message_is_not_answered_again(bot):
    person, word = bot.person(), secret()
    bot.send(event := person.text(word))
    unsend(bot, person, event)
    eventually(lambda: word not in everything_stored(bot))
    bot.post(event)
    bot.say(person, "/status")
    assert len(bot.received(person).deliveries) == 2
    assert len(bot.model.calls) == 1


def test_unsend_removes_a_links_page_and_the_answers_drawn_from_it(bot, web):
    person, word = bot.person(), secret()
    bot.send(link := person.text(web.page("文章", f"{word}。")))
    bot.model.will(f"裡面寫著{word}")
    bot.say(person, "裡面寫什麼")
    unsend(bot, person, link)
    bot.say(person, "再說一次")
    assert word not in bot.model.sent()


def test_an_unsend_that_overtakes_its_message(bot):
    person, word = bot.person(), secret()
    dictated, said = person.text(f"/remember {word}"), person.text(word)
    for event in (dictated, said):
        unsend(bot, person, event)
        bot.send(event)
    bot.say(person, "剛剛說到哪")
    assert word not in bot.model.sent()


def test_a_turn_unsent_while_open_is_answered_and_emptied_by_the_later_sweep(bot):
    person, word, release = bot.person(), secret(), threading.Event()
    bot.model.will(lambda _: release.wait(50) and word)
    bot.post(event := person.text(word))
    eventually(lambda: bot.model.calls)
    unsend(bot, person, event)
    release.set()
    assert bot.answer_to(event).text == word

    queue = bot.stack.queue.database
    query = "SELECT id FROM messages WHERE instr(data, 'sweep') AND instr(data, ?)"
    ((timer,),) = eventually(lambda: queue.run(query, person.user))
    queue.run("UPDATE messages SET due_at = 0 WHERE id = ?", timer)
    eventually(lambda: word not in everything_stored(bot))
    assert bot.sandbox.record(turn_id(event)).erased


def test_forget_deletes_everything_about_the_user_and_nobody_elses(bot, web):
    person, mine, theirs = bot.person(), secret(), secret()
    friend, _ = bot.group()
    member = Person(bot.line, person.user, friend.group)
    link = f"{web.url}/{mine[2:]}"
    bot.post(member.text(link))
    for text in (mine, f"/remember {mine}", f"/save {link}", f"把{mine}加到購物清單"):
        bot.say(person, text)
    bot.say(friend, f"@小幫手 {theirs}")
    bot.say(member, f"@小幫手 {mine}")
    bot.say(friend, f"@小幫手 把{theirs}加到購物清單")

    question = bot.say(person, "/forget")
    assert question.labels[0] == bot.texts("button.forget")
    bot.tap(person, question, bot.texts("button.cancel"))
    assert mine in everything_stored(bot)
    assert bot.tap(person, question, bot.texts("button.forget")).text == bot.texts("forget.done")

    assert mine[2:] not in everything_stored(bot)
    assert theirs in bot.say(friend, "@小幫手 清單上有什麼").text
    assert bot.say(person, "/list").text == bot.texts("bookmarks.none")


def test_only_the_member_who_asked_can_confirm(bot):
    amy, bob = bot.group()
    for member in (amy, bob):
        bot.say(bot.person(member.user), "/remember 我吃素")
    question, label = bot.say(amy, "/forget"), bot.texts("button.forget")
    for other in (bob, Person(bot.line, "", amy.group)):
        assert bot.tap(other, question, label).text == bot.texts("notice.button_not_yours")
    bot.tap(amy, question, label)
    facts = [Facts(bot.documents, member.user).profile().facts for member in (amy, bob)]
    assert list(map(len, facts)) == [0, 1]


def test_forget_keeps_the_choice_not_to_be_learned_from(bot):
    person = bot.person()
    bot.say(person, "/memory off")
    bot.tap(person, bot.say(person, "/forget"), bot.texts("button.forget"))
    assert bot.texts("memory.is_off") in bot.say(person, "/memory").text


def test_unsend_blanks_only_the_later_answers_that_repeat_it(bot):
    person = bot.person()
    bot.model.will("好", "你說的是 8842", "玉山")
    bot.send(event := person.text("門鎖密碼是8842"))
    bot.say(person, "我剛剛說什麼")
    bot.say(person, "最高的山")
    unsend(bot, person, event)
    bot.say(person, "再說一次")
    assert ("8842" in bot.model.sent(), "玉山" in bot.model.sent()) == (False, True)


def test_forget_reaches_a_group_conversation_that_has_ended(bot_with):
    bot, word = bot_with(FANLINE_SESSION_MINUTES="0.03"), secret()
    member, _ = bot.group()
    person = bot.person(member.user)
    bot.say(member, f"@小幫手 {word}")
    eventually(lambda: bot.documents.get(Session, member.chat).idle_at < time.time())
    bot.tap(person, bot.say(person, "/forget"), bot.texts("button.forget"))
    assert word not in everything_stored(bot)


@pytest.mark.parametrize("request_", ["/save {}", "把牛奶加到購物清單"])
def test_a_step_that_forget_overtook_stores_nothing(bot_with, web, request_):
    bot, release = bot_with(), threading.Event()
    person = bot.person()
    question = bot.say(person, "/forget")
    bot.model.will(lambda asked: release.wait(50) and offline_model.respond(asked))
    bot.post(event := person.text(request_.format(web.page("甲"))))
    eventually(lambda: bot.model.calls)
    bot.tap(person, question, bot.texts("button.forget"))
    release.set()
    bot.answer_to(event)
    lasting = Lasting(bot.documents, bot.sandbox.record(turn_id(event)).turn)
    assert (lasting.bookmarks.page()[0], lasting.lists.read().lists) == ([], {})


def test_forgetting_a_tap_leaves_the_message_that_it_was_under(bot, web):
    amy, bob = bot.group()
    link = amy.text(f"@小幫手 {web.page('芒果')}")
    bot.tap(bob, bot.send(link), bot.texts("length.short"))
    bot.tap(bob, bot.say(bob, "/forget"), bot.texts("button.forget"))
    assert "芒果" in bot.say(amy, "@小幫手 摘要", quote=link["message"]["id"]).text
