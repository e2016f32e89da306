"""How release 1.1 stored reminders: one document for each chat."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from functions.reminders.kinds import agenda
from functions.reminders.kinds.rules import Rule
from shared.base import codec
from shared.protocol.fan_in import StepRecord
from shared.records import Books
from shared.storage.store import Row
from shared.turns import digest, step_key

Kind = Literal["reminder", "request"]
_TRACEABLE_SECONDS = 2 * 24 * 3600
"""For this long after a firing, its step's record is sure to exist if the step ended."""


@dataclass(frozen=True)
class Entry:
    id: str
    kind: Kind
    text: str
    rule: Rule
    due: float
    """The next firing, or 0 after the last."""
    user: str
    at: float
    messages: tuple[str, ...]
    version: str = ""
    language: str = ""
    fired: float = 0
    """When the latest firing was due, if it had not yet been seen to go out."""
    fired_at: float = 0


@dataclass(frozen=True)
class Book:
    COLLECTION: ClassVar[str] = "reminders"
    reminders: tuple[Entry, ...] = ()
    applied: tuple[str, ...] = ()
    push_cost: int = 1
    changed_at: float = 0
    left_at: float = 0


def opened(row: Row, books: Books) -> Iterator[tuple[Entry, float]]:
    """Each reminder, and the time after which its firings are still owed."""
    book, services = codec.loads(Book, row.body), books.services
    own, now = agenda.read(books.batch, books.chat), services.clock.now()
    sending, alarms, found = dict(own.sending), dict(own.alarms), []
    for each in book.reminders:
        since = each.due - 1 if each.due else max(each.fired, each.fired_at)
        if each.fired and now - each.fired_at < _TRACEABLE_SECONDS:
            turn = digest(agenda.AGENT, each.id, each.version, f"{each.fired:.0f}")
            if services.documents.get(StepRecord, step_key(turn, "1")):
                sending[turn] = each.fired_at
            else:  # It began to fire, and died before it had an answer.
                since = each.fired - 1
        alarms.setdefault(each.id, agenda.Alarm(each.kind, each.id, fired=since))
        found.append((each, since))
    left_at = max(own.left_at, book.left_at)
    agenda.write(
        books.batch,
        replace(own, alarms=alarms, sending=sending, cost=book.push_cost, left_at=left_at),
    )
    return iter(found)
