"""LINE's limits on a message. Exceeding one fails the whole reply, and the SDK checks few."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from functions.reply.units import length
from shared.protocol.fan_in import LineMessage

MESSAGES = 5
TEXT = 5000
ALT_TEXT = 1500
LABEL = 20
DATA = 300
URI = 1000
MEDIA_URL = 2000
QUICK_REPLIES = 13
BUBBLES = 12
BUBBLE_BYTES = 29_000
CAROUSEL_BYTES = 49_000

_URI = re.compile(r"https?://[\w.:-]+(?:[/?#](?:[!-$&-~]|%[0-9A-Fa-f]{2})*)?", re.ASCII)


def fits(message: LineMessage) -> bool:
    nodes = list(walk(message))
    if not all(action_fits(node["action"]) for node in nodes if "action" in node):
        return False
    if len(message.get("quickReply", {}).get("items", ())) > QUICK_REPLIES:
        return False
    if message["type"] == "text":
        return _within(message["text"], TEXT)
    if url := message.get("originalContentUrl"):
        return len(url) <= MEDIA_URL and bool(_URI.fullmatch(url))
    bubbles = [node for node in nodes if node.get("type") == "bubble"]
    return (
        _within(message["altText"], ALT_TEXT)
        and carousel_fits(bubbles)
        and all(_size(bubble) <= BUBBLE_BYTES and len(bubble) > 2 for bubble in bubbles)
        and all(node["text"].strip() for node in nodes if node.get("type") == "text")
    )


def carousel_fits(bubbles: Sequence[object]) -> bool:
    return 0 < len(bubbles) <= BUBBLES and _size(bubbles) <= CAROUSEL_BYTES


def action_fits(action: dict[str, Any]) -> bool:
    if action["type"] == "uri":
        uri = action["uri"]
        if len(uri) > URI or not _URI.fullmatch(uri) or uri.lower().endswith(".apk"):
            return False
    return _within(action["label"], LABEL) and length(action.get("data", "")) <= DATA


def walk(value: object) -> Iterator[dict[str, Any]]:
    """Every JSON object inside `value`, in reading order."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from walk(item)


def _within(text: str, limit: int) -> bool:
    return bool(text.strip()) and length(text) <= limit


def _size(value: object) -> int:
    """As the SDK sends it, with ASCII escapes. How LINE measures is not documented."""
    return len(json.dumps(value))
