"""When a reminder is due. Pure: a rule and a moment give the next moment."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import groupby, pairwise, takewhile
from typing import Literal
from zoneinfo import ZoneInfo

from shared import dates

Repeat = Literal["once", "minutes", "days", "weeks", "months", "years", "working_days", "days_off"]
Shift = Literal["earlier", "later"]
LAST = -1
"""Stands for the last day, or the last week, of a month."""
MAX_YEARS = 10
DAY_MINUTES = 24 * 60
_FREQUENCIES = {"days": "DAILY", "weeks": "WEEKLY", "months": "MONTHLY", "years": "YEARLY"}
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_DAY = timedelta(days=1)
_to_lunar = lru_cache(maxsize=512)(dates.to_lunar)
_from_lunar = lru_cache(maxsize=512)(dates.from_lunar)


@dataclass(frozen=True)
class Rule:
    """`once` and `minutes` count from `start`. The others go by the calendar and the wall clock."""

    repeat: Repeat
    start: float = 0
    """Nothing is due before it, so it is also where a paused series goes on."""
    first_day: str = ""
    """As YYYY-MM-DD. Every second week, say, is counted from here."""
    last_day: str = ""
    times: tuple[str, ...] = ()
    """As HH:MM, in order."""
    every: int = 1
    weekdays: tuple[int, ...] = ()
    """Monday is 0."""
    week_of_month: int = 0
    month_days: tuple[int, ...] = ()
    """A day that a month lacks, such as the 31st or 29 February, is that month's last."""
    month: int = 0
    lunar: bool = False
    """Whether `month` and `month_days` are lunar."""
    zone: str = ""
    """Only if the user named one. Otherwise the rule follows FANLINE_TIMEZONE."""
    on_day_off: Shift | None = None
    """Which way a monthly or yearly day moves to a working day, if it is not one."""
    end: float = 0
    """The last firing of a series that was given a number of firings."""
    skipped: tuple[float, ...] = ()
    extra: tuple[float, ...] = ()
    """Single firings that were taken out, and put in. One that was moved is in both."""

    @property
    def repeats(self) -> bool:
        return self.repeat != "once"

    def zone_or(self, usual: ZoneInfo) -> ZoneInfo:
        return ZoneInfo(self.zone) if self.zone else usual


def next_after(rule: Rule, after: float, usual: ZoneInfo) -> float:
    """0 if the rule has run out."""
    return next(occurrences(rule, after, usual), 0)


def between(rule: Rule, after: float, until: float, usual: ZoneInfo) -> Iterator[float]:
    return takewhile(lambda at: at <= until, occurrences(rule, after, usual))


def count_between(rule: Rule, after: float, until: float, usual: ZoneInfo) -> int:
    return sum(1 for _ in between(rule, after, until, usual))


def occurrences(rule: Rule, after: float, usual: ZoneInfo) -> Iterator[float]:
    """In order, strictly after `after`."""
    regular = takewhile(lambda at: not 0 < rule.end < at, _regular(rule, after, usual))
    kept = (at for at in regular if at not in rule.skipped)
    extra = sorted(at for at in rule.extra if at > after)
    return (at for at, _ in groupby(heapq.merge(kept, extra)))


def _regular(rule: Rule, after: float, usual: ZoneInfo) -> Iterator[float]:
    """A time that daylight saving skips comes an hour later, and one that it repeats comes once."""
    after = max(after, rule.start - 1)
    zone = rule.zone_or(usual)
    today = datetime.fromtimestamp(after, zone).date()
    last = today + timedelta(days=366 * MAX_YEARS)
    if rule.last_day:
        last = min(last, date.fromisoformat(rule.last_day))
    if not rule.repeats:
        yield from [rule.start] if rule.start > after else []
    elif rule.repeat == "minutes":
        step = rule.every * 60
        first = rule.start + max((after - rule.start) // step + 1, 0) * step
        yield from range(int(first), int(at_local(last + _DAY, "00:00", zone)), step)
    else:
        day = max(today, date.fromisoformat(rule.first_day))
        while day <= last:
            if falls_on(rule, day):
                moments = {at_local(day, each, zone) for each in rule.times}
                yield from sorted(at for at in moments if at > after)
            day += _DAY


def at_local(day: date, clock: str, zone: ZoneInfo) -> float:
    return datetime.combine(day, time.fromisoformat(clock), zone).timestamp()


def falls_on(rule: Rule, day: date) -> bool:
    if not rule.on_day_off:
        return _is_its_day(rule, day)
    if not dates.is_working_day(day):
        return False
    # A working day stands in for the run of days off that follows it, or that came before it.
    step = _DAY if rule.on_day_off == "earlier" else -_DAY
    while not _is_its_day(rule, day):
        day += step
        if dates.is_working_day(day):
            return False
    return True


def _is_its_day(rule: Rule, day: date) -> bool:
    first = date.fromisoformat(rule.first_day)
    match rule.repeat:
        case "days":
            return (day - first).days % rule.every == 0
        case "weeks":
            weeks = ((day - first).days + first.weekday()) // 7
            return day.weekday() in rule.weekdays and weeks % rule.every == 0
        case "working_days" | "days_off":
            listed = not rule.weekdays or day.weekday() in rule.weekdays
            return listed and dates.is_working_day(day) == (rule.repeat == "working_days")
        case "months":
            months = (day.year - first.year) * 12 + day.month - first.month
            return months % rule.every == 0 and _is_its_day_of_month(rule, day)
    if rule.lunar:
        years = (day.year - 1, day.year)
        return any(day == _from_lunar(y, rule.month, d) for y in years for d in rule.month_days)
    in_its_year = (day.year - first.year) % rule.every == 0
    return in_its_year and day.month == rule.month and _is_its_day_of_month(rule, day)


def _is_its_day_of_month(rule: Rule, day: date) -> bool:
    if rule.week_of_month:
        is_last = (day + 7 * _DAY).month != day.month
        in_week = is_last if rule.week_of_month == LAST else week_of(day) == rule.week_of_month
        return in_week and day.weekday() in rule.weekdays
    number, tomorrow = (_to_lunar(d).day if rule.lunar else d.day for d in (day, day + _DAY))
    ends_month = tomorrow == 1 and any(each == LAST or each > number for each in rule.month_days)
    return number in rule.month_days or ends_month


def week_of(day: date) -> int:
    return (day.day + 6) // 7


def shortest_gap(rule: Rule) -> int:
    """The fewest minutes between two firings. For a calendar rule it is at most a day."""
    if rule.repeat == "minutes":
        return rule.every
    minutes = [minutes_of(each) for each in rule.times] or [0]
    return min(b - a for a, b in pairwise([*minutes, minutes[0] + DAY_MINUTES]))


def minutes_of(clock: str) -> int:
    """Since midnight. Raises ValueError for what is not a time of day."""
    hour, minute = map(int, clock.split(":")[:2])
    if not (0 <= minute < 60 and 0 <= hour * 60 + minute <= DAY_MINUTES):
        raise ValueError("no such time")
    return hour * 60 + minute


def recurrence(rule: Rule) -> str:
    """In RFC 5545's words. Empty for a rule that a calendar would follow differently."""
    days = [LAST if each == 31 else each for each in rule.month_days]
    clamped = rule.month in (0, 2) and max(days, default=0) > 28
    irregular = rule.lunar or rule.on_day_off or rule.end or rule.skipped or rule.extra
    if rule.repeat not in _FREQUENCIES or rule.times[1:] or clamped or irregular:
        return ""
    parts = {
        "FREQ": _FREQUENCIES[rule.repeat],
        "INTERVAL": rule.every,
        "BYMONTH": rule.month,
        "BYDAY": ",".join(f"{rule.week_of_month or ''}{_WEEKDAYS[day]}" for day in rule.weekdays),
        "BYMONTHDAY": ",".join(map(str, days)),
        "UNTIL": rule.last_day.replace("-", ""),
    }
    return "RRULE:" + ";".join(f"{name}={value}" for name, value in parts.items() if value)
