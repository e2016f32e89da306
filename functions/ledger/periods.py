"""Runs of days, as a question names them and as an answer does."""

import re
from datetime import date, timedelta

from functions.ledger.book import Book, month_of
from functions.ledger.doubts import DoubtError
from functions.ledger.kinds import Entry
from functions.ledger.kinds.invoices import MINGUO_YEARS
from functions.ledger.writing import FIRST_DAY, MAX_DAYS_AHEAD
from shared.text.folding import fold

_MONTH = re.compile(r"(?:(\d{3,4}) ?[-/.年] ?|(\d{4}))?(\d{1,2}) ?(?:月份?)?", re.ASCII)


def typed_month(text: str, today: date) -> date | None:
    """The first day of 2026-12, 2026/12, 115年12月, 202612, or the last 12月."""
    if not (found := _MONTH.fullmatch(fold(text))) or not 1 <= (month := int(found[3])) <= 12:
        return None
    year = int(found[1] or found[2] or today.year - (month > today.month))
    year += MINGUO_YEARS if year < 1000 else 0
    return date(year, month, 1) if FIRST_DAY.year <= year <= today.year + 1 else None


def between(first: str, last: str, book: Book) -> tuple[date, date]:
    """With neither day, this month."""
    if not (first or last):
        return month_of(book.today)
    try:
        start = date.fromisoformat(first) if first else FIRST_DAY
        end = date.fromisoformat(last) if last else max(start, book.today)
    except ValueError:
        raise DoubtError("ledger.ask_period") from None
    latest = month_of(book.today + timedelta(MAX_DAYS_AHEAD))[1]
    if start > end or end < FIRST_DAY or start > latest:
        raise DoubtError("ledger.ask_period")
    if start <= FIRST_DAY:  # All time begins with the oldest entry.
        oldest = book.context.records(Entry).page(1, newest_first=False)[0]
        start = min(date.fromisoformat(oldest[0].value.day) if oldest else end, end)
    return start, min(end, latest)


def name(first: date, last: date, book: Book) -> str:
    texts = book.context.texts
    if (first, last) == month_of(first):
        key = "ledger.month" if first.year == book.today.year else "ledger.month_of_year"
        return texts(key, day=first)
    if (first, last) == (date(first.year, 1, 1), date(first.year, 12, 31)):
        return texts("ledger.year", day=first)
    if first == last:
        return texts("ledger.day", day=book.day(first))
    return texts("ledger.days", first=book.day(first), last=book.day(last))
