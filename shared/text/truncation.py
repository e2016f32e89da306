"""Shortening texts, in a way that shows that they were shortened."""

from collections.abc import Sequence

SHORTENED = "…[shortened]"
"""Tells a model that a text went on."""
MIDDLE_LEFT_OUT = "…[shortened: the middle is left out]…"
_IN_NUMBERS = "0123456789,.-"


def fair_share(lengths: Sequence[int], total: int) -> int:
    """The most that one text may keep: short texts stay whole, and long ones share the rest."""
    left = total
    for done, length in enumerate(sorted(lengths)):
        if length > (share := left // (len(lengths) - done)):
            return share
        left -= length
    return total


def bounded(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + SHORTENED


def keep_ends(text: str, limit: int) -> str:
    """At most `limit` characters: two thirds from the start, and a third from the end.

    It cuts between lines where it can, and otherwise never inside a number.
    """
    if len(text) <= limit:
        return text
    room = max(limit - len(MIDDLE_LEFT_OUT) - 2, 0)
    start, end = text[: room - room // 3], text[len(text) - room // 3 :]
    last_break, first_break = start.rfind("\n", -len(start) // 10), end.find("\n", 0, len(end) // 5)
    start = start[:last_break] if last_break >= 0 else start[:-30] + start[-30:].rstrip(_IN_NUMBERS)
    end = end[first_break + 1 :] if first_break >= 0 else end[:30].lstrip(_IN_NUMBERS) + end[30:]
    return f"{start}\n{MIDDLE_LEFT_OUT}\n{end}"


def clip(text: str, limit: int) -> str:
    """A one-line preview, which shows that it was shortened."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
