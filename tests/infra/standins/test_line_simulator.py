"""The simulator has to be as strict as LINE, or the tests that lean on it prove nothing."""

import json
import uuid

import pytest

from infra.loopback import Request
from infra.standins.events import new_id
from infra.standins.line import LineSimulator
from infra.standins.line_rules import violations

HELLO = [{"type": "text", "text": "hello"}]
USER, GROUP = new_id("U"), new_id("C")


class Channel:
    def __init__(self):
        self.now = 0
        self.line = LineSimulator("secret", "token", lambda: self.now)

    def post(self, path, headers=(), **body):
        headers = {"authorization": "Bearer token", **dict(headers)}
        request = Request("POST", f"/v2/bot/{path}", headers, json.dumps(body).encode())
        return self.line.handle(request).status


def test_a_reply_token_works_once_and_for_a_minute():
    channel = Channel()
    used, late = channel.line.issue_token(USER), channel.line.issue_token(USER)
    key = {"x-line-retry-key": str(uuid.uuid4())}
    assert channel.post("message/reply", key, replyToken=used, messages=HELLO) == 400
    assert [channel.post("message/reply", replyToken=used, messages=HELLO) for _ in "12"] == [
        200,
        400,
    ]
    channel.now = 61
    assert channel.post("message/reply", replyToken=late, messages=HELLO) == 400
    assert len(channel.line.delivered) == 1


def test_a_retry_key_holds_for_a_day():
    channel, key = Channel(), {"x-line-retry-key": str(uuid.uuid4())}
    assert [channel.post("message/push", key, to=USER, messages=HELLO) for _ in "12"] == [200, 409]
    channel.now = 24 * 3600 + 1
    assert channel.post("message/push", key, to=USER, messages=HELLO) == 200


def test_a_group_push_costs_one_per_member():
    channel = Channel()
    channel.line.quota, channel.line.group_size = 4, 3
    statuses = [channel.post("message/push", to=to, messages=HELLO) for to in (GROUP, GROUP, USER)]
    assert statuses == [200, 429, 200]


def test_loading_is_for_one_to_one_chats_and_the_token_is_checked():
    channel = Channel()
    assert channel.post("chat/loading/start", chatId=USER) == 202
    assert channel.post("chat/loading/start", chatId=GROUP) == 400
    assert channel.post("chat/loading/start", {"authorization": "Bearer x"}, chatId=USER) == 401


def bubble(*contents):
    return {"type": "bubble", "body": {"type": "box", "layout": "vertical", "contents": contents}}


def flex(contents, alt="alt"):
    return [{"type": "flex", "altText": alt, "contents": contents}]


def button(**action):
    return flex(bubble({"type": "button", "action": {"label": "go", **action}}))


def component(kind, **fields):
    return flex(bubble({"type": kind, **fields}))


def quick(count, label="go"):
    items = [{"type": "action", "action": {"type": "location", "label": label}}] * count
    return [{**HELLO[0], "quickReply": {"items": items}}]


def words(count):
    return bubble({"type": "text", "text": "x" * count})


@pytest.mark.parametrize(
    ("fits", "too_much"),
    [
        (HELLO * 5, HELLO * 6),
        (HELLO, []),
        (HELLO, [{"type": "text", "text": ""}]),
        ([{"type": "text", "text": "😀" * 2500}], [{"type": "text", "text": "😀" * 2501}]),
        (quick(13), quick(14)),
        (quick(1, "😀" * 20), quick(1, "😀" * 21)),
        (flex(words(1), "x" * 1500), flex(words(1), "x" * 1501)),
        (flex(words(1)), flex(words(0))),
        (flex(words(29_000)), flex(words(30_000))),
        tuple(flex({"type": "carousel", "contents": [words(1)] * n}) for n in (12, 13)),
        tuple(flex({"type": "carousel", "contents": [words(n)] * 2}) for n in (24_000, 25_000)),
        tuple(button(type="postback", data="x" * n) for n in (300, 301)),
        tuple(button(type="uri", uri="https://a/".ljust(n, "x")) for n in (1000, 1001)),
        (button(type="uri", uri="https://a/%E5%8F%B0"), button(type="uri", uri="https://a/台")),
        (quick(1), button(type="location")),
        (button(type="uri", uri="https://a/%25zz"), button(type="uri", uri="https://a/%zz")),
        (component("text", text="a", color="#0000FF"), component("text", text="a", color="blue")),
        (component("text", text="a", wrap=True), component("text", text="a", wrapped=True)),
        (component("image", url="https://a/b.png"), component("image", url="http://a/b.png")),
        (flex({**words(1), "size": "kilo"}), flex({**words(1), "title": "a"})),
        (button(type="message", text="a"), button(type="message", text="a", data="b")),
    ],
)
def test_each_limit_holds_exactly(fits, too_much):
    assert violations(fits) == []
    assert violations(too_much) != []
