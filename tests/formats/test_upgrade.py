"""Turns that were in flight when release 151b50a was replaced.

That release wrote `v1_in_flight.json`: its store and its queue at one moment, with a user for each
case. Like the files under `v1`, it never changes.
"""

import json
from pathlib import Path

import pytest

from infra.standins.events import new_id
from infra.standins.line import Content
from shared.base import codec
from shared.protocol.messages import Message
from tests.functions.weather.test_weather import reading
from tests.support.kept import adding
from tests.support.samples import image

SAVED = json.loads(Path(__file__).with_name("v1_in_flight.json").read_text())


@pytest.fixture
def bot(staged):
    bot = staged(start=SAVED["now"])
    for *columns, body in SAVED["documents"]:
        insert = "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)"
        bot.sandbox.store.database.run(insert, *columns, json.dumps(body, ensure_ascii=False))
    return bot


def resume(bot, name):
    """Give one user's queued messages to today's functions. Returns that user."""
    person = bot.person(new_id("U", name))
    for number, queued in enumerate(SAVED["queue"]):
        message = codec.loads(Message, json.dumps(queued["message"]))
        if message.turn.user == person.user:
            bot.line.issue_token(person.chat, message.turn.reply_token)
            bot.stack.services.schedule(message, max(queued["at"], bot.now), str(number))
    bot.wait(5)
    return person


def only_answer(bot, person):
    """After every timer of the turn has fired."""
    bot.wait(1200)
    received = bot.received(person)
    assert len(received.deliveries) == 1
    return received.text


def stored(bot):
    return str(bot.sandbox.store.database.run("SELECT body FROM documents"))


def test_a_queued_question_is_answered(bot):
    bot.model.will_hand_over("chat")
    bot.model.will("植物用光製造養分。")
    assert only_answer(bot, resume(bot, "queued")) == "植物用光製造養分。"


def test_a_queued_list_change_is_made(bot):
    bot.model.will(adding("牛奶"))
    assert "1. 牛奶" in only_answer(bot, resume(bot, "list"))


def test_a_queued_forecast_is_given(bot):
    bot.model.will(reading(("台北", "Taipei", "TW")))
    assert only_answer(bot, resume(bot, "weather")).startswith("台北市")


def test_a_pending_question_takes_its_answer(bot):
    person = resume(bot, "question")
    bot.model.will_hand_over("weather", answers_question=True)
    bot.model.will(reading(("台中", "Taichung", "TW")))
    assert bot.say(person, "台中").text.startswith("台中市")
    assert "明天會下雨嗎" in bot.model.sent()


def test_a_queued_answer_to_a_question_resumes_it(bot):
    bot.model.will_hand_over("weather", answers_question=True)
    bot.model.will(reading(("台中", "Taichung", "TW")))
    assert only_answer(bot, resume(bot, "answering")).startswith("台中市")
    assert "明天會下雨嗎" in bot.model.sent()


def test_a_plan_goes_on_from_the_step_that_was_done(bot):
    bot.model.will("赤崁樓", "早上喝湯，下午看古蹟。")
    assert "早上喝湯，下午看古蹟。" in only_answer(bot, resume(bot, "plan"))
    assert "牛肉湯和碗粿" in bot.model.sent()
    assert "赤崁樓" in bot.model.sent()


def test_a_photo_set_is_answered_once_with_its_last_photo(bot):
    for id in SAVED["photo_ids"]:
        bot.line.contents[id] = Content(image(), "image/jpeg")
    third = SAVED["third_photo"]
    bot.line.issue_token(third["source"]["userId"], third["replyToken"])
    bot.model.will("三張紅色的圖。")
    bot.post(third)
    assert only_answer(bot, resume(bot, "photos")) == "三張紅色的圖。"
    assert len(bot.model.calls[0].blobs) == 3


def test_a_parked_answer_is_shown_on_a_tap(bot):
    person = resume(bot, "parked")
    assert "三千九百五十二公尺" in bot.send(person.tap(SAVED["buttons"]["查看結果"])).text


def test_an_old_forget_card_asks_again_before_it_deletes(bot):
    person = resume(bot, "card")
    asked = bot.send(person.tap(SAVED["buttons"]["確定刪除"]))
    assert "我住新竹" in bot.say(person, "/memory").text
    bot.tap(person, asked, "確定刪除")
    assert "我住新竹" not in stored(bot)


def test_sweeps_that_were_set_run_and_spare_what_came_after(bot):
    people = [resume(bot, "unsent"), resume(bot, "forgotten")]
    bot.wait(1200)
    assert [bot.received(person).text for person in people] == ["", ""]
    ended = [line["outcome"] for line in bot.logs if line["message"] == "step finished"]
    assert ended == ["answer", "answer"]
    assert "我吃素" in bot.say(people[1], "/memory").text
