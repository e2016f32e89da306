"""A LINE simulator that is as strict as LINE's documentation."""

import itertools
import json
import re
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from infra import loopback
from infra.loopback import HANG_UP, Request, Response, json_response
from infra.standins import line_media
from infra.standins.line_menus import Menus
from infra.standins.line_rules import violations
from shared.clients.line_signature import signature

Fault = Literal["500", "accept then 500", "accept then hang up", "bad token", "malformed", "429"]

MAX_REQUEST_BYTES = 2_000_000
BOT_ID = "U" + "0" * 32
UNLIMITED = 10**9
"""As `quota`, a plan with no limit."""


@dataclass(frozen=True)
class Delivered:
    """One accepted reply or push."""

    via: Literal["reply", "push"]
    chat: str
    messages: list[dict[str, Any]]
    ids: list[str]
    token: str
    """The reply token, or the push's retry key."""
    at: float


@dataclass(frozen=True)
class Refused:
    path: str
    chat: str
    status: int
    reason: str
    at: float


@dataclass
class Content:
    data: bytes
    content_type: str = "application/octet-stream"
    status: int = 200
    not_ready: int = 0
    """How many more downloads answer 202."""


def signed(events: list[Any], secret: str, path: str = "/webhook") -> Request:
    """A webhook request, as LINE sends it."""
    body = json.dumps({"destination": BOT_ID, "events": events}).encode()
    headers = {"content-type": "application/json", "x-line-signature": signature(body, secret)}
    return Request("POST", path, headers, body)


class LineSimulator:
    """Serve `handle` with a loopback Server. Tests set and read the other attributes."""

    def __init__(
        self, secret: str, access_token: str, now: Callable[[], float] = time.time
    ) -> None:
        self.secret = secret
        self.access_token = access_token
        self.token_seconds = 60.0
        self.quota = 200
        self.quota_used = 0
        self.group_size = 3
        self.endpoint = ""
        self.endpoint_active = True
        self.faults: dict[str, deque[Fault]] = {"reply": deque(), "push": deque()}
        self.names: dict[str, str] = {}
        """Group members' display names, by user id. They are in every group, but for `outside`."""
        self.outside: set[tuple[str, str]] = set()
        """Pairs of a group and a user who is not in it."""
        self.contents: dict[str, Content] = {}
        self.sites: dict[str, Callable[[Request], Response]] = {}
        """What answers under each https address that a picture or a sound may have."""
        self.as_if_https = ""
        """An http address that passes for https: the playground's, which has no certificate."""
        self.menus = Menus()
        self.delivered: list[Delivered] = []
        self.refused: list[Refused] = []
        self.loading: list[tuple[str, float]] = []
        """Each chat that was shown the animation, and when."""
        self.changed = threading.Condition()
        self._now = now
        self._tokens: dict[str, tuple[str, float]] = {}
        self._retry_keys: dict[str, Delivered] = {}
        self._ids = itertools.count(int(time.time() * 1e6) * 100)

    def new_id(self) -> str:
        return str(next(self._ids))

    def issue_token(self, chat: str, token: str = "") -> str:
        """A reply token, whose minute starts now."""
        token = token or uuid.uuid4().hex
        self._tokens[token] = (chat, self._now())
        return token

    def handle(self, request: Request) -> Response:
        if request.headers.get("authorization") != f"Bearer {self.access_token}":
            return self._refuse(request, "", 401, "Authentication failed")
        if len(request.body) > MAX_REQUEST_BYTES:
            return self._refuse(request, "", 413, "Request too large")
        try:
            is_upload = request.path.endswith("/content")
            body = json.loads(b"{}" if is_upload else request.body or b"{}")
        except ValueError:
            return self._refuse(request, "", 400, "The request body could not be parsed as JSON")
        route = f"{request.method} {request.path.removeprefix('/v2/bot')}"
        if route == "POST /channel/webhook/test":
            return self._test_webhook(body.get("endpoint") or self.endpoint)
        with self.changed:
            response = self._route(route, request, body)
            self.changed.notify_all()
        return response

    def _route(self, route: str, request: Request, body: dict[str, Any]) -> Response:
        if content := re.fullmatch(r"GET /message/([\w-]+)/content", route):
            return self._content(content[1])
        if re.fullmatch(r"GET /(group|room)/\w+/members/count", route):
            return json_response({"count": self.group_size})
        if "/richmenu" in route:
            return self.menus.route(route, request, body)
        member = re.fullmatch(r"GET /(?:(?:group|room)/([CR]\w+)/member|profile)/(\w+)", route)
        if member and member[2] in self.names and member.groups() not in self.outside:
            return json_response({"userId": member[2], "displayName": self.names[member[2]]})
        match route:
            case "POST /message/reply" | "POST /message/push":
                return self._send(route.rpartition("/")[2], request, body)
            case "POST /message/validate/reply" | "POST /message/validate/push":
                return self._malformed(request, "", body) or json_response({})
            case "POST /chat/loading/start":
                chat, seconds = str(body.get("chatId")), body.get("loadingSeconds", 20)
                if not chat.startswith("U") or seconds not in range(5, 61, 5):
                    return self._refuse(request, chat, 400, "Only user id is acceptable")
                self.loading.append((chat, self._now()))
                return json_response({}, 202)
            case "GET /message/quota" if self.quota == UNLIMITED:
                return json_response({"type": "none"})
            case "GET /message/quota":
                return json_response({"type": "limited", "value": self.quota})
            case "GET /message/quota/consumption":
                return json_response({"totalUsage": self.quota_used})
            case "GET /info":
                names = {"userId": BOT_ID, "basicId": "@fanline", "displayName": "Fanline"}
                return json_response({**names, "chatMode": "bot", "markAsReadMode": "auto"})
            case "PUT /channel/webhook/endpoint":
                if not re.fullmatch(r"https://\S{1,492}", str(body.get("endpoint"))):
                    return self._refuse(request, "", 400, "Invalid webhook endpoint URL")
                self.endpoint = body["endpoint"]
                return json_response({})
            case "GET /channel/webhook/endpoint" if self.endpoint:
                return json_response({"endpoint": self.endpoint, "active": self.endpoint_active})
        return json_response({"message": "Not found"}, 404)

    def _send(self, via: str, request: Request, body: dict[str, Any]) -> Response:
        fault = self.faults[via].popleft() if self.faults[via] else None
        token = str(body.get("replyToken"))
        chat = self._tokens.get(token, (str(body.get("to", "")), 0))[0]
        if fault == "500":
            return self._refuse(request, chat, 500, "Internal server error")
        if fault == "429":
            return self._refuse(request, chat, 429, "The API rate limit has been exceeded.")
        if fault == "bad token":
            self._tokens.pop(token, None)
        if malformed := self._malformed(request, chat, {} if fault == "malformed" else body):
            return malformed
        response = (self._reply if via == "reply" else self._push)(request, chat, body)
        if fault == "accept then 500":
            return json_response({"message": "Internal server error"}, 500)
        return HANG_UP if fault == "accept then hang up" else response

    def _reply(self, request: Request, chat: str, body: dict[str, Any]) -> Response:
        if "x-line-retry-key" in request.headers:
            return self._refuse(request, chat, 400, "The retry key is not allowed here")
        token = str(body.get("replyToken"))
        issued = self._tokens.pop(token, None)
        if issued is None or self._now() - issued[1] > self.token_seconds:
            return self._refuse(request, chat, 400, "Invalid reply token")
        return _sent(self._accept("reply", chat, body, token))

    def _push(self, request: Request, chat: str, body: dict[str, Any]) -> Response:
        key = request.headers.get("x-line-retry-key", "")
        if key and not re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", key):
            return self._refuse(request, chat, 400, "The value for the retry key is invalid")
        if (earlier := self._retry_keys.get(key)) and self._now() - earlier.at < 24 * 3600:
            return _sent(earlier, 409)
        if not re.fullmatch(r"[UCR][0-9a-f]{32}", chat):
            return self._refuse(request, chat, 400, "Failed to send messages")
        cost = 1 if chat.startswith("U") else self.group_size
        if self.quota_used + cost > self.quota:
            return self._refuse(request, chat, 429, "You have reached your monthly limit.")
        self.quota_used += cost
        delivered = self._accept("push", chat, body, key)
        if key:
            self._retry_keys[key] = delivered
        return _sent(delivered)

    def _accept(
        self, via: Literal["reply", "push"], chat: str, body: dict[str, Any], token: str
    ) -> Delivered:
        ids = [self.new_id() for _ in body["messages"]]
        self.delivered.append(Delivered(via, chat, body["messages"], ids, token, self._now()))
        return self.delivered[-1]

    def _content(self, message_id: str) -> Response:
        content = self.contents.get(message_id, Content(b"", status=404))
        if content.not_ready:
            content.not_ready -= 1
            return Response(202)
        if content.status != 200:
            return json_response({"message": "Not found"}, content.status)
        return Response(200, content.data, {"Content-Type": content.content_type})

    def _test_webhook(self, endpoint: str) -> Response:
        """It answers 200 even when the test fails. It reaches loopback only, without TLS."""
        status = 0
        if local := re.fullmatch(r"https?://127\.0\.0\.1:(\d+)(/.*)?", endpoint):
            request = signed([], self.secret, local[2] or "/")
            try:
                status = loopback.call(int(local[1]), request, timeout=30).status
            except OSError:
                status = 0
        reason = {0: "COULD_NOT_CONNECT", 200: "OK"}.get(status, "ERROR_STATUS_CODE")
        result = {"success": status == 200, "statusCode": status, "reason": reason}
        return json_response({**result, "detail": str(status), "timestamp": "2026-01-01T00:00:00Z"})

    def _malformed(self, request: Request, chat: str, body: dict[str, Any]) -> Response | None:
        messages = json.dumps(body.get("messages"))
        if self.as_if_https:
            messages = messages.replace(self.as_if_https, self.as_if_https.replace("http", "https"))
        found = violations(json.loads(messages))
        if not found and "/validate/" not in request.path:
            found = list(line_media.faults(body["messages"], self.sites))
        if not found:
            return None
        self.refused.append(Refused(request.path, chat, 400, "; ".join(found), self._now()))
        details = [dict(zip(("property", "message"), f.split(": ", 1), strict=True)) for f in found]
        message = f"The request body has {len(found)} error(s)"
        return json_response({"message": message, "details": details}, 400)

    def _refuse(self, request: Request, chat: str, status: int, reason: str) -> Response:
        self.refused.append(Refused(request.path, chat, status, reason, self._now()))
        return json_response({"message": reason}, status, X_Line_Request_Id=self.new_id())


def _sent(delivered: Delivered, status: int = 200) -> Response:
    body: dict[str, Any] = {
        "sentMessages": [{"id": id, "quoteToken": f"q{id}"} for id in delivered.ids]
    }
    if status == 409:
        body["message"] = "The retry key is already accepted"
    return json_response(body, status, X_Line_Request_Id=delivered.ids[0])
