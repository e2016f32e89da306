"""Each month's sums, so that a question reads a document a month, however many entries it has."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, NamedTuple

from functions.ledger.kinds.categories import tallied
from shared.records import Books, Derived

Flow = Literal["spent", "income", "paid", "others", "count"]
"""`spent` is by who shares it, less refunds, and `paid` by who laid it out. In a 1:1 chat, what
other people share is `others`, and no part of the user's spending. `count` counts purchases."""


class Sum(NamedTuple):
    day: str
    flow: Flow
    category: str
    person: str
    """A `Person.key`, or empty."""
    amount: int


@dataclass(frozen=True)
class Month(Derived):
    """Kept under YYYY-MM."""

    cells: dict[str, dict[str, int]] = field(default_factory=dict)
    """By the day of the month, flow and category, and then by person."""

    @classmethod
    def post(cls, books: Books, month: str, sums: Iterable[Sum], by: int) -> None:
        cells = dict(books.derived(cls, month).cells)
        for each in sums:
            key = f"{each.day[8:]} {each.flow} {each.category}"
            cells[key] = tallied(cells.get(key, {}), each.person, by * each.amount)
        books.keep(cls({key: people for key, people in cells.items() if people}), month)


def between(books: Books, first: date, last: date) -> Iterator[Sum]:
    """Both days are included."""
    numbers = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    months = [f"{n // 12:04}-{n % 12 + 1:02}" for n in numbers]
    low, high = first.isoformat(), last.isoformat()
    for month, kept in books.all_derived(Month, months).items():
        for key, people in kept.cells.items():
            flow: Any
            number, flow, category = key.split(" ", 2)
            if low <= (day := f"{month}-{number}") <= high:
                yield from (Sum(day, flow, category, *each) for each in people.items())


@dataclass(frozen=True)
class Latest(Derived):
    """The entries that were added last, whichever days they are for."""

    KEPT = 20
    added: dict[str, float] = field(default_factory=dict)
    """When, by id. The newest is last."""

    @classmethod
    def note(cls, books: Books, id: str, at: float | None) -> None:
        """With no time, the entry has gone."""
        added = {each: when for each, when in books.derived(cls).added.items() if each != id}
        added |= {} if at is None else {id: at}
        books.keep(cls(dict(sorted(added.items(), key=lambda each: each[::-1])[-cls.KEPT :])))
