"""People answer the bot's questions hours later, out of order, or for each other."""

import pytest

from infra.standins.gemini import called
from shared.conversation import sessions
from tests.support import ledger
from tests.support.family import forget
from tests.support.ledger import entries, entry
from tests.support.media import image
from tests.support.model import hand_over
from tests.support.reminders import DAY
from tests.support.stored import everything_stored

HOUR = 3600


@pytest.fixture
def bot(monday):
    return monday()


def propose(bot, person, text="全聯", amount=458):
    bot.wait(1)
    bot.model.will(called([("enter_receipt", {})]), ledger.reading(entry(text, amount)))
    return bot.send(person.photo(image()))


def say_yes(bot, person, *items):
    bot.model.will_hand_over("ledger", items=items, answers_question=True)
    bot.model.will('{"means": "accept"}')
    return bot.say(person, "剛剛那張 好")


def ask_the_price(bot, person):
    market = (entry("柑仔", 120), entry("三層肉"))
    return ledger.tell(bot, person, "柑仔120 三層肉忘了", *market, doubt="amount")


def test_a_question_is_answered_after_the_conversation_has_ended(bot, person):
    bot.model.will_triage("早安")
    bot.say(person, "不相干的招呼")
    assert "「三層肉」是多少錢" in ask_the_price(bot, person).text
    bot.wait(8 * HOUR)
    bot.model.will_hand_over("ledger", answers_question=True)
    bot.model.will(ledger.reading(entry("柑仔", 120), entry("三層肉", 180)))
    bot.say(person, "三層肉180")
    assert "柑仔120" in bot.model.sent()
    assert "不相干的招呼" not in str(bot.model.triages[-1].texts)
    assert len(entries(bot, person)) == 2


def test_a_question_ends_with_its_day_and_a_card_after_a_day(bot, person):
    ask_the_price(bot, person)
    propose(bot, person)
    for hours, left in ((13, 2), (2, 1), (10, 0)):
        bot.wait(hours * HOUR)
        assert len(sessions.read(bot.stack.services, person.chat).entries) == left


@pytest.mark.parametrize("how", ["/clear", "/forget"])
def test_a_question_that_has_outlived_its_conversation_is_erased_with_it(bot, family, how):
    asker = family[0]
    ask_the_price(bot, asker)
    bot.wait(3 * HOUR)
    forget(bot, asker) if how == "/forget" else bot.say(asker, how)
    bot.wait(HOUR)
    assert sessions.read(bot.stack.services, asker.chat).open_questions() == []
    assert how == "/clear" or "柑仔" not in everything_stored(bot)


def test_of_two_cards_the_one_that_is_pointed_at_is_accepted_and_only_once(bot, person):
    propose(bot, person)
    card = propose(bot, person, "加油", 900)
    bot.wait(5 * HOUR)
    say_yes(bot, person, 1)
    assert [each.text for each in entries(bot, person)] == ["全聯"]
    bot.wait(HOUR)
    bot.tap(person, card, "好，就這樣")
    bot.wait(HOUR)
    assert sessions.read(bot.stack.services, person.chat).entries == ()


def test_a_yes_and_a_question_in_one_message_are_both_answered_in_order(bot, person):
    propose(bot, person)
    yes = hand_over("ledger", "好", answers_question=True)
    bot.model.will_triage(called([yes, hand_over("ledger", "花多少", answers_question=False)]))
    bot.model.will('{"means": "accept"}', ledger.reading(questions=[{"topic": "spent"}]))
    assert "1 月支出 $458" in bot.say(person, "好 然後這個月花多少").text


def test_a_card_replaces_one_that_says_the_same(bot, person):
    first, second = propose(bot, person), propose(bot, person)
    assert bot.texts("proposal.gone") in bot.tap(person, first, "好，就這樣").text
    bot.tap(person, second, "好，就這樣")
    assert len(entries(bot, person)) == 1


def test_small_talk_says_that_a_card_still_waits(bot, person):
    propose(bot, person)
    bot.model.triage_otherwise = "好的"
    assert bot.texts("proposal.waiting", count=1) in bot.say(person, "嗯").text
    bot.wait(DAY)
    assert bot.say(person, "嗯").text == "好的"


def test_another_member_who_answers_is_understood_with_the_request(bot, family):
    mother, son, daughter = family
    asked = ledger.tell(bot, mother, "水果900 不是我付的", doubt="payer")
    bot.model.will(ledger.reading(doubt="sharers"))
    bot.say(son, "是我付的", to="ledger", quote=asked.ids[0])
    assert "水果900" in bot.model.sent()
    bot.model.will_hand_over("ledger", items=[1, 2])
    bot.model.will(ledger.reading(entry("水果", 900)))
    assert "$900" in bot.say(daughter, "@小幫手 我們三個").text
