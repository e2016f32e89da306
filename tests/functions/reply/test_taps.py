"""Buttons that work once, quotes of one bubble, and changes that keep their order."""

from dataclasses import replace

import pytest

from functions import github, notes
from functions.notes.kinds import Item
from shared import confirmation
from shared.outcomes import Answer
from shared.turns import Step
from tests.support.kept import add, facts, kept, removing, wish
from tests.support.library import documents
from tests.support.model import handing_over


def amounts(bot, person):
    return {item.name: item.quantity for item in kept(bot, person, Item)}


def list_model(asked):
    """Reads "+蛋" as add one, and "-蛋" as remove."""
    sign, item = asked.texts[-1][0], asked.texts[-1][1:]
    return wish(add(item, quantity=1)) if sign == "+" else removing(item)(asked)


def test_a_retry_tapped_twice_changes_the_list_once(bot):
    person = bot.person()
    bot.model.will("")
    failure = bot.say(person, "+蛋", to="notes")
    bot.model.otherwise = list_model
    taps = [person.tap(failure.button(bot.texts("button.retry"))) for _ in range(2)]
    bot.post(*taps, taps[0])
    assert [bot.answer_to(each).text[:1] for each in taps] == [
        "📝",
        bot.texts("notice.button_used")[:1],
    ]
    assert amounts(bot, person) == {"蛋": 1}


def test_a_button_that_changes_nothing_works_again(bot):
    person = bot.person()
    first = bot.say(person, "/help")
    assert all(
        "/forget" in bot.tap(person, first, bot.texts("button.commands")).text for _ in range(2)
    )


@pytest.mark.parametrize("cancel", [True, False])
def test_a_cancelled_or_old_confirmation_deletes_nothing(bot, cancel):
    person = bot.person()
    bot.say(person, "/remember 我吃素")
    question = bot.say(person, "/forget")
    if cancel:
        bot.tap(person, question, bot.texts("button.cancel"))
    bot.wait(1 if cancel else 301)
    assert bot.tap(person, question, bot.texts("button.forget")).text == bot.texts(
        "notice.card_invalid"
    )
    assert facts(bot, person)


def test_only_the_member_who_asked_can_confirm(bot):
    amy, bob = bot.group()
    for member in (amy, bob):
        bot.say(bot.person(member.user), "/remember 我吃素")
    question, label = bot.say(amy, "/forget"), bot.texts("button.forget")
    assert bot.tap(bob, question, label).text == bot.texts("notice.card_invalid")
    bot.tap(amy, question, label)
    assert [len(facts(bot, member)) for member in (amy, bob)] == [0, 1]


def test_only_the_latest_forget_card_counts(bot, person):
    bot.say(person, "/remember 我吃素")
    older, newer = (bot.say(person, "/forget") for _ in range(2))
    assert bot.tap(person, newer, "先不要").text == bot.texts("notice.nothing_deleted")
    assert bot.tap(person, older, "確定刪除").text == bot.texts("notice.card_invalid")
    bot.wait(1000)
    assert facts(bot, person)


def test_another_members_retry_of_a_failed_forget_deletes_nothing_of_theirs(bot, monkeypatch):
    amy, bob = bot.group()
    for member in (amy, bob):
        bot.say(bot.person(member.user), "/remember 我吃素")
    with monkeypatch.context() as patch:
        patch.setattr("functions.memory.erasing.passes.erase", lambda *_: 1 / 0)
        failure = bot.tap(amy, bot.say(amy, "/forget"), "確定刪除")
    assert "確定刪除" in bot.tap(bob, failure, bot.texts("button.retry")).labels
    bot.wait(1000)
    assert [len(facts(bot, member)) for member in (amy, bob)] == [0, 1]


def test_changes_to_a_list_apply_in_the_order_sent(bot):
    person = bot.person()
    bot.model.triage_otherwise = bot.after(1.5, handing_over("notes"))
    bot.model.otherwise = bot.after(1.5, list_model)
    for text in (f"{sign}菜{n}" for n in range(8) for sign in "+-"):
        bot.post(person.text(text))
        bot.wait(0.3)
    bot.wait(200)
    assert amounts(bot, person) == {}
    assert "⚠️" not in bot.received(person).text


def test_a_change_that_outlasts_its_window_still_comes_before_the_next(bot):
    person = bot.person()
    bot.model.triage_otherwise = handing_over("notes")
    bot.model.will(bot.after(90, list_model), list_model)
    bot.post(person.text("+蛋"))
    bot.wait(51)
    bot.post(person.text("-蛋"))
    bot.wait(200)
    assert amounts(bot, person) == {}


def test_a_change_that_cannot_keep_its_order_is_not_made_and_says_so(bot):
    person = bot.person()
    bot.model.triage_otherwise = handing_over("notes")
    bot.queue.delay = lambda m: (
        300 if m.TYPE == "run" and m.step.id == "1.1" and m.step.request == "+蛋" else 0.01
    )
    bot.model.otherwise = list_model
    bot.post(person.text("+蛋"))
    bot.wait(1)
    assert bot.texts("change.still_changing") in bot.say(person, "-蛋").text


def test_a_change_that_arrives_after_a_later_one_says_so(bot):
    person = bot.person()
    bot.model.triage_otherwise, bot.model.otherwise = handing_over("notes"), list_model
    late = person.text("+蛋")
    bot.wait(1)
    bot.say(person, "-蛋")
    assert bot.texts("change.out_of_order") in bot.send(late).text


def test_a_quote_means_the_bubble_that_was_quoted(bot, web):
    person = bot.person()
    bot.model.otherwise = "摘要"
    both = bot.say(person, f"{web.page('芒果', '芒果的細節。')} {web.page('荔枝', '荔枝的細節。')}")
    bot.say(person, "/save", quote=both.ids[1])
    assert [each.title for each in documents(bot, person)] == ["荔枝"]
    bot.say(person, "多說一點", quote=both.ids[1], to="chat")
    assert ["".join(bot.model.calls[-1].texts).count(f"{x}的細節") for x in ("芒果", "荔枝")] == [
        0,
        1,
    ]


def typed_instead(bot, asker, other, reply, label):
    """Tap as LINE may report it in a group, with no user id. Then type what the bot offers."""
    offer = bot.tap(replace(asker, user=""), reply, bot.texts(label)).text
    line = offer.splitlines()[-1]
    assert line.startswith("/more ")
    return bot.say(other, line).text, bot.say(asker, line).text


def test_a_proposal_tapped_with_no_user_id_can_be_typed(bot, monkeypatch):
    asker, other = bot.group()

    def run(step, context):
        context.records(Item).add(Item("購物", "蛋"))
        context.draft.ask_first = True
        return Answer()

    monkeypatch.setattr(notes, "run", run)
    proposal = bot.say(asker, "@小幫手 加蛋", to="notes")
    refused, _ = typed_instead(bot, asker, other, proposal, "button.accept")
    assert bot.texts("notice.button_not_yours") in refused
    assert len(kept(bot, asker, Item)) == 1


def test_forgetting_tapped_with_no_user_id_can_be_typed(bot):
    asker, other = bot.group()
    alone = bot.person(asker.user)
    bot.say(alone, "/remember 我吃素")
    refused, _ = typed_instead(bot, asker, other, bot.say(asker, "/forget"), "button.forget")
    assert refused == bot.texts("notice.card_invalid")
    assert not facts(bot, alone)


def test_a_confirmation_tapped_with_no_user_id_can_be_typed(bot, monkeypatch):
    def run(step, context):
        if step.request == "yes":
            return Answer("done")
        label = context.texts("button.delete")
        return Answer(cards=(confirmation.card(context, "?", label, Step("1", "github", "yes")),))

    monkeypatch.setattr(github, "run", run)
    asker, other = bot.group()
    answers = typed_instead(bot, asker, other, bot.say(asker, "@g"), "button.delete")
    assert answers == (bot.texts("notice.button_not_yours"), "done")
