"""Shortening texts, in a way that shows that they were shortened."""

from collections.abc import Sequence

SHORTENED = "…[shortened]"
"""Tells a model that a text went on."""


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


def clip(text: str, limit: int) -> str:
    """A one-line preview, which shows that it was shortened."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
