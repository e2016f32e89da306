"""Classifying LINE's response to a reply or a push."""

import json
from dataclasses import dataclass
from enum import Enum


class Verdict(Enum):
    DELIVERED = "delivered"
    UNKNOWN = "unknown"
    """A 5xx, a timeout or a dropped connection: the messages may or may not have gone."""
    BAD_TOKEN = "bad token"
    """The reply token is expired or used. LINE does not say which."""
    MALFORMED = "malformed"
    THROTTLED = "throttled"
    UNAUTHORIZED = "unauthorized"
    """The access token is wrong, which it may be only while it is being replaced."""
    REFUSED = "refused"
    """Final: the monthly quota, or a chat that the bot has left."""


@dataclass(frozen=True)
class Receipt:
    verdict: Verdict
    message_ids: tuple[str, ...] = ()


def read_receipt(status: int, text: str | bytes) -> Receipt:
    """Only LINE's wording separates the kinds of 400 and of 429, so it is matched loosely."""
    try:
        body = json.loads(text)
        wording = str(body.get("message", "")).lower()
        ids = tuple(str(each["id"]) for each in body.get("sentMessages", ()))
    except (ValueError, AttributeError, KeyError, TypeError):
        wording, ids = "", ()
    if 200 <= status < 300 or status == 409:
        return Receipt(Verdict.DELIVERED, ids)
    if status == 400 and "reply token" in wording:
        return Receipt(Verdict.BAD_TOKEN)
    if status in (400, 413):
        return Receipt(Verdict.REFUSED if "failed to send" in wording else Verdict.MALFORMED)
    if status == 401:
        return Receipt(Verdict.UNAUTHORIZED)
    if status == 429:
        return Receipt(Verdict.REFUSED if "month" in wording else Verdict.THROTTLED)
    return Receipt(Verdict.REFUSED if 400 <= status < 500 and status != 408 else Verdict.UNKNOWN)
