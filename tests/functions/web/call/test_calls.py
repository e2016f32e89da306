"""Placing a call, talking, what is left afterwards, and each way in which a call ends."""

import asyncio
import contextlib
from dataclasses import replace
from datetime import datetime

import pytest
from google.oauth2.credentials import Credentials
from websockets.exceptions import InvalidStatus

from functions.memory.kinds import Fact
from functions.web import call as calls
from functions.web.call import captions, relay
from functions.web.call import live as live_api
from functions.web.call.bill import Bill
from infra.checks import call as checks
from infra.loopback import Response, Server
from shared.conversation import sessions
from shared.runtime import spending
from tests.support.bot import eventually
from tests.support.kept import keep
from tests.support.signed_in import Visitor

LOUD, QUIET = b"\x00\x20" * 640, bytes(16_000)


def said(bot, person):
    entries = sessions.read(bot.stack.services, person.chat).entries
    return [(each.said, each.answer) for each in entries if each.said]


def test_the_link_leads_to_the_page_and_a_group_gets_none(bot, person):
    link = bot.say(person, "我想用講的", to="call").links[0]
    assert bot.texts("call.start") in Visitor(bot).enter(link).text
    assert Visitor(bot).get("/my/call/").status == 401
    (link,) = bot.say(bot.group()[0], "/通話").links
    assert link.startswith("https://line.me/R/oaMessage/")


def test_only_a_signed_in_page_of_ours_can_call(bot, person, dial, live):
    assert dial(person, visitor=Visitor(bot)).gets("ended")["cause"] == "call.signed_out"
    with pytest.raises(InvalidStatus, match="403"):
        dial(person, origin="https://elsewhere.example")
    assert live.events.empty()


def test_talking_interrupting_and_what_the_chat_knows_afterwards(bot, person, dial):
    keep(bot, person, Fact("對花生過敏"))
    call = dial(person).connected()
    assert call.seconds == 300
    assert "對花生過敏" in call.model.system
    call.socket.send(LOUD)
    call.socket.send(QUIET)
    assert call.model_gets("speech") == LOUD + QUIET
    call.model.heard("头")
    call.model.heard("发 白了")
    call.gets("caption")
    assert call.gets("caption")["text"] == "頭髮白了"
    call.model.say("这很正常", complete=False)
    assert len(call.gets("sound")) == 4800
    call.socket.send(LOUD)
    call.gets("interrupted")
    call.chat("要染嗎", "可以不染")
    call.socket.close()
    eventually(lambda: len(said(bot, person)) == 2)
    assert said(bot, person) == [("頭髮白了", "這很正常"), ("要染嗎", "可以不染")]
    bot.model.will("不用")
    bot.say(person, "剛剛說到哪", to="chat")
    assert "可以不染" in bot.model.sent()


def test_holding_to_talk_sends_only_what_is_said_while_held(person, dial):
    call = dial(person, "?hold=1").connected()
    call.socket.send(LOUD)
    for malformed in ("", "[]", '{"type": "release"}', '{"type": "text", "text": 5}', b"odd"):
        call.socket.send(malformed)
    call.send("press")
    for frame in (QUIET, LOUD, QUIET):
        call.socket.send(frame)
    call.send("release")
    assert call.model_gets("speech") == QUIET + LOUD + QUIET


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("台北 离 这里 几 公里", "台北離這裡幾公里"),
        ("皇后在后里", "皇后在后里"),
        ("take 2 pills ", "take 2 pills"),
        ("学校に行く", "学校に行く"),
    ],
)
def test_captions_are_as_taiwan_writes(heard, written):
    assert captions.written(heard) == written


@pytest.mark.parametrize("key", ["a-key", ""], ids=["Gemini API", "Vertex AI"])
def test_both_back_ends_take_the_session_and_report_the_same_cost(bot, live, key):
    settings, bill = replace(bot.stack.settings, gemini_key=key, project="p"), Bill()
    live.respond = lambda session, kind, _: kind == "text" and session.say(f"{session.is_vertex}")

    async def talk():
        config = live_api.config(settings, "en", datetime.now(), [], hold_to_talk=False)
        async with live_api.connect(settings, config, Credentials("token")) as model:
            await model.send_realtime_input(text="Hello")
            return [message async for message in model.receive()]

    first, *_, last = asyncio.run(talk())
    assert first.server_content.output_transcription.text == str(not key)
    bill.report(last.usage_metadata)
    assert bill.take() == pytest.approx((1000 * 0.75 + 200 * 3 + 300 * 12) / 1e6)


def test_each_turn_is_charged_and_a_spent_day_ends_the_call(bot, person, dial, call):
    def spent():
        return spending.this_month(bot.stack.services).under("agent").get("call", 0)

    call.model.complete(0, 100_000, 100_000)
    assert eventually(spent) == pytest.approx(1.5, abs=0.001)
    call.model.complete(0, 200_000, 0)
    assert call.gets("ended")["text"] == bot.texts("notice.own_day_spent")
    assert spent() == pytest.approx(2.1, abs=0.001)
    assert dial(person, visitor=call.visitor).gets("ended")["cause"] == "notice.own_day_spent"
    assert bot.texts("notice.own_day_spent") in bot.say(person, "/call").text


def test_a_turn_that_hanging_up_cuts_short_is_charged_too(bot, call):
    call.model.play(bytes(48_000 * 10))
    call.gets("sound")
    call.socket.close()
    spent = eventually(lambda: spending.this_month(bot.stack.services).under("agent").get("call"))
    assert spent > 10 * 25 * 12e-6


def test_silence_counts_from_the_end_of_the_answer(bot, call):
    call.model.play(bytes(48_000 * 10))
    call.gets("sound")
    bot.wait(relay.SILENCE_SECONDS + 5)
    with pytest.raises(TimeoutError):
        call.socket.recv(0.25)
    bot.wait(5)
    assert call.gets("ended")["cause"] == "call.silence"


def test_time_runs_out(bot, call, monkeypatch):
    monkeypatch.setattr(relay, "SILENCE_SECONDS", 600)
    bot.wait(300)
    assert call.gets("ended")["text"].startswith("5 分鐘")


def test_sound_faster_than_speech_ends_the_call(call):
    for _ in range(6):
        call.socket.send(bytes(64_000))
    assert call.gets("ended")["cause"] == "call.dropped"


def test_a_new_call_ends_the_users_other_one(bot, person, dial, call):
    other, second = dial(bot.person()).connected(), dial(person, visitor=call.visitor).connected()
    bot.wait(relay.CHECK_SECONDS)
    assert call.gets("ended")["cause"] == "call.replaced"
    for each in (other, second):
        each.chat("喂", "你好")


def test_forget_ends_the_call_and_erases_its_words(bot, person, call):
    call.chat("我的密碼是芝麻", "芝麻不安全")
    eventually(lambda: said(bot, person))
    call.model.heard("芝麻開門")
    call.gets("caption")
    bot.wait(1)
    card = bot.say(person, "/forget")
    bot.tap(person, card, card.labels[0])
    bot.wait(relay.CHECK_SECONDS)
    assert call.gets("ended")["cause"] == "call.erased"
    assert "芝麻" not in str(bot.sandbox.store.database.run("SELECT * FROM documents"))
    assert said(bot, person) == []


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        ((1011, "You exceeded your current quota."), "call.busy"),
        ((1008, "API key not valid."), "model.not_set_up"),
        ((1008, "The model was not found."), "model.retired"),
    ],
)
def test_a_model_that_refuses_gets_plain_words(bot, person, dial, live, refusal, cause):
    live.refusal = refusal
    assert dial(person).gets("ended")["text"] == bot.texts(cause)


def test_doctor_tries_the_model_and_notices_a_refused_upgrade(bot, live):
    live.respond = lambda session, kind, _: kind == "text" and session.say("Hello.")
    assert [each.status for each in checks.model(bot.stack.settings, None)] == ["ok"]
    (wrong,) = checks.model(replace(bot.stack.settings, live_model="gemini-3.8-flash"), None)
    assert wrong.failed and "not found" in wrong.seen
    with Server(lambda request: Response(400)) as plain:
        assert "400" in checks.upgrade(plain.url).seen


def test_a_model_that_goes_away_keeps_what_was_said(bot, person, call):
    call.model.heard("你好")
    call.model.close(1011, "Internal error.")
    assert call.gets("ended")["cause"] == "call.dropped"
    assert said(bot, person) == [("你好", "")]


def test_a_full_instance_refuses_a_call_and_still_serves_pages(person, dial):
    with contextlib.ExitStack() as seats:
        for _ in range(calls.SEATS):
            seats.enter_context(calls._seats)
        refused = dial(person)
        assert refused.gets("ended")["cause"] == "call.full"
        assert refused.visitor.get("/my/call/").status == 200
    dial(person, visitor=refused.visitor).connected()


@pytest.mark.bot(FANLINE_CALL_MINUTES="0")
def test_an_operator_can_turn_calls_off(bot, person, dial):
    assert bot.texts("call.off") in bot.say(person, "/call").text
    assert dial(person, visitor=Visitor(bot, person)).gets("ended")["cause"] == "call.off"
