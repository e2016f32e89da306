"""A change in the user's own words is made at once, whatever earlier exchange triage points at."""

from infra.standins.gemini import called
from tests.support import ledger, reminders
from tests.support.kept import adding
from tests.support.ledger import entries, entry
from tests.support.media import image
from tests.support.model import hand_over


def spend(bot, person, *items):
    bot.model.will_hand_over("ledger", items=items, answers_question=False)
    bot.model.will(ledger.reading(entry("房租", 28000)))
    return bot.say(person, "房租匯了，記一下")


def test_after_an_answer_from_two_agents_records(bot, person):
    def reading(asked):
        return adding("蛋") if "edits" in asked.schema_fields else ledger.reading(entry("早餐", 60))

    bot.model.will_triage(called([hand_over("ledger", "早餐"), hand_over("notes", "蛋")]))
    bot.model.will(reading, reading)
    bot.say(person, "早餐60，還要買蛋")
    spend(bot, person, 1)
    assert len(entries(bot, person)) == 2


def test_after_a_reminder_has_fired(monday):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 1h 繳房租")
    bot.wait(3660)
    spend(bot, person, 1)
    assert "繳房租" in bot.model.sent()
    assert len(entries(bot, person)) == 1


def test_after_a_question_whose_request_is_no_longer_recent(bot, person):
    ledger.tell(bot, person, "房東說這個月漲價了", doubt="amount")
    bot.model.triage_otherwise = "好喔"
    for _ in range(3):
        bot.say(person, "嗯嗯")
    spend(bot, person, 1)
    assert "房東說這個月漲價了" in bot.model.sent()
    assert len(entries(bot, person)) == 1


def test_after_a_card_was_accepted_but_not_while_it_waits(bot, person):
    bot.model.will("一份通知")
    bot.send(person.photo(image()))
    bot.model.will_hand_over("reminders", items=[1])
    bot.model.will(reminders.reading(reminders.add("繳房租", date="2027-01-08", times=["07:00"])))
    card = bot.say(person, "幫我設提醒")
    spend(bot, person, 2)
    assert entries(bot, person) == []
    bot.tap(person, card, "好，就這樣")
    spend(bot, person, 2)
    assert len(entries(bot, person)) == 1


def test_accepting_an_old_card_warns_of_the_same_entry_made_since(bot, person):
    bot.model.will(called([("enter_receipt", {})]), ledger.reading(entry("校外教學費", 450)))
    card = bot.send(person.photo(image()))
    ledger.tell(bot, person, "補記", entry("校外教學", 450), entry("早餐", 60))
    receipt = bot.tap(person, card, "好，就這樣")
    assert bot.texts("proposal.alike", line="12/26 校外教學 $450・其他") in receipt.text
    assert "早餐" not in receipt.text


def test_in_a_group_lines_with_display_names_can_only_lead_to_a_question(bot, family):
    mother, son, _ = family
    ledger.tell(bot, son, "咖啡50", entry("咖啡", 50))
    bot.model.will_hand_over("notes", items=[1])
    bot.model.will(adding("咖啡"), '{"action": "undo_named"}', '{"number": 1}')
    assert bot.say(mother, "@小幫手 那個加到購物清單").buttons("好，就這樣")
    assert bot.texts("undo.confirm") in bot.say(son, "@小幫手 咖啡那筆取消", to="memory").text
    assert len(entries(bot, son)) == 1
