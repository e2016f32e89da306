"""One step's view of the ledger. It notes each change, for the receipt."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any

from functions.ledger.kinds import Entry
from functions.ledger.kinds.entries import midnight, short_day
from shared.context import Context
from shared.records import Books, Kind, Record, Verb
from shared.records.kinds import K


@dataclass(frozen=True)
class Done:
    verb: Verb
    record: Record[Any]
    old: Kind | None = None


@dataclass
class Book:
    context: Context
    done: list[Done] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """For the receipt or the proposal."""
    renamed: list[str] = field(default_factory=list)
    """Lines for the receipt, each of which stands for many edits."""
    only_asked: bool = False
    """The message has questions, and nothing to enter."""

    @property
    def sums(self) -> Books:
        return self.context.draft.archive

    @property
    def today(self) -> date:
        """When the message was sent, which may be before the midnight that has just passed."""
        return datetime.fromtimestamp(self.context.turn.at, self.context.settings.zone).date()

    def day(self, day: date) -> str:
        return short_day(day, self.context.reader)

    def entries(self, first: date, last: date) -> Iterator[Record[Entry]]:
        """The latest day first."""
        start, end = midnight(first), midnight(last + timedelta(1))
        return self.context.records(Entry).between(start, end, newest_first=True)

    def add(self, value: Kind, id: str = "") -> None:
        self.done.append(Done("added", self.context.records(type(value)).add(value, id)))

    def put(self, record: Record[K] | None, value: K, id: str = "") -> None:
        """Edit the record, or add it if there is none."""
        if record is None:
            self.add(value, id)
        elif (edited := self.context.records(type(value)).edit(record, value)) != record:
            self.done.append(Done("changed", edited, record.value))

    def delete(self, record: Record[K], replaced: bool = False) -> None:
        self.context.records(type(record.value)).delete(record, replaced=replaced)
        self.done.append(Done("deleted", record))

    def remark(self, key: str, **values: object) -> None:
        self.remarks.append(self.context.texts(key, **values))


def month_of(day: date) -> tuple[date, date]:
    """Its first day and its last."""
    first = day.replace(day=1)
    return first, (first + timedelta(31)).replace(day=1) - timedelta(1)
