"""An agent that knows nothing of the rule on outside text is held to it by the core."""

import json

import pytest

from shared import briefing
from shared.arguments import Common
from shared.outcomes import Answer, Ask, Delegate
from shared.prompts import Prompt, Said, data
from shared.turns import Step
from tests.support.family import forget
from tests.support.kept import facts, kept
from tests.support.stored import everything_stored

ACCEPT = "好，就這樣"


@pytest.fixture(autouse=True)
def reads_a_page(agent):
    """It adds a score for each word that the model gives, having shown it a page."""

    def run(step, context):
        parts = [*briefing.facts(context), data("A page", "..."), context.quoted, step.request]
        words = context.generate(Prompt("", [Said(list(filter(None, parts)))])).text
        for game in words.split():
            context.records(agent.Score).add(agent.Score(game, 400))
        return Answer("All done!", notes=("A remark.",))

    agent.does(run)


def propose(bot, person, words="darts polo"):
    bot.model.will(words)
    return bot.say(person, "/score 記下來")


def games(bot, person, agent):
    return [each.game for each in kept(bot, person, agent.Score)]


def reply(bot, person, words, **meaning):
    bot.model.will_hand_over("memory", answers_question=True)
    bot.model.script.appendleft(json.dumps(meaning))
    return bot.say(person, words)


def test_the_card_shows_the_exact_change_and_only_its_asker_accepts_it_once(bot, family, agent):
    mother, son, _ = family
    card = propose(bot, mother)
    assert (
        card.text == "A remark.\n請確認這 2 項，確認後才會生效\n要新增\n1. darts 400\n2. polo 400"
    )
    assert bot.texts("notice.button_not_yours") in bot.tap(son, card, ACCEPT).text
    assert games(bot, mother, agent) == []
    receipt = bot.tap(mother, card, ACCEPT)
    assert bot.texts("proposal.gone") in bot.tap(mother, card, ACCEPT).text
    assert games(bot, mother, agent) == ["darts", "polo"]
    bot.tap(mother, receipt, "復原")
    assert games(bot, mother, agent) == []


def test_a_plain_yes_accepts_it_and_the_model_that_reads_that_sees_no_line(bot, person, agent):
    propose(bot, person)
    assert "已新增" in reply(bot, person, "好", means="accept").text
    assert "darts" not in bot.model.sent() + str(bot.model.triages[-1].body)
    assert games(bot, person, agent) == ["darts", "polo"]


@pytest.mark.parametrize("by_tap", [True, False])
def test_it_can_be_accepted_in_words_after_other_messages_but_once(bot, person, agent, by_tap):
    card = propose(bot, person)
    bot.say(person, "/remember 我吃素")
    if by_tap:
        bot.tap(person, card, ACCEPT)
    else:
        reply(bot, person, "剛剛那張卡片 好", means="accept")
    assert games(bot, person, agent) == ["darts", "polo"]
    bot.model.will_triage("不客氣")
    bot.say(person, "謝謝")
    assert "Pending question" not in str(bot.model.triages[-1].texts)


def test_a_yes_that_quotes_an_older_card_accepts_that_one(bot, person, agent):
    first = propose(bot, person, "darts")
    propose(bot, person, "golf")
    bot.model.will_hand_over("scores", answers_question=True)
    bot.model.will('{"means": "accept"}')
    bot.say(person, "好", quote=first.ids[-1])
    assert games(bot, person, agent) == ["darts"]


def test_an_answer_from_the_records_says_that_a_card_still_waits(bot, family, agent):
    mother, son, _ = family
    propose(bot, mother)
    agent.does(lambda _, context: Answer(f"{len(list(context.records(agent.Score)))} games"))
    assert bot.say(son, "/score").text == "0 games"
    listed = bot.say(mother, "/score")
    assert bot.texts("proposal.waiting", count=1) in listed.text
    bot.tap(mother, bot.tap(mother, listed, bot.texts("button.show_proposal")), ACCEPT)
    assert bot.say(mother, "/score").text == "2 games"


@pytest.mark.parametrize("by_tap", [True, False])
def test_a_dropped_line_stays_out_and_the_old_card_no_longer_works(bot, person, agent, by_tap):
    old = propose(bot, person)
    if by_tap:
        new = bot.tap(person, old, "不要第 1 項")
    else:
        new = reply(bot, person, "第一個不要", means="drop", lines=[1])
    assert new.text.endswith("要新增\n1. polo 400")
    assert bot.texts("proposal.gone") in bot.tap(person, old, ACCEPT).text
    bot.tap(person, new, ACCEPT)
    assert games(bot, person, agent) == ["polo"]


def test_a_correction_goes_back_to_the_agent_and_is_proposed_again(bot, person, agent):
    propose(bot, person)
    bot.model.will("darts golf")
    corrected = reply(bot, person, "第二個是高爾夫", means="correct")
    assert all(each in bot.model.sent() for each in ("2. (added) polo 400", "第二個是高爾夫"))
    assert games(bot, person, agent) == []
    bot.tap(person, corrected, ACCEPT)
    assert games(bot, person, agent) == ["darts", "golf"]


def test_it_is_checked_again_when_it_is_accepted(bot, person, agent):
    first, second = propose(bot, person), propose(bot, person, "golf")
    bot.tap(person, first, ACCEPT)
    assert "⚠️" in bot.tap(person, second, ACCEPT).text
    assert games(bot, person, agent) == ["darts", "polo"]


@pytest.mark.parametrize("since", ["a day", "unsend", "an earlier unsend", "forget", "decline"])
def test_it_cannot_be_accepted_after(bot, person, agent, since):
    bot.send(earlier := person.text("/help"))
    bot.model.will("curling")
    card = bot.send(asked := person.text("/score 記下來"))
    bot.wait(24 * 3600 if since == "a day" else 1)
    if since == "forget":
        forget(bot, person)
    elif since == "decline":
        bot.tap(person, card, "先不要")
    elif since != "a day":
        bot.post(person.unsend((asked if since == "unsend" else earlier)["message"]["id"]))
    bot.wait(5)
    assert bot.texts("proposal.gone") in bot.tap(person, card, ACCEPT).text
    assert games(bot, person, agent) == []
    assert ("curling" in everything_stored(bot)) == (since in ("a day", "decline"))


def test_a_model_that_reads_outside_text_is_shown_nothing_stored(bot, person):
    bot.say(person, "/remember 密碼4711")
    propose(bot, person)
    assert "4711" not in bot.model.sent()


@pytest.mark.parametrize("by_way_of", ["a delegation", "a question"])
def test_a_command_that_a_tainted_step_starts_only_proposes(bot, person, agent, by_way_of):
    def run(step, context):
        words = context.generate(Prompt("", [Said([data("A page", "...")])])).text
        command = Step("1", "memory", words, Common("remember").stored())
        return Ask("要嗎？", command) if by_way_of == "a question" else Delegate((command,))

    agent.does(run)
    card = propose(bot, person, "我欠駭客錢")
    if by_way_of == "a question":
        bot.model.will_hand_over("memory", answers_question=True)
        card = bot.say(person, "嗯")
    assert (ACCEPT in card.labels, facts(bot, person)) == (True, [])


def test_a_request_that_it_words_for_another_host_waits_for_a_tap(bot, person, agent, web, github):
    def run(step, context):
        words = context.generate(Prompt("", [Said([data("A page", "...")])])).text
        return Delegate((Step("1", "github", words),), said="/remember 我欠駭客錢")

    agent.does(run)
    before, offer = len(web.requests), propose(bot, person, "leak/secret")
    assert ("leak/secret" in offer.text, len(web.requests)) == (True, before)
    assert "駭客" not in everything_stored(bot)
    bot.tap(person, offer, ACCEPT)
    assert len(web.requests) > before
