"""The webhook on its own: what it answers, and what it publishes."""

import json
from dataclasses import replace

import flask
import pytest
from hypothesis import given
from hypothesis import strategies as st

from functions import webhook
from infra.standins.events import Person, new_id
from infra.standins.line import LineSimulator
from shared.base import codec
from shared.clients.line_signature import signature
from shared.manifest import MAX_WEBHOOK_BYTES
from shared.protocol.messages import Message, Opened, RunStep
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import UnavailableError

SECRET = "test-secret"
LINE = LineSimulator(SECRET, "token")
USER = Person(LINE, new_id("U"))
MEMBER = Person(LINE, new_id("U"), new_id("C"))


class Door:
    def __init__(self, broken=False, **settings):
        self.published = []
        self.broken = broken
        settings = replace(Settings(channel_secret=SECRET), **settings)
        self.services = Services(settings, publisher=lambda: self)

    def publish(self, parcels):
        if self.broken:
            raise UnavailableError
        self.published += [codec.loads(Message, parcel.data) for parcel in parcels]

    def post(self, body, signed_as=None):
        headers = {"x-line-signature": signature(body, SECRET) if signed_as is None else signed_as}
        request = flask.Request.from_values(method="POST", data=body, headers=headers)
        return webhook.receive(self.services, request)[1]

    def send(self, *events):
        return self.post(json.dumps({"events": events}).encode())

    @property
    def steps(self):
        return [each.step for each in self.published if isinstance(each, RunStep)]


def steps_for(event, **settings):
    door = Door(**settings)
    assert door.send(event) == 200
    return [(step.agent, step.request) for step in door.steps]


def test_lines_verify_request_is_accepted():
    body = b'{"destination":"U00000000000000000000000000000000","events":[]}'
    door = Door()
    assert door.post(body, "Rt6SDYXDhyEdtR21K8t6A4SyUVp1tcrWb2titz3O+0E=") == 200
    assert door.published == []


@pytest.mark.parametrize("signed_as", ["", "wrong", "é", signature(b"{}", SECRET)])
def test_a_wrong_signature_publishes_nothing(signed_as):
    door = Door()
    assert door.post(json.dumps({"events": [USER.text("hi")]}).encode(), signed_as) == 401
    assert door.published == []


def test_the_signature_is_over_the_bytes_as_sent():
    body = json.dumps({"events": [USER.text("你好")]}, indent=3, ensure_ascii=False).encode()
    door = Door()
    assert door.post(body) == 200
    assert [step.request for step in door.steps] == ["你好"]


def test_each_intent_of_each_event_is_one_message():
    door = Door()
    door.send(USER.text("https://a.example/1 https://a.example/2"), USER.text("/help"))
    assert [step.agent for step in door.steps] == ["content", "content", "command"]
    first, second = [each.turn for each in door.published if isinstance(each, Opened)]
    assert second.follows == first.id
    assert second.at > first.at


def test_a_failed_publish_is_a_500_so_that_line_redelivers():
    assert Door(broken=True).send(USER.text("hi")) == 500


def test_an_oversized_body_is_refused():
    assert Door().post(b" " * (MAX_WEBHOOK_BYTES + 1)) == 413


def test_an_overlong_text_is_refused_not_cut():
    assert steps_for(USER.text("字" * 10_001)) == [("command", "too_long")]


@pytest.mark.parametrize("body", [b"", b"\xff\xfe", b"[]", b'{"events": 1}', b"[" * 100_000])
def test_signed_nonsense_is_a_400(body):
    assert Door().post(body) == 400


@pytest.mark.parametrize(
    "nonsense",
    [
        b"null",
        b'"text"',
        b"{}",
        b'{"type": "beacon"}',
        b'{"type": ["message"]}',
        b'{"type": "message", "source": 7}',
        b'{"x": "\xff"}',
        b"9" * 10_000,
        b"[" * 50_000 + b'"]["' + b"]" * 50_000,
        b'{"a":' * 50_000 + b"1" + b"}" * 50_000,
    ],
    ids=lambda nonsense: repr(nonsense[:20]),
)
def test_nonsense_does_not_cost_the_events_beside_it(nonsense):
    before, after = (json.dumps(USER.text(text)).encode() for text in ('a "[{', "b"))
    door = Door()
    assert door.post(b'{"events": [%s, %s, %s]}' % (before, nonsense, after)) == 200
    assert [step.request for step in door.steps] == ['a "[{', "b"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)
EVENTS = [
    MEMBER.text("@小幫手 hi", mention="@小幫手", quote="1"),
    USER.photos([b"1", b"2"])[0],
    USER.file(b"1", "a.txt"),
    USER.audio(b"1"),
    USER.location(25, 121),
    USER.tap("data"),
    USER.unsend("1"),
]


def slots(value):
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    return [slot for key in keys for slot in [(value, key), *slots(value[key])]]


@given(st.sampled_from(EVENTS), st.data())
def test_any_field_may_hold_anything(event, data):
    event = json.loads(json.dumps(event))
    parent, key = data.draw(st.sampled_from(slots(event)))
    parent[key] = data.draw(JSON)
    door = Door()
    assert door.send(event, USER.text("good")) == 200
    assert door.steps[-1].request == "good"


def test_a_standby_event_is_left_alone():
    assert steps_for({**USER.text("hi"), "mode": "standby"}) == []


@pytest.mark.parametrize(
    ("text", "mention", "request_"),
    [
        ("😀 @Bot 你好", "@Bot", "😀  你好"),
        ("𠮷😀@Bot，早安", "@Bot", "𠮷😀，早安"),
        ("@小幫手 你好", "", "你好"),
        ("＠小幫手，你好", "", "你好"),
        ("@小帮手你好", "", "你好"),
        ("你好 @小幫手", "", "你好"),
        ("小幫手 明天台中天氣", "", "明天台中天氣"),
        ("小帮手！你好", "", "你好"),
        ("小幫手是誰", "", "小幫手是誰"),
    ],
)
def test_a_group_message_that_calls_the_bot(text, mention, request_):
    assert steps_for(MEMBER.text(text, mention=mention)) == [("chat", request_)]


def test_a_command_after_a_mention_is_a_command():
    assert steps_for(MEMBER.text("@Bot /help", mention="@Bot")) == [("command", "")]


@pytest.mark.parametrize(
    "text", ["午餐吃什麼", "/shrug", "寄到 me@小幫手.tw", "@george hi", "我覺得小幫手好笨"]
)
def test_other_group_messages_publish_nothing(text):
    assert steps_for(MEMBER.text(text)) == []


def test_a_mention_of_someone_else_or_everyone_is_not_a_call():
    event = MEMBER.text("@All 開會", mention="@All")
    event["message"]["mention"]["mentionees"] = [{"index": 0, "length": 4, "type": "all"}]
    assert steps_for(event) == []


def test_only_the_links_of_a_group_message_leave_the_webhook():
    door = Door()
    door.send(MEMBER.text("祕密 https://a.example/x 別說"))
    (order,) = door.published
    assert order.step.request == "https://a.example/x"
    assert "祕密" not in repr(order)


def test_a_group_in_the_allow_list_lets_its_members_in():
    event = MEMBER.text("@小幫手 hi")
    assert steps_for(event, allow=(MEMBER.group,)) == [("chat", "hi")]
    assert steps_for(event, allow=(USER.user,)) == [("command", "not_allowed")]
    assert steps_for(MEMBER.text("https://a.example/x"), allow=(USER.user,)) == []
