"""Compares what each chat was sent with what it had asked for."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile

from tests.functions.reminders.year.wishes import Wish
from tests.support.reminders import DAY, TAIPEI

MARGIN = 10 * 60
"""How long crashes and stalls may hold up a firing, or a user's request."""
RECOVERY = 8 * DAY
"""The most that a lost task may cost, when the sweeps after it are lost as well."""
_SHOWN_TIME = re.compile(r"(\d+/\d+)（週.）(\d\d:\d\d)")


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


def judge(wish: Wish, lost: set, end: float, tally: Tally) -> None:
    """`lost` holds the chat and the due time of every timer that the queue dropped."""
    last = min(end, wish.ended_at + MARGIN)
    dues = list(takewhile(lambda due: due <= last, (each.timestamp() for each in wish.times)))
    by_name, shown = {_named(due): due for due in dues}, {}
    for text, at in wish.fired:
        due = by_name.get(_SHOWN_TIME.findall(text)[-1])
        if due is None or not due - 1 <= at <= wish.ended_at + MARGIN:
            tally.unwanted.append(f"{wish.name} was sent at {_named(at)}: {text}")
        elif due in shown:
            tally.doubled.append(f"{wish.name} was sent twice for {_named(due)}")
        else:
            shown[due] = (at, "遲到" in text)
    covered_until = 0.0
    for due in dues:
        at, marked = shown.get(due, (None, False))
        was_lost = (wish.chat, due) in lost
        if at and at - due <= MARGIN:
            tally.counts["fired on time"] += 1
        elif at and was_lost and marked and at - due <= RECOVERY:
            tally.counts["fired late and said so, after a lost task"] += 1
            covered_until = at
        elif not at and due <= covered_until:
            tally.counts["covered by the late firing before it"] += 1
        elif not at and last - due <= (RECOVERY if was_lost else 2 * MARGIN):
            tally.counts["ended before it could fire"] += 1
            covered_until = last
        else:
            tally.missed.append(f"{wish.name} missed {_named(due)}")


def _named(at: float) -> tuple[str, str]:
    local = datetime.fromtimestamp(at, TAIPEI)
    return f"{local.month}/{local.day}", f"{local:%H:%M}"
