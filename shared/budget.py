"""Sharing a limited length between texts."""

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
