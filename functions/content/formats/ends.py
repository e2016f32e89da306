"""Keeping the start and end of a stream that is too long to hold."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def both_ends(items: Iterable[T], size: Callable[[T], int], limit: int) -> tuple[list[T], int]:
    """The first and last items, up to `limit` in size together, and how many there were."""
    first: list[T] = []
    last: deque[T] = deque()
    count = used = 0
    for item in items:
        count += 1
        used += size(item)
        if used <= limit * 2 / 3 and not last:
            first.append(item)
            continue
        last.append(item)
        while used > limit and len(last) > 1:
            used -= size(last.popleft())
    return [*first, *last], count
