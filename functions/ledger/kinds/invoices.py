"""Uniform invoices, and which of them still wait for their lottery draw."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import ClassVar

from shared.records import Books, Derived
from shared.storage.store import IndexFields
from shared.text.folding import fold
from shared.turns import digest

MINGUO_YEARS = 1911
"""Taiwan's official years are counted from 1912."""


def invoice_number(written: str) -> str:
    """Empty unless it is two letters and eight digits."""
    number = re.sub(r"[\s-]", "", fold(written)).upper()
    return number if re.fullmatch("[A-Z]{2}[0-9]{8}", number) else ""


@dataclass(frozen=True)
class Period:
    """Two months that share a draw."""

    number: int
    """Counted from the year 0."""

    @classmethod
    def of(cls, day: date) -> "Period":
        return cls(day.year * 6 + (day.month - 1) // 2)

    @property
    def key(self) -> str:
        return f"{self.start:%Y-%m}"

    @property
    def start(self) -> date:
        return self._day(0, 1)

    @property
    def drawn(self) -> date:
        return self._day(2, 25)

    @property
    def claims_open(self) -> date:
        return self._day(3, 6)

    @property
    def claims_close(self) -> date:
        return self._day(6, 5)

    @property
    def expiry(self) -> float:
        """When nothing about its draw is needed any more."""
        return datetime.combine(self._day(7, 1), datetime.min.time(), UTC).timestamp()

    def _day(self, months_on: int, day: int) -> date:
        year, month = divmod(self.number * 2 + months_on, 12)
        return date(year, month + 1, day)


@dataclass(frozen=True)
class Invoice:
    number: str
    """Numbers are used again in other periods."""
    day: str
    business: bool = False
    """It has a buyer's tax id, so it cannot win."""

    @property
    def period(self) -> Period:
        return Period.of(date.fromisoformat(self.day))

    @property
    def entry_id(self) -> str:
        """Its entry is stored under this, so there can never be two."""
        return digest(self.period.key, self.number)[:16]


@dataclass(frozen=True)
class OfAPeriod(Derived):
    """Kept under the period's key."""

    expires_at: float = 0

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at)


@dataclass(frozen=True)
class Waiting(OfAPeriod):
    """The chats that have unchecked invoices."""

    BOT_WIDE: ClassVar[bool] = True
    chats: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tickets(OfAPeriod):
    """A chat's invoices that can win."""

    checked: dict[str, bool] = field(default_factory=dict)
    """By number."""

    @property
    def unchecked(self) -> list[str]:
        return [number for number, done in self.checked.items() if not done]

    @classmethod
    def mark(cls, books: Books, period: Period, changed: dict[str, bool | None]) -> None:
        """None takes an invoice out."""
        if period.expiry <= books.services.clock.now():
            return
        old = books.derived(cls, period.key)
        checked = {n: done for n, done in {**old.checked, **changed}.items() if done is not None}
        new = cls(period.expiry, checked) if checked else cls()
        books.keep(new, period.key)
        # All chats share the other document, so it is touched only when this one joins or leaves.
        if bool(old.unchecked) != bool(new.unchecked):
            waiting = books.derived(Waiting, period.key)
            chats = {*waiting.chats} - {books.chat} | ({books.chat} if new.unchecked else set())
            waiting = replace(waiting, expires_at=period.expiry, chats=tuple(sorted(chats)))
            books.keep(waiting if chats else Waiting(), period.key)
