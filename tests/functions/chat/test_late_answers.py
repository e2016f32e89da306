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


def reads_a_yes(bot, *others):
    """The model, for replies to cards and for the ledger, in whichever order they come."""
    read = ledger.reading(*others)
    bot.model.otherwise = lambda a: '{"means": "accept"}' if "means" in a.schema_fields else read


def answer_late(bot, person, **options):
    """Triage says that it answers the question. If that has been resumed, all is entered."""
    bot.wait(1)
    bot.model.will_hand_over("ledger", answers_question=True, **options)
    market = ledger.reading(entry("柑仔", 120), entry("三層肉", 200))
    corrected = ledger.reading(ledger.change(amount=200))
    bot.model.will(lambda asked: market if "(You asked:" in asked.texts[-1] else corrected)
    bot.say(person, "@小幫手 " * bool(person.group) + "三層肉是200")


@pytest.mark.parametrize("by_quote", [True, False])
def test_a_yes_to_a_settled_card_accepts_no_other(bot, person, by_quote):
    first = propose(bot, person)
    propose(bot, person, "加油", 900)
    bot.tap(person, first, "好，就這樣")
    bot.model.will_hand_over("ledger", answers_question=True, items=[1] * (not by_quote))
    bot.model.otherwise = ledger.reading(doubt="entry")
    bot.say(person, "這張 好", quote=first.ids[0] * by_quote)
    assert [each.text for each in entries(bot, person)] == ["全聯"]


def test_a_card_that_triage_is_no_longer_told_of_can_be_pointed_at(bot, person):
    for shop in ("全聯", "加油", "藥局", "書店"):
        propose(bot, person, shop)
    say_yes(bot, person, 1)
    assert [each.text for each in entries(bot, person)] == ["全聯"]


def test_one_message_answers_a_question_and_two_cards(bot, person):
    ask_the_price(bot, person)
    propose(bot, person)
    propose(bot, person, "加油", 900)
    answers = [hand_over("ledger", "x", answers_question=True, items=[n]) for n in (1, 2, 3)]
    bot.model.will_triage(called(answers))
    reads_a_yes(bot, entry("三層肉", 180))
    bot.say(person, "兩張都好，三層肉180")
    assert {each.text for each in entries(bot, person)} == {"全聯", "加油", "三層肉"}


def test_a_card_that_has_gone_is_not_said_to_wait(bot, person):
    propose(bot, person)
    bot.tap(person, propose(bot, person), "好，就這樣")
    bot.model.will_triage("不客氣")
    assert bot.say(person, "謝謝").text == "不客氣"


@pytest.mark.parametrize("how", ["answered", "said again", "by another member"])
def test_a_question_is_not_resumed_once_its_entries_are_made(bot, family, how):
    mother, son, _ = family
    asked, market = ask_the_price(bot, mother), (entry("柑仔", 120), entry("三層肉", 180))
    bot.model.will(ledger.reading(*market))
    bot.model.will_hand_over("ledger", answers_question=how == "answered")
    if how == "by another member":
        bot.tap(son, bot.say(son, "180", quote=asked.ids[0]), "好，就這樣")
    else:
        bot.say(mother, "@小幫手 柑仔120 三層肉180")
    bot.wait(3 * HOUR)
    answer_late(bot, mother)
    assert len(entries(bot, mother)) == 2


def test_a_question_ends_at_midnight_in_a_live_conversation_too(bot, person):
    ask_the_price(bot, person)
    bot.wait(13 * HOUR + 50 * 60)
    bot.model.triage_otherwise = "好的"
    bot.say(person, "晚安")
    bot.wait(20 * 60)
    bot.say(person, "嗯")
    assert "Pending question" not in str(bot.model.triages[-1].texts)


def test_a_card_that_was_shown_again_and_corrected_goes_with_its_photo(bot, person):
    bot.model.will(called([("enter_receipt", {})]), ledger.reading(entry("診所", 458)))
    bot.send(photo := person.photo(image()))
    bot.model.will_triage("好的")
    bot.tap(person, bot.say(person, "嗯"), bot.texts("button.show_proposal"))
    bot.wait(5)
    bot.model.will_hand_over("ledger", answers_question=True)
    bot.model.will('{"means": "correct"}', ledger.reading(entry("診所", 500)))
    bot.tap(person, bot.say(person, "是500"), "好，就這樣")
    assert len(entries(bot, person)) == 1
    bot.post(person.unsend(photo["message"]["id"]))
    bot.wait(HOUR)
    assert entries(bot, person) == []
