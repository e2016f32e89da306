"""From a time as it was read to a rule. Nothing that a model wrote is trusted to make sense.

Each field of the reading is either honoured or asked about. Dropping one would set a schedule that
fires when nobody asked for it.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import islice, pairwise
from zoneinfo import ZoneInfo

from functions.reminders.kinds import rules
from functions.reminders.kinds.rules import DAY_MINUTES, LAST, Rule
from functions.reminders.reading import Weekday, When
from shared import dates

MAX_COUNT = 1000
_LEAP_YEAR = 2028
_END_OF_DAY = "24:00"
_DAY = timedelta(days=1)
_DAY_FIELDS = ("weekdays", "week_of_month", "month_days", "month", "lunar", "on_day_off")
_HONOURED = {
    "once": _DAY_FIELDS,
    "minutes": (),
    "days": (),
    "weeks": ("weekdays",),
    "months": tuple(each for each in _DAY_FIELDS if each != "month"),
    "years": _DAY_FIELDS,
    "working_days": ("weekdays",),
    "days_off": ("weekdays",),
}


class UnusableError(Exception):
    """Something that the user can put right by answering. `key` is the question's text."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values


def rule_from(when: When | None, now: datetime) -> Rule:
    """Raises UnusableError, with the question to ask."""
    if when is None:
        raise UnusableError("reminders.ask_when")
    named = when.zone if when.zone != str(now.tzinfo) else ""
    with checked():
        there = in_zone(now, when.zone)
        return counted(replace(_rule(when, there), zone=named), when.count, there)


@contextmanager
def checked() -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError):
        raise UnusableError("reminders.no_such_time") from None


def in_zone(now: datetime, name: str) -> datetime:
    try:
        return now.astimezone(ZoneInfo(name)) if name else now
    except (KeyError, ValueError, OSError):
        raise UnusableError("reminders.ask_zone") from None


def zone_of(now: datetime) -> ZoneInfo:
    return ZoneInfo(str(now.tzinfo))


def counted(rule: Rule, count: int, now: datetime) -> Rule:
    """The series, ended after so many more firings."""
    if not count or not rule.repeats:
        return rule
    if count > MAX_COUNT:
        raise UnusableError("reminders.ask_how")
    firings = islice(rules.occurrences(rule, now.timestamp(), zone_of(now)), count)
    return replace(rule, end=max(firings, default=0))


def _rule(when: When, now: datetime) -> Rule:
    if min(when.every, when.in_seconds, when.count) < 0:
        raise ValueError
    if when.in_seconds > rules.MAX_YEARS * 366 * DAY_MINUTES * 60:
        raise UnusableError("reminders.too_far", years=rules.MAX_YEARS)
    when = _as_meant(when)
    repeat, every = when.repeat or "once", when.every or 1
    unused = [name for name in _DAY_FIELDS if getattr(when, name) and name not in _HONOURED[repeat]]
    if repeat == "minutes" and unused == ["weekdays"]:
        raise UnusableError("reminders.ask_hours")
    has_no_interval = repeat in ("once", "working_days", "days_off") or when.lunar
    if when.unsupported or unused or (every > 1 and has_no_interval):
        raise UnusableError("reminders.ask_how")
    if repeat == "once":
        return _once(when, now)
    last_day = str(_date(when.last_date)) if when.last_date else ""
    if repeat == "minutes":
        return Rule("minutes", _anchor(when, now), every=every, last_day=last_day)
    first = _date(when.date) if when.date else (now + timedelta(seconds=when.in_seconds)).date()
    if when.year and not when.date:
        first = max(first, date(when.year, 1, 1))
    rule = Rule(repeat, first_day=str(first), last_day=last_day, times=_times(when))
    rule = _with_days(rule, when, first)
    # Every second week, say, counts from the first firing since the day named, or else from now.
    since = rules.at_local(first, "00:00", zone_of(now)) - 1 if when.date else now.timestamp()
    if every > 1 and (due := rules.next_after(rule, since, zone_of(now))):
        rule = replace(rule, first_day=str(datetime.fromtimestamp(due, now.tzinfo).date()))
    return replace(rule, every=every, on_day_off=when.on_day_off)


def _as_meant(when: When) -> When:
    """Where the other fields say without doubt what `repeat` should have been, it follows them."""
    repeat, plain = when.repeat or "once", when.every <= 1
    if repeat == "minutes" and when.times[1:] and 0 < when.every < DAY_MINUTES:
        first, last = (rules.minutes_of(each) for each in (when.times[0], when.times[-1]))
        minutes = range(first, last + 1 + DAY_MINUTES * (last < first), when.every)
        times = tuple(f"{each // 60 % 24:02}:{each % 60:02}" for each in minutes)
        if {rules.minutes_of(each) for each in when.times[1:-1]} - {*map(rules.minutes_of, times)}:
            raise UnusableError("reminders.ask_how")
        return _as_meant(replace(when, repeat="days", every=1, times=times))
    if repeat == "once" and when.last_date not in ("", when.date) and not when.month_days:
        return _as_meant(replace(when, repeat="days"))
    if repeat == "working_days" and when.month_days in ((LAST,), (1,)):
        return replace(
            when,
            repeat="years" if when.month else "months",
            on_day_off="earlier" if when.month_days == (LAST,) else "later",
        )
    if repeat in ("days", "weeks") and plain and (when.month_days or when.week_of_month):
        return replace(when, repeat="years" if when.month else "months")
    if repeat == "days" and plain and when.weekdays:
        return replace(when, repeat="weeks")
    if repeat == "working_days" and {*when.weekdays} == {*dates.WEEKDAYS[:5]}:
        return replace(when, weekdays=())
    if repeat == "months" and when.date and when.month == _date(when.date).month:
        return replace(when, month=0)
    return when


def _anchor(when: When, now: datetime) -> float:
    """Where an interval is counted from. That may be in the past."""
    if when.times[1:]:
        raise UnusableError("reminders.ask_how")
    if when.times or when.date:
        return _moment(_day(when, now) or now.date(), _clocks(when)[0], now)
    return math.ceil(now.timestamp()) + (when.in_seconds or when.every * 60)


def _once(when: When, now: datetime) -> Rule:
    """Several times, or several days of one week, are a series that ends with the last of them."""
    if when.count > max(len(when.times), 1) * max(len(when.weekdays), 1):
        raise UnusableError("reminders.ask_how")
    if len({*when.weekdays}) > 1 and not when.week_of_month:
        first = _date(when.date) if when.date else now.date()
        days = [_next_weekday(each, first) for each in when.weekdays]
        series = replace(when, repeat="weeks", date=str(min(days)), last_date=str(max(days)))
        return _rule(series, now)
    if len({*when.month_days}) > 1 or len({*when.weekdays}) > 1:
        raise UnusableError("reminders.ask_days")
    if when.in_seconds and not when.times:
        later = now + timedelta(seconds=when.in_seconds)
        if _day(when, now) != later.date():
            raise UnusableError("reminders.ask_hour")
        return Rule("once", math.ceil(now.timestamp()) + when.in_seconds)
    first_due, *others = _moments(when, now)
    if not others or first_due <= now.timestamp():  # One that has passed is asked about.
        return Rule("once", first_due)
    start, end = (datetime.fromtimestamp(at, now.tzinfo) for at in (first_due, others[-1]))
    times = _times(replace(when, times=tuple(t.replace(_END_OF_DAY, "00:00") for t in when.times)))
    rule = Rule("days", first_day=str(start.date()), last_day=str(end.date()), times=times)
    if start.date() == end.date():
        return rule
    return replace(rule, start=first_due, last_day="", end=others[-1])


def _moments(when: When, now: datetime) -> list[float]:
    """A time of day with no date is the next one."""
    day, clocks = _day(when, now), _clocks(when)
    if day is None:
        today = [(_moment(now.date(), each, now), each) for each in clocks]
        tomorrow = now.date() + _DAY
        return sorted(
            {at if at > now.timestamp() else _moment(tomorrow, each, now) for at, each in today}
        )
    moments = [_moment(day, clocks[0], now)]
    for before, clock in pairwise(clocks):
        # "23:00 and 06:00" runs overnight, but "15:00 and 09:00" is only out of order.
        if rules.minutes_of(before) - rules.minutes_of(clock) > DAY_MINUTES / 2:
            day += _DAY
        moments.append(_moment(day, clock, now))
    return sorted({*moments})


def _moment(day: date, clock: str, now: datetime) -> float:
    if clock == _END_OF_DAY:
        day, clock = day + _DAY, "00:00"
    return rules.at_local(day, clock, zone_of(now))


def _day(when: When, now: datetime) -> date | None:
    """The one day that is meant, if any field names it."""
    by_month = when.month_days or when.week_of_month or when.month
    if when.date and not by_month:
        day = _date(when.date)
    elif by_month:
        day = _day_of_month(when, now)
    elif when.in_seconds:
        day = (now + timedelta(seconds=when.in_seconds)).date()
    elif when.weekdays:
        day = _next_weekday(when.weekdays[0], now.date())
    elif when.year or when.lunar or when.on_day_off:
        raise UnusableError("reminders.ask_which_day")
    else:
        return None
    if when.weekdays and not when.on_day_off and dates.WEEKDAYS[day.weekday()] not in when.weekdays:
        raise UnusableError("reminders.ask_which_day")
    while when.on_day_off and not dates.is_working_day(day):
        day += -_DAY if when.on_day_off == "earlier" else _DAY
    return day


def _day_of_month(when: When, now: datetime) -> date:
    """The next day that fits. A date that is given as well has to fit."""
    given = _date(when.date) if when.date else None
    named = replace(when, weekdays=when.weekdays if when.week_of_month else ())
    rule = _with_days(Rule("years" if when.month else "months"), named, given or now.date())
    rule = replace(rule, first_day=str(now.date()), times=_times(when))
    if given:
        shifted = replace(rule, on_day_off=when.on_day_off)
        if rules.falls_on(rule, given) or rules.falls_on(shifted, given):
            return given
        if not when.lunar or (given.month, given.day) != (rule.month, *rule.month_days):
            raise UnusableError("reminders.ask_which_day")
    # What is left of a date here is a lunar one, written as if it were solar.
    year, since = when.year or (given.year if given else 0), now.timestamp()
    if year and not when.month:
        raise UnusableError("reminders.ask_which_day")
    if year:
        new_year = dates.from_lunar(year, 1, 1) if when.lunar else date(year, 1, 1)
        rule, since = replace(rule, first_day=str(new_year)), _moment(new_year, "00:00", now) - 1
    due = datetime.fromtimestamp(rules.next_after(rule, since, zone_of(now)), now.tzinfo)
    if not when.lunar and max(when.month_days, default=0) > due.day:  # That month is too short.
        raise ValueError
    return due.date()


def _with_days(rule: Rule, when: When, first: date) -> Rule:
    """A series that names no day, but does name its first date, takes its days from that."""
    weekdays = tuple(sorted({dates.WEEKDAYS.index(each) for each in when.weekdays}))
    if rule.repeat == "weeks" and not weekdays and not when.date:
        raise UnusableError("reminders.ask_days")
    if rule.repeat == "weeks":
        return replace(rule, weekdays=weekdays or (first.weekday(),))
    if rule.repeat not in ("months", "years"):
        return replace(rule, weekdays=weekdays)
    on = dates.to_lunar(first) if when.lunar else first
    month = (when.month or (on.month if when.date else 0)) if rule.repeat == "years" else 0
    days = when.month_days or ((on.day,) if when.date else ())
    by_weekday = bool(weekdays or when.week_of_month)
    if by_weekday and (when.month_days or when.lunar or not (weekdays and when.week_of_month)):
        raise UnusableError("reminders.ask_days")
    if not (days or by_weekday) or (rule.repeat == "years" and not month):
        raise UnusableError("reminders.ask_days")
    if not 0 <= month <= 12 or when.week_of_month not in (LAST, 0, 1, 2, 3, 4):
        raise ValueError
    if by_weekday:
        return replace(rule, month=month, weekdays=weekdays, week_of_month=when.week_of_month)
    if when.lunar:
        days = tuple(30 if each == LAST and month else each for each in days)
    for each in {*days} - {LAST}:
        # Each raises for a day that the month never has.
        if when.lunar:
            dates.from_lunar(_LEAP_YEAR, month or 1, each)
        else:
            date(_LEAP_YEAR, month or 1, each)
    ordered = tuple(sorted({*days}, key=lambda each: (each == LAST, each)))
    return replace(rule, month=month, month_days=ordered, lunar=when.lunar)


def _date(text: str) -> date:
    day = date.fromisoformat(text)
    if day.year < 1971:  # Too early for a timestamp.
        raise ValueError
    return day


def _next_weekday(name: Weekday, since: date) -> date:
    return since + timedelta((dates.WEEKDAYS.index(name) - since.weekday()) % 7)


def _clocks(when: When) -> list[str]:
    """As HH:MM, in the order given."""
    if not when.times:
        said = replace(when, repeat=None, every=0) != When() or when.repeats
        raise UnusableError("reminders.ask_hour" if said else "reminders.ask_when")
    return ["{:02}:{:02}".format(*divmod(rules.minutes_of(each), 60)) for each in when.times]


def _times(when: When) -> tuple[str, ...]:
    # A series has no 24:00, and 00:00 would be at the wrong end of its days.
    return tuple(sorted({each.replace(_END_OF_DAY, "23:59") for each in _clocks(when)}))
