"""Several short messages that make one request."""

import itertools
from dataclasses import replace

import pytest

from functions.reply import history
from infra.standins.gemini import called, failed
from shared.context import Context
from shared.conversation import fragments, sessions
from shared.conversation.parts import Fragment
from shared.outcomes import Failure
from shared.protocol.fan_in import TurnRecord
from shared.turns import Step, Turn
from tests.functions.quote.test_groups import png
from tests.support.model import handing_over

WAIT = called([("wait_for_more", {})])
PIECES = ["欸", "我想問", "下禮拜三", "台南", "會下雨嗎"]


def wait_unless(ending, seconds=0.2):
    def triage(bot):
        def decide(asked):
            complete = asked.texts[-1].endswith(ending) or "wait_for_more" not in asked.functions
            return handing_over("chat")(asked) if complete else WAIT

        bot.model.triage_otherwise = bot.after(seconds, decide)
        bot.model.otherwise = lambda asked: "+".join(asked.texts[-1].split())

    return triage


def replies(bot, person):
    bot.wait(120)
    return [each.messages[0]["text"] for each in bot.received(person).deliveries]


@pytest.mark.parametrize("gap", [0, 0.1, 2, 7.5])
@pytest.mark.parametrize("seconds", [0.2, 1.5])
def test_fragments_get_one_reply_to_them_all(bot, person, gap, seconds):
    wait_unless("嗎", seconds)(bot)
    for piece in PIECES:
        bot.post(person.text(piece))
        bot.wait(gap + 0.001)
    assert replies(bot, person) == ["+".join(PIECES)]


def test_a_lone_fragment_is_answered_after_eight_seconds(bot, person):
    bot.model.will_triage(called([("wait_for_more", {"if_nothing_follows": "怎麼了？"})]))
    started = bot.now
    assert bot.say(person, "欸").text == "怎麼了？"
    assert 8 <= bot.now - started < 9


def test_a_lone_fragment_gets_a_reply_even_if_triage_only_ever_waits(bot, person):
    bot.model.triage_otherwise = WAIT
    assert bot.texts("triage.failed") in bot.say(person, "欸").text


def test_a_complete_message_does_not_wait(bot, person):
    wait_unless("嗎")(bot)
    started = bot.now
    bot.say(person, "會下雨嗎")
    assert bot.now - started < 0.5


def test_a_message_after_the_wait_gets_its_own_reply(bot, person):
    wait_unless("嗎")(bot)
    bot.post(person.text("欸"))
    bot.wait(8.2)
    bot.post(person.text("會下雨嗎"))
    assert replies(bot, person) == ["欸", "會下雨嗎"]


def test_another_members_message_does_not_complete_a_fragment(bot):
    amy, bob = bot.group()
    wait_unless("嗎")(bot)
    bot.post(amy.text("@小幫手 欸"))
    bot.wait(1)
    bot.post(bob.text("@小幫手 會下雨嗎"))
    assert replies(bot, amy) == ["會下雨嗎", "欸"]


def test_a_command_leaves_the_fragment_to_be_answered(bot, person):
    wait_unless("嗎")(bot)
    bot.post(person.text("欸"))
    bot.wait(1)
    bot.post(person.text("/status"))
    assert replies(bot, person)[1:] == ["欸"]


def test_an_endless_run_of_fragments_is_answered_every_ten(bot, person):
    wait_unless("never")(bot)
    for number in range(12):
        bot.post(person.text(str(number)))
        bot.wait(1)
    assert replies(bot, person) == ["+".join(map(str, range(10))), "10+11"]


def test_if_triage_fails_on_the_last_piece_all_of_them_are_still_answered(bot, person):
    wait_unless("嗎")(bot)
    bot.post(person.text("我想問"))
    bot.wait(1)
    bot.model.will_triage(failed(500))
    bot.post(person.text("最高的山"))
    assert replies(bot, person) == ["我想問+最高的山"]


def test_an_unsent_fragment_is_left_out(bot, person):
    wait_unless("嗎")(bot)
    bot.post(first := person.text("祕密"))
    bot.wait(1)
    bot.post(person.unsend(first["message"]["id"]))
    bot.wait(1)
    bot.post(person.text("會下雨嗎"))
    assert replies(bot, person)[-1] == "會下雨嗎"
    assert not any("祕密" in str(call.body) for call in bot.model.calls)


@pytest.mark.parametrize("kind", ["photo", "link", "file"])
@pytest.mark.parametrize("gap", [0.001, 3])
def test_what_follows_an_introduction_answers_it(bot, person, web, kind, gap):
    wait_unless("never")(bot)
    bot.post(person.text("這個翻成日文"))
    bot.wait(gap)
    sent = {
        "photo": lambda: person.photo(png()),
        "link": lambda: person.text(web.page("甲")),
        "file": lambda: person.file("會議改到週五。".encode(), "a.txt"),
    }
    bot.post(sent[kind]())
    assert len(replies(bot, person)) == len(bot.model.calls) == 1
    assert "這個翻成日文" in bot.model.sent()


def test_words_sent_well_before_a_photo_reach_the_model(bot, person):
    bot.model.will_triage("好，傳過來吧")
    bot.say(person, "等等傳一張收據，三個人各付多少")
    bot.model.otherwise = "每人 100 元"
    for pause, expected in ((60, True), (60, True), (600, False)):
        bot.wait(pause)
        bot.send(person.photo(png()))
        assert ("三個人各付多少" in bot.model.sent()) == expected


def on_offer(bot, person):
    """A fragment that waits, and the turn of a message that could complete it."""
    wait_unless("嗎")(bot)
    bot.post(person.text("欸"))
    bot.wait(1)
    return Turn("later", person.chat, person.user, bot.now, bot.now)


def test_a_step_that_runs_twice_at_once_takes_a_fragment_in_both_runs_or_neither(bot, person):
    turn, step = on_offer(bot, person), Step("1", "chat")
    first = Context(bot.stack.services, turn, step, bot.now + 30)
    second = Context(bot.stack.services, turn, step, bot.now + 30, rerun=True)
    assert first.marks.session.fragments
    assert second.fragments() == first.fragments() == []
    assert replies(bot, person) == ["欸"]


def test_a_second_run_keeps_the_fragment_that_the_first_took(bot, person):
    turn, step = on_offer(bot, person), Step("1", "chat")
    first = Context(bot.stack.services, turn, step, bot.now + 30)
    second = Context(bot.stack.services, turn, step, bot.now + 30, rerun=True)
    assert first.fragments() == second.fragments() == ["欸"]


def test_a_fragment_whose_turn_has_failed_is_no_longer_on_offer(bot, person):
    turn = on_offer(bot, person)
    [waiting] = sessions.read(bot.stack.services, person.chat).fragments
    failed_turn = TurnRecord(replace(turn, id=waiting.turn, at=waiting.at), (Step("1", "chat"),))
    history.answered(bot.stack.services, failed_turn, {"1": Failure("")}, True)
    [settled] = sessions.read(bot.stack.services, person.chat).fragments
    assert settled.answered_by == waiting.turn


def joined(now, *turns):
    """A session in which each turn but the last is a fragment that the next has taken over."""
    pairs = itertools.pairwise(turns)
    taken = (Fragment(own, "U", now, (own,), own, now + 8, later) for own, later in pairs)
    return sessions.Session(idle_at=now, fragments=tuple(taken))


def test_unsending_a_middle_fragment_leaves_the_others_joined():
    session = joined(1, "a", "b", "c", "d").without_message("b")
    assert [each.text for each in fragments.taken_by(session, "d")] == ["a", "c"]


def test_a_taken_fragment_is_kept_although_no_conversation_has_begun(bot, person):
    services = bot.stack.services
    bot.documents.update(sessions.Session, person.chat, lambda _: joined(bot.now, "a", "b"))
    bot.wait(20)
    fragments.taken_for_a_retry(services, Turn("b", person.chat, person.user, bot.now, bot.now))
    assert fragments.taken_over(sessions.read(services, person.chat), "a") == "b"
