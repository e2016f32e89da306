"""What the log and its receipts say of a dose."""

import pytest

from tests.functions.reminders.test_looking_after import PILLS, log, pushed_to, until
from tests.functions.reminders.test_with_other_features import photograph
from tests.support.media import ADDRESS
from tests.support.reminders import add, ask, pushes, reading
from tests.support.signed_in import Visitor
from tests.support.stored import everything_stored

DONE = {"action": "done", "numbers": [1]}


def reword(bot, person, text):
    bot.model.will(reading({"action": "change", "numbers": [1], "text": text}))
    bot.model.will_hand_over("reminders")
    return bot.send(event := person.text("改藥量")), event["message"]["id"]


def totals(bot, person):
    lines = log(bot, person, first_day="2027-01-04").splitlines()
    return [each.partition("，")[0] for each in lines if each.startswith("⏰")]


def test_each_dose_is_logged_with_the_words_that_it_had_then(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", add("脈優1錠", repeat="days", times=["08:00"]))
    for day, text in (("06", "脈優2錠"), ("16", "脈優3錠"), ("27", "脈優半錠")):
        until(bot, f"01-{day} 12:00")
        receipt, _ = reword(bot, person, text)
    assert "脈優1錠" in bot.tap(person, pushed_to(bot, person)[0], "完成").text
    until(bot, "01-28 12:00")
    earlier = ["⏰ 脈優1錠：共 2 次", "⏰ 脈優2錠：共 10 次"]
    assert totals(bot, person) == [*earlier, "⏰ 脈優3錠：共 11 次", "⏰ 脈優半錠：共 1 次"]
    bot.tap(person, receipt, "復原")
    assert totals(bot, person) == [*earlier, "⏰ 脈優3錠：共 12 次"]


def test_an_earlier_wording_goes_with_its_message(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", PILLS)
    _, message = reword(bot, person, "秘密")
    reword(bot, person, "新的藥")
    bot.post(person.unsend(message))
    bot.wait(3600)
    assert "秘密" not in everything_stored(bot)


def test_the_next_push_says_that_an_unsend_has_brought_the_old_dose_back(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", add("脈優1錠", repeat="days", times=["08:00"]))
    bot.post(person.unsend(reword(bot, person, "脈優2錠")[1]))
    until(bot, "01-05 08:05")
    pushed = pushed_to(bot, person)[0].text
    assert "脈優1錠" in pushed and "2錠" not in pushed
    assert bot.texts("reminders.worded_back", when="2027/1/5（週二）08:00") in pushed


def test_the_page_shows_each_dose_with_the_words_that_it_had_then(monday):
    bot = monday(FANLINE_PUBLIC_URL=ADDRESS)
    person = bot.person()
    ask(bot, person, "吃藥", add("脈優1錠", repeat="days", times=["08:00"]))
    until(bot, "01-06 12:00")
    reword(bot, person, "脈優2錠")
    visitor = Visitor(bot, person)
    assert visitor.get(visitor.home.link("提醒")).text.count("脈優1錠") == 2


def test_a_dose_is_logged_for_the_hour_at_which_they_say_they_took_it(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", PILLS)
    until(bot, "01-05 20:10")
    ask(bot, person, "早上七點就吃了", {**DONE, "done_at": "2027-01-05 07:00"})
    ask(bot, person, "吃了", {**DONE, "done_at": "2027-01-05 23:00"})
    assert "20:00 在 20:10 標記完成" in log(bot, person)
    ask(bot, person, "是七點吃的", {**DONE, "done_at": "2027-01-05 19:00"})
    today = log(bot, person)
    assert "08:00 07:00 完成（20:10 標記）" in today and "20:00 19:00 完成（20:10 標記）" in today


def test_undo_is_on_the_receipt_of_a_mark_or_a_cancellation(monday):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", PILLS)
    until(bot, "01-04 20:10")
    for action in ("done", "cancel"):
        receipt = ask(bot, person, "好了", {**DONE, "action": action})
        assert "復原" in receipt.labels and bot.texts("reply.choose") not in receipt.text


def test_a_proposed_mark_names_its_reminder(monday):
    bot = monday()
    person = bot.person()
    bot.say(person, "/remind 10:10 吃胃藥")
    until(bot, "01-04 12:00")
    photograph(bot, person, DONE)
    assert "要標記的提醒是：吃胃藥" in bot.say(person, "這包吃了").text


@pytest.mark.parametrize(("only_on", "days"), [("", [5, 6, 7]), ("2027-01-06", [6, 7])])
def test_skipped_firings_can_be_brought_back(monday, only_on, days):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", add("脈優", repeat="days", times=["08:00"]))
    skips = ({"action": "cancel", "numbers": [1], "only_on": f"2027-01-0{n}"} for n in (5, 6))
    ask(bot, person, "住院兩天", *skips)
    ask(bot, person, "提早出院了", {"action": "unskip", "numbers": [1], "only_on": only_on})
    until(bot, "01-07 12:00")
    assert [when for when, _ in pushes(bot)] == [f"01-0{n} 08:00" for n in days]


@pytest.mark.parametrize("said_at", ["18:30", "20:05"])
def test_a_late_morning_dose_is_not_taken_for_the_evening_one(monday, said_at):
    bot = monday()
    person = bot.person()
    ask(bot, person, "吃藥", PILLS)
    until(bot, f"01-05 {said_at}")
    late = {**DONE, "done_at": "2027-01-05 14:30"}
    assert "哪一天、幾點" in ask(bot, person, "下午兩點半才吃", late).text
    ask(bot, person, "早上那次", {**late, "only_on": "2027-01-05 08:00"})
    until(bot, "01-05 21:00")
    assert "01-05 20:00" in [when for when, _ in pushes(bot)]
    today = log(bot, person)
    assert "08:00 14:30 完成" in today and "20:00 沒有回覆" in today
