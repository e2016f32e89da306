"""Chat, through the front door."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from infra.loopback import HANG_UP, json_response
from infra.standins.events import turn_id
from infra.standins.gemini import failed, grounded, said
from shared.conversation.sessions import Session
from shared.protocol.fan_in import StepRecord
from shared.turns import step_key

pytestmark = pytest.mark.bot(to="chat")

RAW_ERROR = "projects/secret-project has a problem"


def turns_sent(bot):
    contents = bot.model.calls[-1].body["contents"]
    return [(turn["role"], turn["parts"][-1]["text"]) for turn in contents]


def test_a_question_is_one_grounded_call_and_one_reply(bot):
    bot.model.will(grounded("**玉山**最高", "web", {"nps.gov.tw": "https://example.com/r/1"}))
    today = datetime.fromtimestamp(bot.now, ZoneInfo("Asia/Taipei")).date()
    person = bot.person()
    event = person.text("台灣最高的山？")
    reply = bot.send(event)

    assert [each.via for each in reply.deliveries] == ["reply"]
    assert reply.text == "玉山最高\n\n資料來源：nps.gov.tw"
    assert reply.links == ["https://example.com/r/1"]
    (call,) = bot.model.calls
    assert call.tools == {"googleSearch"}
    assert "Asia/Taipei" in call.system
    assert str(today) in call.system
    step = bot.documents.get(StepRecord, step_key(turn_id(event), "1"))
    assert step.finished_at >= step.attempts[0]
    assert (step.usage[-1].input_tokens > 0, step.usage[-1].queries) == (True, 1)


def test_the_loading_animation_shows_while_the_model_works(bot):
    person = bot.person()
    bot.model.will(bot.after(5, "好"))
    bot.post(event := person.text("嗨"))
    bot.wait(4)
    assert (person.user in dict(bot.line.loading), bot.received(person).text) == (True, "")
    assert bot.answer_to(event).text == "好"


def test_the_conversation_is_remembered_and_private(bot):
    amy, bob = bot.person(), bot.person()
    bot.model.will("你好，小明", "小明", "不知道")
    bot.say(amy, "我叫小明")
    bot.say(amy, "/status")
    bot.say(amy, "我叫什麼？")
    assert turns_sent(bot) == [
        ("user", "我叫小明"),
        ("model", "你好，小明"),
        ("user", "我叫什麼？"),
    ]
    bot.say(bob, "我叫什麼？")
    assert turns_sent(bot) == [("user", "我叫什麼？")]


def test_history_keeps_the_last_twenty_messages(bot):
    person = bot.person()
    for number in range(13):
        bot.model.will(f"a{number}")
        bot.say(person, f"q{number}")
    texts = [text for _, text in turns_sent(bot)]
    assert texts == [f"{kind}{n}" for n in range(2, 12) for kind in "qa"] + ["q12"]
    row = bot.stack.services.store.get(Session.COLLECTION, [person.user])[person.user]
    assert bot.now < row.filing.expires_at < bot.now + 2 * 3600


def test_an_idle_conversation_ends(bot):
    bot.model.will("一", "二")
    person = bot.person()
    bot.say(person, "/memory off")
    bot.say(person, "第一句")
    bot.wait(bot.stack.settings.session_minutes * 60 + 1)
    bot.say(person, "第二句")
    assert turns_sent(bot) == [("user", "第二句")]


def test_several_users_in_one_request_each_get_their_own_answer(bot):
    bot.model.otherwise = lambda asked: f"re: {asked.texts[-1]}"
    events = [bot.person().text(f"問題{number}") for number in range(5)]
    bot.post(*events)
    assert [bot.answer_to(event).text for event in events] == [f"re: 問題{n}" for n in range(5)]


def test_a_busy_model_is_waited_for_and_then_named(bot):
    bot.model.will(failed(429), HANG_UP, "第三次")
    assert bot.say(bot.person(), "嗨").text == "第三次"
    bot.model.otherwise = failed(503, RAW_ERROR)
    reply = bot.say(bot.person(), "嗨")
    assert bot.texts("model.busy") in reply.text
    assert bot.texts("button.retry") in reply.labels


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        (json_response({"promptFeedback": {"blockReason": "SAFETY"}}), "blocked"),
        (said("半句", "SAFETY"), "blocked"),
        (json_response({}), "empty"),
        (said(" "), "empty"),
        ({"content": {"parts": [{"text": "想一想", "thought": True}]}}, "empty"),
        ({"finishReason": "MAX_TOKENS"}, "cut_short"),
        (failed(404, RAW_ERROR), "retired"),
        (failed(400, RAW_ERROR), "refused"),
        (failed(400, "API key not valid"), "not_set_up"),
    ],
)
def test_a_model_failure_is_said_plainly_and_not_retried(staged, answer, key):
    bot = staged(to="chat", FANLINE_SEARCH="off")
    bot.model.will(answer)
    reply = bot.say(bot.person(), "嗨")
    assert reply.messages[0]["text"] == f"⚠️ {bot.texts(f'model.{key}')}"
    assert len(bot.model.calls) == 1


def test_an_answer_that_was_cut_off_says_so(bot):
    bot.model.will(said("從前從前", "MAX_TOKENS"))
    assert bot.say(bot.person(), "說故事").text == f"從前從前\n\n{bot.texts('model.cut_off')}"


def test_english_without_search(staged):
    bot = staged(to="chat", FANLINE_LANGUAGE="en", FANLINE_SEARCH="off")
    person = bot.person()
    bot.model.will("Hi")
    assert bot.say(person, "hello").text == "Hi"
    assert (bot.model.calls[0].tools, "English" in bot.model.calls[0].system) == (set(), True)
    commands = bot.tap(person, bot.say(person, "/help"), bot.texts("button.commands"))
    assert "Clear the conversation" in commands.text
