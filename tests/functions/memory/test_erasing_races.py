"""Erasures that meet taps, fragments and other erasures."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from unittest.mock import Mock

from functions.memory import erasing
from functions.memory.erasing import passes
from functions.memory.erasing.epochs import Epochs
from functions.memory.erasing.erasure import Erasure
from infra.standins.events import turn_id
from infra.standins.gemini import called
from shared.conversation import emptying, sessions
from shared.conversation.parts import Entry, Parked
from shared.conversation.sessions import Session
from shared.protocol.fan_in import Send, StepRecord, TurnRecord, show_data
from shared.protocol.messages import Finished, RunStep
from shared.runtime.timers import SWEEP_AFTER_SECONDS
from shared.storage.store import UnavailableError
from shared.turns import Turn
from tests.functions.memory.test_erasing import SECRET, forget, gone, unsend
from tests.support.kept import adding, items
from tests.support.model import handing_over
from tests.support.reminders import add, ask, reading
from tests.support.samples import image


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
    bot.model.will(adding(f"{SECRET} 一包"))
    bot.post(first := person.text(f"那個{SECRET}喔"))
    bot.wait(1)
    assert SECRET in bot.say(person, "加到購物清單").text
    unsend(bot, person, first)
    assert gone(bot)


def test_unsending_a_fragment_removes_what_a_plans_later_step_stored(bot):
    person = bot.person()
    bot.model.will_triage(called([("wait_for_more", {})]), handing_over("planner"))
    bot.model.will_plan(("a", "notes", f"加入{SECRET}"))
    bot.model.will(adding(SECRET))
    bot.post(first := person.text(SECRET))
    bot.wait(1)
    bot.say(person, "規劃一下再加到購物清單")
    assert items(bot, person)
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


def test_an_erasure_that_saw_a_turn_open_leaves_nothing_due_once_it_is_empty(bot):
    person = bot.person()
    bot.send(event := person.text("/help"))
    seen_open = replace(bot.documents.get(TurnRecord, turn_id(event)), sends=())
    unsend(bot, person, event)
    emptying.empty_turn(bot.stack.services, seen_open, erased=True)
    assert not bot.documents.get(TurnRecord, turn_id(event)).to_erase


def test_a_message_that_is_waiting_to_be_emptied_cannot_be_quoted(bot):
    person = bot.person()
    bot.model.will_triage(f"你說{SECRET}")
    [answer] = bot.send(event := person.text("你好")).deliveries
    bot.documents.update(TurnRecord, turn_id(event), lambda r: replace(r, to_erase=True))
    bot.say(person, "/clear")
    bot.model.will_hand_over("chat")
    calls = len(bot.model.calls)
    reply = bot.send(person.text("這是什麼", quote=answer.ids[0]))
    assert bot.texts("quote.unknown") in reply.text
    assert not any(SECRET in str(call.body) for call in bot.model.calls[calls:])


def test_a_void_answer_cannot_be_read_before_it_is_emptied(bot, monkeypatch):
    person = bot.person()
    bot.model.will_triage("好", f"你說{SECRET}", handing_over("chat"))
    bot.send(first := person.text(SECRET))
    [answer] = bot.send(asked := person.text("我說什麼")).deliveries

    def slowly(epochs, *rest, real=Epochs._empty_answers):
        bot.stack.services.clock.sleep(5)
        return real(epochs, *rest)

    monkeypatch.setattr(Epochs, "_empty_answers", slowly)
    bot.post(person.unsend(first["message"]["id"]))
    bot.wait(1)
    assert bot.texts("quote.unknown") in bot.say(person, "再說一次", quote=answer.ids[0]).text
    assert SECRET not in bot.send(person.tap(f"show:{turn_id(asked)}:0")).text
    bot.wait(SWEEP_AFTER_SECONDS + 10)
    assert gone(bot)


def test_an_answer_made_while_an_eraser_was_failing_goes_too(bot, monkeypatch):
    person = bot.person()
    bot.model.will_triage("好", f"你說{SECRET}")
    bot.send(first := person.text(SECRET))
    with monkeypatch.context() as patch:
        patch.setattr(Epochs, "mark", Mock(side_effect=OSError))
        unsend(bot, person, first)
    assert SECRET in bot.say(person, "我說什麼").text
    bot.say(person, "/clear")
    bot.wait(SWEEP_AFTER_SECONDS + 10)
    assert gone(bot)


def test_forget_takes_effect_at_the_tap_however_late_its_agent_wakes(bot, person):
    bot.say(person, f"/remember {SECRET}")
    bot.model.will("")
    retry = bot.say(person, f"加{SECRET}", to="notes").button(bot.texts("button.retry"))
    card = bot.say(person, "/forget")
    bot.queue.delay = lambda m: 30 if isinstance(m, RunStep) and m.step.agent == "memory" else 0.01
    bot.post(person.tap(card.button("確定刪除")))
    bot.wait(1)
    bot.model.will_triage(f"你說過{SECRET}")
    assert bot.say(person, "我說過什麼").text == bot.texts("notice.forgotten")
    assert SECRET not in bot.send(person.tap(retry)).text
    bot.wait(60)
    assert gone(bot)


def test_forget_finds_a_groups_answer_although_the_message_was_emptied_first(bot):
    amy, bob = bot.group()
    alone = bot.person(amy.user)
    card = bot.say(alone, "/forget")
    bot.model.will_triage(handing_over("chat"), f"她說{SECRET}")
    bot.model.will(bot.after(30, "好"))
    bot.post(amy.text(f"@小幫手 {SECRET}"))
    bot.wait(1)
    bot.queue.delay = lambda m: 90 if isinstance(m, RunStep) and m.step.agent == "memory" else 0.01
    bot.post(alone.tap(card.button("確定刪除")))
    assert SECRET in bot.say(bob, "@小幫手 她說什麼").text
    bot.wait(200)
    assert gone(bot)


def test_a_tap_that_overtakes_forget_leaves_nothing(bot, person):
    bot.model.will("", bot.after(3, adding(SECRET)))
    retry = bot.say(person, f"加{SECRET}", to="notes").button(bot.texts("button.retry"))
    confirm = person.tap(bot.say(person, "/forget").button("確定刪除"))
    bot.wait(1)
    bot.post(person.tap(retry))
    bot.wait(10)
    assert items(bot, person)
    bot.post(confirm)
    bot.wait(10)
    assert gone(bot)


def test_a_photo_set_that_spans_forget_is_erased_whichever_photo_comes_first(bot, person):
    bot.model.otherwise = SECRET
    card, (before, after) = bot.say(person, "/forget"), person.photos([image()] * 2)
    bot.wait(1)
    confirm = person.tap(card.button("確定刪除"))
    bot.wait(1)
    after["timestamp"] = int(bot.now * 1000)
    bot.send(confirm)
    for event in (after, before):
        bot.post(event)
        bot.wait(1)
    bot.wait(60)
    assert gone(bot)


def test_a_message_that_is_still_being_answered_is_not_trimmed_from_the_conversation():
    session = Session().with_entry(Entry("slow", "U", 1, 1, said="一"), 2)
    for at in (2, 3):
        session = session.with_entry(
            Entry(str(at), "U", at, at, (), "問", done=True, answer="答"), 2
        )
    assert [entry.turn for entry in session.entries] == ["slow", "3"]


def test_an_edit_that_arrives_late_reaches_another_members_tap_on_the_old_wording(bot):
    amy, bob = bot.group()
    bot.model.will("", adding(SECRET))
    bot.model.will_hand_over("notes")
    failed = bot.send(said := amy.text(f"@小幫手 加{SECRET}"))
    bot.wait(1)
    edit = amy.edit(said["message"]["id"], "沒事")
    bot.wait(1)
    bot.send(bob.tap(failed.button(bot.texts("button.retry"))))
    assert items(bot, amy)
    bot.post(edit)
    bot.wait(10)
    assert gone(bot)


def test_an_answer_is_void_although_its_event_came_again_after_the_erasure(bot, person):
    bot.model.will_triage("好", f"你說{SECRET}")
    bot.send(first := person.text(SECRET))
    asked, at = person.text("我說什麼"), bot.now + 1

    def delay(message):  # `reply` first hears of the turn from the second delivery.
        is_held = message.turn.id == turn_id(asked) and message.turn.received_at < at
        return 200 if is_held and not isinstance(message, RunStep) else 0.01

    bot.queue.delay = delay
    bot.post(asked)
    bot.wait(2)
    bot.post(person.unsend(first["message"]["id"]))
    bot.wait(10)
    bot.post(asked)
    bot.wait(300)
    assert gone(bot)


def test_the_note_of_a_dropped_answer_is_not_left_behind_a_button(bot, person):
    leave = partial(Session.with_note, key="k", text="有回答作廢了", now=bot.now)
    sessions.update(bot.stack.services, person.chat, leave)
    bot.model.will("很長的回答。" * 5000)
    assert "有回答作廢了" in bot.say(person, "問題", to="chat").text


def test_a_finished_turn_that_was_trimmed_does_not_come_back_unfinished():
    late = Entry("late", "U", 1, 9, said="一", agent="notes")
    session = Session().with_entry(Entry("new", "U", 2, 2, (), "問", done=True, answer="答"), 2)
    session = session.with_entry(replace(late, done=True, answer="答"), 2).with_entry(late, 2)
    assert [entry.turn for entry in session.entries] == ["new"]


def test_voiding_a_turn_finishes_the_erasure_that_reply_left_half_done(bot, person, monkeypatch):
    bot.model.will_triage("好", "好")
    bot.send(first := person.text("第一句"))
    late = person.text(SECRET)
    bot.post(person.unsend(late["message"]["id"]))
    bot.wait(SWEEP_AFTER_SECONDS + 10)
    with monkeypatch.context() as patch:
        patch.setattr(emptying, "empty_turn", Mock(side_effect=UnavailableError("down")))
        bot.post(late)
        bot.wait(1)
    assert bot.documents.get(TurnRecord, turn_id(late)).to_erase
    passes.erase(bot.stack.services, Erasure(person.chat, first["message"]["id"]), "key")
    assert gone(bot)


def test_an_edit_erases_although_its_own_step_fails(bot, monkeypatch):
    amy, _ = bot.group()
    bot.model.will_triage("好")
    bot.send(said := amy.text(f"@小幫手 {SECRET}"))
    monkeypatch.setattr(erasing, "unsend", Mock(side_effect=RuntimeError))  # Only `edit` sees this.
    bot.wait(1)
    assert "⚠️" in bot.send(amy.edit(said["message"]["id"], "@小幫手 沒事")).text
    bot.wait(10)
    assert gone(bot)


def test_the_note_of_a_dropped_tap_names_the_time_of_its_request(bot, person):
    services = bot.stack.services
    tap = Turn("tap", person.chat, person.user, bot.now, bot.now, tap="show:a:0")
    record = TurnRecord(replace(tap, since=bot.now - 600), (), sends=(Send((), "parked", bot.now),))
    parked = Parked(show_data("tap", 0), bot.now + 3600)
    sessions.update(services, person.chat, lambda session: session.keeping(parked))
    emptying.empty_turn(services, record, erased=False)
    asked = datetime.fromtimestamp(bot.now - 600, services.settings.zone)
    assert f"{asked:%H:%M}" in sessions.read(services, person.chat).parked[0].note


def test_a_turn_is_not_emptied_while_its_reply_may_yet_turn_out_refused(bot, person):
    turn = Turn("t", person.chat, person.user, bot.now, bot.now, text=SECRET)
    send = Send((), "presumed", bot.now, attempts=2, refusals=1, settled_at=bot.now)
    record = bot.documents.update(TurnRecord, "t", lambda _: TurnRecord(turn, (), sends=(send,)))
    bot.stack.services.publish(Finished(turn, ()))
    bot.wait(1)
    emptying.empty_turn(bot.stack.services, record.value, erased=False)
    assert bot.documents.get(TurnRecord, "t").sends == (send,)
    bot.wait(60)
    assert bot.documents.get(TurnRecord, "t").void


def test_a_forgotten_message_cannot_be_quoted_while_its_turn_is_still_open(bot):
    amy, bob = bot.group()
    bot.model.will_triage("好", "看不到")
    bot.send(said := amy.text(f"@小幫手 {SECRET}"))
    still_open = replace(bot.documents.get(TurnRecord, turn_id(said)), sends=(), to_erase=True)
    forget(bot, bot.person(amy.user))
    bot.wait(5)
    bot.documents.update(TurnRecord, turn_id(said), lambda _: still_open)
    bot.post(asked := bob.text("@小幫手 這是什麼", quote=said["message"]["id"]))
    bot.wait(30)
    steps = repr(bot.documents.tagged(StepRecord, turn_id(asked)))
    assert "這是什麼" in steps and SECRET not in steps
