"""The calls about a LINE channel that the bot itself never makes, through the bot's own client."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import urllib3
from linebot.v3 import messaging

from infra.errors import OperatorError
from shared.clients.line import Line
from shared.protocol.fan_in import LineMessage
from shared.settings import Settings

Json = dict[str, Any]

TIMEOUT_SECONDS = 30

_MENDS = {
    0: "Check the network, and LINE_API_URL if it is set.",
    401: "Copy the channel access token from the Messaging API tab to LINE_CHANNEL_ACCESS_TOKEN.",
    403: "Use the token of a Messaging API channel.",
    429: "Wait and try again. LINE allows 60 webhook tests an hour.",
}


class ChannelError(OperatorError):
    """LINE refused a call. `status` is 0 if it gave no answer that could be read."""

    def __init__(self, status: int, seen: str) -> None:
        self.status, self.seen = status, seen
        self.mend = _MENDS.get(status, "Try again later." if status >= 500 else "")
        super().__init__(f"{seen} {self.mend}".strip())


class Channel:
    def __init__(self, settings: Settings) -> None:
        self._api = Line(settings).api

    def bot(self) -> Json:
        return self._call("get_bot_info")

    def webhook(self) -> Json:
        """Its `endpoint` and whether it is `active`, or nothing if none is set."""
        try:
            return self._call("get_webhook_endpoint")
        except ChannelError as error:
            if error.status == 404:
                return {}
            raise

    def set_webhook(self, url: str) -> None:
        self._call("set_webhook_endpoint", messaging.SetWebhookEndpointRequest(endpoint=url))

    def test_webhook(self, url: str) -> Json:
        """Have LINE call `url`.

        It is passed explicitly, as a newly set one takes a minute to apply.
        """
        request = messaging.TestWebhookEndpointRequest(endpoint=url)
        return self._call("test_webhook_endpoint", request)

    def quota(self) -> int | None:
        """Pushes a month, or None if there is no limit."""
        quota = self._call("get_message_quota")
        return int(quota.get("value", 0)) if quota.get("type") == "limited" else None

    def pushes_used(self) -> int:
        return int(self._call("get_message_quota_consumption").get("totalUsage", 0))

    def validate(self, messages: Sequence[LineMessage]) -> None:
        """Nothing is sent. The SDK serialises the messages as it does for a reply."""
        try:
            request = messaging.ValidateMessageRequest.from_dict({"messages": list(messages)})
        except ValueError:
            raise ChannelError(400, "LINE's SDK refused it.") from None
        self._call("validate_reply", request)

    def menus(self) -> list[Json]:
        return list(self._call("get_rich_menu_list").get("richmenus", ()))

    def default_menu(self) -> str:
        """Its id, or nothing. For one made in the Official Account Manager, LINE answers 403."""
        try:
            return str(self._call("get_default_rich_menu_id").get("richMenuId", ""))
        except ChannelError as error:
            if error.status == 404:
                return ""
            raise

    def install_menu(self, menu: Json, png: bytes) -> str:
        """Makes it the default, and returns its id."""
        created = self._call("create_rich_menu", messaging.RichMenuRequest.from_dict(menu))
        id, uploads = (
            str(created.get("richMenuId")),
            messaging.MessagingApiBlob(self._api.api_client),
        )
        headers = {"Content-Type": "image/png"}
        self._call("set_rich_menu_image", id, png, api=uploads, _headers=headers)
        self._call("set_default_rich_menu", id)
        return id

    def delete_menu(self, id: str) -> None:
        self._call("delete_rich_menu", id)

    def _call(self, name: str, *request: object, api: object = None, **options: object) -> Json:
        method = partial(getattr(api or self._api, f"{name}_with_http_info"), **options)
        try:
            # Unparsed, so that a field which LINE adds or drops cannot break a check.
            response = method(*request, _request_timeout=TIMEOUT_SECONDS, _preload_content=False)
        except messaging.ApiException as error:
            raise _refusal(error.status or 0, _object(error.body) or {}) from None
        except (urllib3.exceptions.HTTPError, OSError):
            raise ChannelError(0, "LINE could not be reached.") from None
        if (body := _object(response.raw_data or "{}")) is None:
            raise ChannelError(0, "The answer was not LINE's.")
        return body


def _object(text: str | bytes | None) -> Json | None:
    try:
        body = json.loads(text or "")
    except ValueError:
        return None
    return body if isinstance(body, dict) else None


def _refusal(status: int, body: Json) -> ChannelError:
    details = [f"{each.get('property')}: {each.get('message')}" for each in body.get("details", ())]
    reason = "; ".join([str(body.get("message", "no reason given")), *details])
    return ChannelError(status, f"LINE answered {status} ({reason}).")
