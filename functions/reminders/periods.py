"""The days, and the hours of those days, that a question is about."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import chain
from zoneinfo import ZoneInfo

from functions.reminders.kinds import Reminder, rules
from functions.reminders.kinds.reserving import DAY_SECONDS
from functions.reminders.reading import Period
from functions.reminders.validation import checked


@dataclass(frozen=True)
class Span:
    start: float
    end: float
    minutes: tuple[int, ...]
    """The first and the last of each day."""
    zone: ZoneInfo
    name: str

    def in_hours(self, at: float) -> bool:
        minute = rules.minutes_of(f"{datetime.fromtimestamp(at, self.zone):%H:%M}")
        first, last = self.minutes
        return first <= minute <= last if first <= last else not last < minute < first

    def has(self, reminder: Reminder, now: float) -> bool:
        """Whether it is still to fire in this span."""
        after = max(self.start - 1, now)
        until = min(self.end - 1, after + 366 * DAY_SECONDS)
        due = reminder.next_after(after, self.zone)
        later = rules.between(reminder.rule, due, until, self.zone)
        return 0 < due < self.end and any(map(self.in_hours, chain([due], later)))


def span(period: Period, today: date, zone: ZoneInfo, latest: date) -> Span:
    with checked():
        days = [date.fromisoformat(d or str(today)) for d in (period.first_day, period.last_day)]
        first, last = min(days), min(max(days), latest)
        minutes = tuple(map(rules.minutes_of, (period.start or "00:00", period.end or "24:00")))
        start, end = (rules.at_local(d, "00:00", zone) for d in (first, last + timedelta(days=1)))
    name = " – ".join(dict.fromkeys(f"{each.month}/{each.day}" for each in (first, last)))
    return Span(start, end, minutes, zone, name)
