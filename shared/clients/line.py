"""Sending to LINE, through line-bot-sdk. Each call ends in a verdict, never an exception."""

from collections.abc import Callable, Sequence
from typing import Any

import urllib3
from linebot.v3 import messaging

from shared.base import logs
from shared.clients.line_receipts import Receipt, Verdict, read_receipt
from shared.protocol.fan_in import LineMessage
from shared.settings import Settings

TIMEOUT_SECONDS = 10
LOADING_TIMEOUT_SECONDS = 3
READ_TIMEOUT_SECONDS = 3


class Line:
    def __init__(self, settings: Settings) -> None:
        configuration = messaging.Configuration(
            host=settings.line_url or None, access_token=settings.channel_token
        )
        # Every attempt must be counted, so the SDK may not retry (docs/architecture.md, rule 5).
        configuration.retries = 0
        configuration.connection_pool_maxsize = 64
        self.api: Any = messaging.MessagingApi(messaging.ApiClient(configuration))

    def reply(self, token: str, messages: Sequence[LineMessage]) -> Receipt:
        body = {"replyToken": token, "messages": list(messages)}
        return self._send(
            "reply", self.api.reply_message_with_http_info, messaging.ReplyMessageRequest, body
        )

    def push(self, chat: str, messages: Sequence[LineMessage], retry_key: str) -> Receipt:
        return self._send(
            "push",
            self.api.push_message_with_http_info,
            messaging.PushMessageRequest,
            {"to": chat, "messages": list(messages)},
            x_line_retry_key=retry_key,
        )

    def show_loading(self, user: str) -> None:
        """The loading animation is optional, so a failure is only logged."""
        self._send(
            "loading",
            self.api.show_loading_animation_with_http_info,
            messaging.ShowLoadingAnimationRequest,
            {"chatId": user, "loadingSeconds": 60},
            timeout=LOADING_TIMEOUT_SECONDS,
        )

    def quota(self) -> tuple[int | None, int] | None:
        """The month's limit, if it has one, and roughly how much is used. None if unknown."""
        quota = self._read(self.api.get_message_quota)
        if quota and quota.value is None:
            return None, 0
        used = quota and self._read(self.api.get_message_quota_consumption)
        return (quota.value, used.total_usage) if used else None

    def basic_id(self) -> str:
        """What people search for to add the bot, such as @123abcde. Empty if unknown."""
        return getattr(self._read(self.api.get_bot_info), "basic_id", "")

    def display_name(self, user: str) -> str:
        return getattr(self._read(self.api.get_profile, user), "display_name", "")

    def push_cost(self, chat: str) -> int | None:
        """How many of the month's pushes one push to this chat uses: one for each person."""
        if chat.startswith("U"):
            return 1
        api = self.api
        count = api.get_room_member_count if chat.startswith("R") else api.get_group_member_count
        members = self._read(count, chat)
        return members.count if members else None

    def _read(self, method: Callable[..., Any], *arguments: str) -> Any:
        """None on any failure, since no answer depends on what is read."""
        try:
            return method(*arguments, _request_timeout=READ_TIMEOUT_SECONDS)
        except (messaging.ApiException, urllib3.exceptions.HTTPError, OSError, ValueError):
            logs.warning("LINE did not answer a question", call=method.__name__)
            return None

    def _send(
        self,
        call: str,
        method: Callable[..., Any],
        model: Any,
        body: dict[str, Any],
        timeout: float = TIMEOUT_SECONDS,
        **options: str,
    ) -> Receipt:
        try:
            request = model.from_dict(body)
        except ValueError:
            logs.warning("LINE's SDK refused a message", call=call)
            return Receipt(Verdict.MALFORMED)
        try:
            # Unparsed, because the SDK's models would raise on a success with numeric ids.
            response = method(request, _request_timeout=timeout, _preload_content=False, **options)
            status, headers, text = response.status_code, response.headers, response.raw_data
        except messaging.ApiException as error:
            status, headers, text = error.status or 0, error.headers, error.body or ""
        except (urllib3.exceptions.HTTPError, OSError):
            status, headers, text = 0, None, ""
        receipt = read_receipt(status, text)
        if call != "loading" or receipt.verdict is not Verdict.DELIVERED:
            request_id = (headers or {}).get("x-line-request-id", "")
            logs.info(
                f"LINE {call}", verdict=receipt.verdict.value, status=status, request_id=request_id
            )
        return receipt
