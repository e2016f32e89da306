"""Compares what each chat was sent with what it had asked for."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile

from tests.functions.reminders.year.wishes import Wish
from tests.support.reminders import TAIPEI

MARGIN = 15 * 60
"""How long crashes, stalls and the wait for a tick may hold up a firing or a request."""
_SHOWN_TIME = re.compile(r"(\d+/\d+)（週.）(\d\d:\d\d)(?!（台灣時間)")


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)
    missed: list = field(default_factory=list)
    doubled: list = field(default_factory=list)
    unwanted: list = field(default_factory=list)
    """After a cancel, an edit or an erasure, or at a time that was never asked for."""

    @property
    def faults(self):
        return [*self.missed, *self.doubled, *self.unwanted]


def judge(wish: Wish, outages: list, warnings: list, end: float, tally: Tally) -> None:
    """`outages` are spans of time. `warnings` are when the chat was warned, and its words."""
    dues = list(takewhile(lambda due: due <= end, (each.timestamp() for each in wish.times)))
    by_name, shown = {_named(due): due for due in dues}, {}

    def stood(due, margin):
        return any(start - margin <= due <= until + margin for start, until in wish.spans)

    for text, at, marked in wish.fired:
        for name in _SHOWN_TIME.findall(text):
            if (due := by_name.get(name)) is None or not stood(due, MARGIN) or at < due - 1:
                tally.unwanted.append(f"{wish.name} was sent at {_named(at)}: {text}")
            elif due in shown:
                tally.doubled.append(f"{wish.name} was sent twice for {name}")
            else:
                shown[due] = (at, marked)
    for due in (each for each in dues if stood(each, -MARGIN) and each < end - MARGIN):
        at, marked = shown.get(due, (None, False))
        back_at = max(
            (until for start, until in outages if start - MARGIN <= due <= until), default=0
        )
        if at and at - due <= MARGIN and (marked or at - due < 180):
            tally.counts[
                "pushed on time" if at - due < 180 else "pushed minutes late, and said so"
            ] += 1
        elif at and marked and at <= back_at + MARGIN:
            tally.counts["pushed after an outage, and said so"] += 1
        elif any(_warns_of(due, *each) for each in warnings):
            tally.counts["not pushed, as the chat had been warned"] += 1
        else:
            tally.missed.append(f"{wish.name} missed {_named(due)}, shown {at and _named(at)}")


def _warns_of(due: float, at: float, text: str) -> bool:
    day, clock = _SHOWN_TIME.findall(text)[0]
    warned, local = (datetime.fromtimestamp(each, TAIPEI) for each in (at, due))
    named = (int(day.split("/")[1]), clock) <= (local.day, f"{local:%H:%M}")
    return at < due and warned.month == local.month and named


def _named(at: float) -> tuple[str, str]:
    local = datetime.fromtimestamp(at, TAIPEI)
    return f"{local.month}/{local.day}", f"{local:%H:%M}"
