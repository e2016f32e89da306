"""Reading JSON that is signed, but may still be of any shape."""

import json
import re
from typing import Any

MAX_DEPTH = 20
_STRUCTURE = re.compile(r'"(?:[^"\\]|\\.)*+"?|[][{}]', re.DOTALL)


class MalformedEventError(Exception):
    """The event lacks something that no answer can do without."""


def events_in(body: bytes) -> list[object] | None:
    """The events, or None if the body is not a webhook. One bad value must not lose the rest."""
    text = body.decode(errors="replace")
    try:
        try:
            webhook = json.loads(text, parse_int=float)  # int() refuses a very long number.
        except RecursionError:
            webhook = json.loads(_shallow(text), parse_int=float)
    except ValueError:
        return None
    events = webhook.get("events") if isinstance(webhook, dict) else None
    return events if isinstance(events, list) else None


def _shallow(text: str) -> str:
    """The same JSON, with null for whatever is nested deeper than any event is."""
    kept, start, depth = [], 0, 0
    for token in _STRUCTURE.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
            if depth == MAX_DEPTH:
                kept.append(text[start : token.start()] + "null")
        elif token[0] in ("]", "}"):
            if depth == MAX_DEPTH:
                start = token.end()
            depth -= 1
    return "".join(kept) + (text[start:] if depth < MAX_DEPTH else "")


class Fields:
    """A JSON object whose missing or mistyped fields read as empty."""

    def __init__(self, value: object) -> None:
        self._fields: dict[str, Any] = value if isinstance(value, dict) else {}

    def __getitem__(self, name: str) -> "Fields":
        return Fields(self._fields.get(name))

    def each(self, name: str) -> list["Fields"]:
        items = self._fields.get(name)
        return [Fields(item) for item in items] if isinstance(items, list) else []

    def text(self, name: str, limit: int = 1000) -> str:
        value = self._fields.get(name)
        # A lone surrogate is valid JSON but cannot be encoded.
        return value[:limit].encode(errors="replace").decode() if isinstance(value, str) else ""

    def number(self, name: str) -> float | None:
        value = self._fields.get(name)
        usable = isinstance(value, float) and abs(value) < 1e15
        return value if usable else None

    def flag(self, name: str) -> bool:
        return self._fields.get(name) is True

    def id(self, name: str) -> str:
        """An id goes into paths and document names, so it must look like one."""
        value = self.text(name)
        return value if re.fullmatch(r"[A-Za-z0-9][\w-]{0,127}", value, re.ASCII) else ""

    def required_id(self, name: str) -> str:
        if not (value := self.id(name)):
            raise MalformedEventError(name)
        return value
