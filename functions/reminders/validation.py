"""From a time as it was read to a rule. Nothing that a model wrote is trusted to make sense."""

import math
from dataclasses import replace
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from functions.reminders import rules
from functions.reminders.changing import UnusableError
from functions.reminders.reading import When
from functions.reminders.rules import LAST, Rule
from shared import dates

_LEAP_YEAR = 2028


def rule_from(when: When | None, now: datetime) -> Rule:
    """Raises UnusableError, with the question to ask."""
    if when is None:
        raise UnusableError("reminders.ask_when")
    try:
        zone = ZoneInfo(when.zone) if when.zone else None
    except (KeyError, ValueError, OSError):
        raise UnusableError("reminders.ask_zone") from None
    named = when.zone if when.zone != str(now.tzinfo) else ""
    try:
        return replace(_rule(when, now.astimezone(zone or now.tzinfo)), zone=named)
    except (ValueError, OverflowError):
        raise UnusableError("reminders.no_such_time") from None


def _rule(when: When, now: datetime) -> Rule:
    if when.every < 0 or when.in_seconds < 0:
        raise ValueError
    every = 1 if when.repeat in ("working_days", "days_off") else when.every or 1
    last_day = str(date.fromisoformat(when.last_date)) if when.last_date else ""
    if when.repeat == "once":
        if when.times[1:]:  # Several times on one day are a series that lasts that day.
            day = str(_day(when, now) or now.date())
            return Rule("days", first_day=day, last_day=day, times=_times(when))
        return Rule("once", _start(when, now))
    if when.repeat == "minutes":
        named = when.times or when.in_seconds or when.date
        start = _start(when, now) if named else math.ceil(now.timestamp()) + every * 60
        return Rule("minutes", start, every=every, last_day=last_day)
    first = date.fromisoformat(when.date) if when.date else now.date()
    rule = Rule(when.repeat, first_day=str(first), last_day=last_day, times=_times(when))
    rule = _with_days(rule, when, first)
    if every > 1 and rule.lunar:
        raise UnusableError("reminders.ask_days")
    # Every second week, say, counts from the first firing, which may not be in this week.
    if every > 1 and (due := rules.next_after(rule, now.timestamp(), _zone(now))):
        rule = replace(rule, first_day=str(datetime.fromtimestamp(due, now.tzinfo).date()))
    return replace(rule, every=every)


def _with_days(rule: Rule, when: When, first: date) -> Rule:
    """A series that names no day, but does name its first date, takes its days from that."""
    weekdays = tuple(sorted({dates.WEEKDAYS.index(each) for each in when.weekdays}))
    if rule.repeat == "weeks" or (rule.repeat == "days" and weekdays):
        if not weekdays and not when.date:
            raise UnusableError("reminders.ask_days")
        return replace(rule, repeat="weeks", weekdays=weekdays or (first.weekday(),))
    if rule.repeat not in ("months", "years"):
        return rule
    on = dates.to_lunar(first) if when.lunar else first
    month = (when.month or (on.month if when.date else 0)) if rule.repeat == "years" else 0
    days = when.month_days or ((on.day,) if when.date else ())
    by_weekday = bool(weekdays and when.week_of_month)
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


def _start(when: When, now: datetime) -> float:
    """A time of day with no date is the next one."""
    if when.in_seconds and not when.times:
        return math.ceil(now.timestamp()) + when.in_seconds
    day = _day(when, now)
    clock = _times(when)[0]
    start = rules.at_local(day or now.date(), clock, _zone(now))
    if not day and start <= now.timestamp():
        return rules.at_local(now.date() + timedelta(days=1), clock, _zone(now))
    return start


def _day(when: When, now: datetime) -> date | None:
    if when.lunar and when.month and when.month_days:
        return dates.next_lunar(when.month, when.month_days[0], now.date())
    if when.date:
        day = date.fromisoformat(when.date)
        if day.year < 1971:  # Too early for a timestamp.
            raise ValueError
        return day
    if when.in_seconds:
        return (now + timedelta(seconds=when.in_seconds)).date()
    if when.weekdays:
        return now.date() + timedelta((dates.WEEKDAYS.index(when.weekdays[0]) - now.weekday()) % 7)
    return None


def _times(when: When) -> tuple[str, ...]:
    if not when.times:
        raise UnusableError("reminders.ask_hour" if when != When("once") else "reminders.ask_when")
    parsed = (datetime.strptime(":".join(each.split(":")[:2]), "%H:%M") for each in when.times)
    return tuple(sorted({f"{each:%H:%M}" for each in parsed}))


def _zone(now: datetime) -> ZoneInfo:
    return ZoneInfo(str(now.tzinfo))
