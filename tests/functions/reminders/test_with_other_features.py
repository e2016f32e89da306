"""Where reminders meet unsend, Undo, proposals and speech."""

import json
import re

import pytest

from functions.reminders.kinds import Reminder
from infra.standins.gemini import called
from tests.support.kept import adding, facts, kept
from tests.support.media import ADDRESS, image, speech
from tests.support.model import hand_over
from tests.support.reminders import DAY, add, ask, at, pushes, reading

PILLS = add("吃藥", repeat="days", times=["12:00"])
NOTICE = image("green", kind="JPEG")


@pytest.fixture
def bot(monday):
    return monday(FANLINE_PUBLIC_URL=ADDRESS)


def say(bot, person, words, change):
    """Returns the message's id."""
    bot.wait(1)
    bot.model.will(reading(change))
    bot.model.will_hand_over("reminders")
    bot.send(event := person.text(words))
    return event["message"]["id"]


def unsend(bot, person, message):
    bot.post(person.unsend(message))
    bot.wait(5)


def moving(**when):
    return {"action": "change", "numbers": [1], "when": when}


def photograph(bot, person, *changes):
    """Scripts the next message as one that asks for these reminders from the photo."""
    bot.model.will("一份通知")
    bot.send(person.photo(NOTICE))
    bot.model.will_hand_over("reminders", items=[1])
    bot.model.will(reading(*changes))


def test_unsending_a_cancellation_does_not_start_the_medicine_again(bot, person):
    say(bot, person, "每天中午提醒我吃藥", PILLS)
    bot.wait(3 * 3600)
    unsend(bot, person, say(bot, person, "醫生說不用吃了", {"action": "cancel", "numbers": [1]}))
    bot.wait(DAY)
    assert pushes(bot) == [("01-04 12:00", "⏰ 吃藥")]


def test_the_next_reply_says_that_an_unsend_moved_a_reminder_back(bot, person):
    say(bot, person, "remind me of my pills at noon every day", PILLS)
    unsend(bot, person, say(bot, person, "make that one o'clock", moving(times=["13:00"])))
    assert "old time again. It is next due Mon 2027/1/4 12:00" in bot.say(person, "/help").text


def test_the_next_reply_says_that_an_unsend_moved_a_reminder_into_the_past(bot, person):
    say(bot, person, "一點提醒我繳費", add("繳費", times=["13:00"]))
    moved = say(bot, person, "改明天九點", moving(date="2027-01-05", times=["09:00"]))
    bot.wait(4 * 3600)
    unsend(bot, person, moved)
    assert "原訂 2027/1/5（週二）09:00 的提醒" in bot.say(person, "/reminders").text


def test_undo_after_an_unsend_asks_before_it_takes_back_an_older_change(bot, person):
    bot.say(person, "/remember 我吃素")
    unsend(bot, person, say(bot, person, "每天中午提醒我吃藥", PILLS))
    asked = bot.say(person, "/undo")
    assert "我吃素" in asked.text and facts(bot, person) == ["我吃素"]
    bot.tap(person, asked, "復原")
    assert facts(bot, person) == []


def test_undo_declines_a_waiting_proposal_and_spares_the_change_before_it(bot, person):
    bot.say(person, "/remember 我吃素")
    bot.wait(3600)
    photograph(bot, person, PILLS)
    card = bot.say(person, "照這個提醒我")
    assert bot.say(person, "/undo").text == bot.texts("proposal.declined")
    bot.tap(person, card, "好，就這樣")
    assert (facts(bot, person), kept(bot, person, Reminder)) == (["我吃素"], [])


def test_a_notice_without_hours_becomes_a_card_and_a_correction_sees_the_photo(bot, person):
    trip, exam = add("校外教學", date="2027-01-08"), add("期末考", date="2027-01-15")
    photograph(bot, person, trip)
    card = bot.say(person, "這些日期都幫我設提醒")
    assert "我先排在 07:00" in card.text

    bot.model.will_hand_over("memory", answers_question=True)
    bot.model.will(json.dumps({"means": "correct"}), reading(trip, exam))
    card = bot.say(person, "漏了一個")
    assert [data for _, data in bot.model.calls[-1].blobs] == [NOTICE]
    assert "1. (added) 校外教學" in bot.model.sent() and "（根據：10:00 的圖片）" in card.text
    bot.tap(person, card, "好，就這樣")
    times = [each.rule.start for each in kept(bot, person, Reminder)]
    assert times == [at("2027-01-08 07:00"), at("2027-01-15 07:00")]


def test_triage_is_told_that_a_reminder_has_just_been_sent(bot, person):
    bot.say(person, "/remind 2h 吃藥")
    bot.wait(2 * 3600 + 60)
    ask(bot, person, "好了", {"action": "done", "numbers": [1]})
    assert "A reminder or a scheduled answer was sent" in bot.model.triages[-1].texts[0]


def test_a_listener_is_told_how_to_accept_and_hears_no_tick_on_a_receipt(bot, person):
    bot.say(person, "/aloud on")
    bot.wait(3600)
    photograph(bot, person, PILLS)
    bot.model.script.appendleft("照這個提醒我")
    bot.model.will(speech())
    card = bot.send(person.audio(b"voice"))
    assert bot.model.calls[-1].texts[-1].endswith("跟我說「好」就可以。")
    bot.tap(person, card, "好，就這樣")

    bot.model.will_hand_over("reminders")
    bot.model.will("我吃了", reading({"action": "done", "numbers": [1]}), speech())
    bot.send(person.audio(b"voice"))
    assert bot.model.calls[-1].texts[-1].startswith("提醒已標記完成：吃藥")


def test_a_stray_snooze_does_not_ask_for_a_pill_that_was_taken(bot, person):
    say(bot, person, "每天中午提醒我吃藥", PILLS)
    bot.wait(2 * 3600 + 60)
    fired = bot.received(person)
    bot.tap(person, fired, "完成")
    assert "標記完成" in bot.tap(person, fired, "10 分鐘後再提醒").text
    bot.wait(3600)
    assert len(pushes(bot)) == 1 and "完成 1 次" in bot.say(person, "/doses").text


def test_a_late_answer_does_not_silence_the_next_dose(bot, person):
    say(bot, person, "中午和六點吃藥", add("吃藥", repeat="days", times=["12:00", "18:00"]))
    bot.wait(6.5 * 3600)
    assert "哪一天、幾點" in ask(bot, person, "我吃了", {"action": "done", "numbers": [1]}).text
    bot.wait(2 * 3600)
    assert [time for time, _ in pushes(bot)] == ["01-04 12:00", "01-04 18:00"]


def test_both_sides_can_see_that_a_links_reminder_has_ended(bot, person):
    daughter = bot.person()
    invited = ask(
        bot, person, "吃藥，沒吃就跟我女兒講", PILLS, {"action": "watch", "new_texts": ["吃藥"]}
    )
    bot.say(daughter, re.search(r"/care \w+", invited.text)[0])
    bot.tap(person, bot.say(person, "/care"), bot.texts("button.confirm_link"))
    cancelled = ask(bot, person, "不用吃了", {"action": "cancel", "numbers": [1]})
    assert bot.texts("care.ends_too") in cancelled.text
    assert all("都結束了" in bot.say(each, "/care").text for each in (person, daughter))


def test_with_two_cards_a_number_drops_nothing_and_undo_declines_both(bot, person):
    bot.model.will("一份通知")
    bot.send(person.photo(NOTICE))
    both = [hand_over(agent, "照通知", items=[1]) for agent in ("reminders", "notes")]
    bot.model.will_triage(called(both))
    bot.model.otherwise = lambda asked: (
        adding("水壺", "雨衣") if "edits" in asked.schema_fields else reading(PILLS)
    )
    bot.say(person, "設提醒，要帶的加到清單")
    bot.model.will_hand_over("memory", answers_question=True)
    bot.model.otherwise = json.dumps({"means": "drop", "lines": [1]})
    cards = bot.say(person, "第一個不要")
    assert all(each in cards.text for each in ("吃藥", "水壺", bot.texts("proposal.which")))
    bot.say(person, "/undo")
    for data in cards.buttons("好，就這樣"):
        assert bot.texts("proposal.gone") in bot.send(person.tap(data)).text


@pytest.mark.parametrize("quotes", [False, True])
def test_answering_a_spoken_reminder_needs_no_tap(bot, person, quotes):
    bot.say(person, "/aloud on")
    bot.say(person, "/remind 2h 吃藥")
    bot.model.will(speech())
    bot.wait(2 * 3600 + 60)
    bot.model.will_hand_over("reminders", items=[] if quotes else [1])
    bot.model.will(reading({"action": "done", "numbers": [1]}))
    quote = bot.received(person).deliveries[-1].ids[0] * quotes
    assert "提醒已標記完成：吃藥" in bot.say(person, "吃了", quote=quote).text
