"""An answer that outlasts the reply window."""

import pytest

from shared.conversation.sessions import Session
from tests.support.bot import Reply

SLOW_SECONDS = 55
"""Longer than the window, and within the step's deadline."""


def outlast(bot, person):
    """Ask something that the model sits on. Returns the event, and the reply at the window."""
    bot.model.will(bot.after(SLOW_SECONDS, "The answer"))
    event = person.text("@小幫手 hello")
    bot.post(event)
    return event, Reply(bot.until(lambda: bot.received(person).deliveries, "the window's reply"))


@pytest.mark.parametrize(
    ("push", "in_group", "pushed"),
    [
        ("direct", False, True),
        ("direct", True, False),
        ("never", False, False),
        ("always", True, True),
    ],
)
def test_the_rest_is_pushed_as_the_setting_allows_and_always_behind_the_button(
    staged, push, in_group, pushed
):
    bot = staged(to="chat", FANLINE_PUSH=push)
    person = bot.group()[0] if in_group else bot.person()
    event, interim = outlast(bot, person)

    whole = bot.answer_to(event)

    assert [each.via for each in whole.deliveries] == ["reply", "push"][: 1 + pushed]
    assert whole.text.count("The answer") == pushed
    assert bot.tap(person, interim, bot.texts("button.see_result")).text == "The answer"


def test_the_button_is_on_a_card_and_an_early_tap_gives_it_again(staged):
    bot = staged(to="chat", FANLINE_PUSH="direct")
    person, label = bot.person(), bot.texts("button.see_result")
    event, interim = outlast(bot, person)

    early = bot.tap(person, interim, label)
    bot.answer_to(event)

    (card,) = interim.messages
    assert card["type"] == "flex"
    assert "quickReply" not in card
    assert (early.text, early.button(label)) == (bot.texts("reply.not_yet"), interim.button(label))


def test_the_button_works_for_anyone_in_its_chat_and_nowhere_else(staged):
    bot = staged(to="chat", FANLINE_PUSH="always")
    (asker, other), label = bot.group(), bot.texts("button.see_result")
    event, interim = outlast(bot, asker)
    bot.answer_to(event)

    for outsider in (bot.person(asker.user), bot.group()[0]):
        assert bot.texts("notice.button_expired") in bot.tap(outsider, interim, label).text
    assert bot.tap(other, interim, label).text == "The answer"


def test_a_parked_answer_rides_on_the_next_reply_unless_it_was_fetched(staged):
    bot = staged(to="chat", FANLINE_PUSH="direct")
    forgetful, eager = bot.group()[0], bot.group()[0]
    asked = [outlast(bot, person) for person in (forgetful, eager)]
    for event, _ in asked:
        bot.answer_to(event)
    bot.tap(eager, asked[1][1], bot.texts("button.see_result"))
    bot.until(lambda: not bot.documents.get(Session, eager.chat).parked)

    label = bot.texts("button.see_parked")
    assert label not in bot.say(eager, "/status").labels
    assert bot.tap(forgetful, bot.say(forgetful, "/status"), label).text == "The answer"
