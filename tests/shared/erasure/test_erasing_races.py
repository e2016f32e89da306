"""Erasures that meet taps, fragments and other erasures."""

from dataclasses import replace
from unittest.mock import Mock

from shared.storage.lists import Lists

from functions.memory.erasing import SWEEP_AFTER_SECONDS
from functions.reply import taps
from infra.standins.events import turn_id
from infra.standins.gemini import called
from shared.conversation.sessions import Entry, Session
from shared.erasure import passes, records
from shared.protocol.fan_in import TurnRecord
from tests.shared.erasure.test_erasing import SECRET, adding, forget, gone, unsend
from tests.support.model import handing_over
from tests.support.reminders import add, ask, reading


def test_forget_reaches_another_members_tap_on_the_users_answer(bot):
    amy, bob = bot.group()
    bot.model.will_triage(SECRET)
    bot.send(event := amy.text("@小幫手 你好"))
    assert bot.send(bob.tap(f"show:{turn_id(event)}:0")).text == SECRET
    forget(bot, bot.person(amy.user))
    assert gone(bot)


def test_a_turn_emptied_for_another_message_can_still_be_unsent(bot):
    person = bot.person()
    bot.model.will_triage("一", "二", f"你說{SECRET}")
    bot.send(first := person.text("第一句"))
    bot.send(second := person.text(SECRET))
    unsend(bot, person, first)
    bot.say(person, "我說什麼")
    bot.say(person, "/clear")
    unsend(bot, person, second)
    assert gone(bot)


def test_the_sweep_finds_an_answer_that_was_stored_during_the_pass(bot):
    person = bot.person()
    bot.model.will_triage("好", f"你說{SECRET}")
    bot.send(first := person.text(SECRET))
    bot.send(second := person.text("我說什麼"))
    landing_late = bot.documents.get(TurnRecord, turn_id(second))
    unsend(bot, person, first)
    bot.documents.update(TurnRecord, turn_id(second), lambda _: landing_late)
    bot.wait(SWEEP_AFTER_SECONDS + 10)
    assert gone(bot)


def test_unsending_a_fragment_removes_what_its_request_stored(bot):
    person = bot.person()
    bot.model.will_triage(called([("wait_for_more", {})]), handing_over("notes"))
    bot.model.will(adding(SECRET), "好")
    bot.post(first := person.text(SECRET))
    bot.wait(1)
    assert SECRET in bot.say(person, "加到購物清單").text
    unsend(bot, person, first)
    assert gone(bot)


def test_unsending_a_fragment_removes_what_a_plans_later_step_stored(bot):
    person = bot.person()
    bot.model.will_triage(called([("wait_for_more", {})]), handing_over("planner"))
    bot.model.will_plan(("a", "notes", f"加入{SECRET}"))
    bot.model.will(adding(SECRET), "好")
    bot.post(first := person.text(SECRET))
    bot.wait(1)
    bot.say(person, "規劃一下再加到購物清單")
    assert Lists(bot.documents, person.chat).read().lists["購物清單"]
    unsend(bot, person, first)
    assert gone(bot)


def test_unsending_a_request_removes_what_it_stored_after_a_question(bot):
    person = bot.person()
    bot.model.will(reading(add(SECRET, date="2027-01-05")))
    bot.model.will_hand_over("reminders")
    first = person.text(f"提醒我{SECRET}")
    assert "幾點" in bot.send(first).text
    bot.wait(5)
    assert SECRET in ask(bot, person, "三點", add(SECRET, date="2027-01-05", times=["15:00"])).text
    unsend(bot, person, first)
    assert gone(bot)


def test_unsending_a_fragment_removes_what_a_questions_button_stored(bot):
    person = bot.person()
    bot.model.will_triage(called([("wait_for_more", {})]), handing_over("reminders"))
    bot.model.will(reading(add(SECRET, date="2027-01-05")))
    bot.post(first := person.text(SECRET))
    bot.wait(1)
    question = bot.say(person, "提醒我")
    picked = person.pick(question.button(question.labels[0]), "2027-01-05T08:30")
    assert SECRET in bot.send(picked).text
    unsend(bot, person, first)
    assert gone(bot)


def test_an_erasure_that_saw_a_turn_open_leaves_nothing_due_once_it_is_empty(bot):
    person = bot.person()
    bot.send(event := person.text("/help"))
    seen_open = replace(bot.documents.get(TurnRecord, turn_id(event)), sends=())
    unsend(bot, person, event)
    records.erase_turn(bot.documents, seen_open)
    assert not bot.documents.get(TurnRecord, turn_id(event)).to_erase


def test_a_message_that_is_waiting_to_be_emptied_cannot_be_quoted(bot):
    person = bot.person()
    bot.model.will_triage(f"你說{SECRET}")
    [answer] = bot.send(event := person.text("你好")).deliveries
    bot.documents.update(TurnRecord, turn_id(event), lambda r: replace(r, to_erase=True))
    bot.say(person, "/clear")
    bot.model.will_triage("好")
    calls = len(bot.model.calls)
    reply = bot.send(person.text("這是什麼", quote=answer.ids[0]))
    assert bot.texts("quote.unknown") in reply.text
    assert not any(SECRET in str(call.body) for call in bot.model.calls[calls:])


def test_an_answer_begun_while_its_source_is_being_erased_goes_too(bot, monkeypatch):
    person = bot.person()
    bot.model.will_triage("好", f"你說{SECRET}", f"剛才是{SECRET}")
    bot.send(first := person.text(SECRET))
    [answer] = bot.send(person.text("我說什麼")).deliveries
    erase_answers, pauses = records.erase_answers, [5]

    def slowly(documents, services, *rest):
        services.clock.sleep(pauses.pop() if pauses else 0)
        return erase_answers(documents, services, *rest)

    monkeypatch.setattr(records, "erase_answers", slowly)
    bot.post(person.unsend(first["message"]["id"]))
    bot.wait(1)
    assert SECRET in bot.send(person.text("再說一次", quote=answer.ids[0])).text
    bot.wait(SWEEP_AFTER_SECONDS + 10)
    assert gone(bot)


def test_an_answer_made_while_an_eraser_was_failing_goes_too(bot, monkeypatch):
    person = bot.person()
    bot.model.will_triage("好", f"你說{SECRET}")
    bot.send(first := person.text(SECRET))
    with monkeypatch.context() as patch:
        patch.setattr(passes, "_mark", Mock(side_effect=OSError))
        unsend(bot, person, first)
    assert SECRET in bot.say(person, "我說什麼").text
    bot.say(person, "/clear")
    bot.wait(SWEEP_AFTER_SECONDS + 10)
    assert gone(bot)


def test_a_button_that_is_erased_as_it_is_tapped_has_expired_and_was_not_used(bot, monkeypatch):
    person, claim = bot.person(), taps._claim_button
    confirm = bot.say(person, "/forget").button(bot.texts("button.forget"))

    def too_late(services, turn, origin, key):
        records.erase_turn(bot.documents, origin)
        return claim(services, turn, origin, key)

    monkeypatch.setattr(taps, "_claim_button", too_late)
    assert bot.send(person.tap(confirm)).text == bot.texts("notice.button_expired")


def test_a_button_stops_working_as_soon_as_forget_has_left_its_mark(bot):
    person = bot.person()
    bot.model.will("")
    retry = bot.say(person, f"加{SECRET}", to="notes").button(bot.texts("button.retry"))
    bot.documents.update(Session, person.chat, lambda session: session.forgotten(bot.now))
    assert bot.send(person.tap(retry)).text == bot.texts("notice.button_expired")


def test_a_message_that_is_still_being_answered_is_not_trimmed_from_the_conversation():
    session = Session().with_entry(Entry("slow", "U", 1, 1, said="一"), 2)
    for at in (2, 3):
        session = session.with_entry(
            Entry(str(at), "U", at, at, (), "問", done=True, answer="答"), 2
        )
    assert [entry.turn for entry in session.entries] == ["slow", "3"]
