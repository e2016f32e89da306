"""From a time as it was read to a rule. Nothing that a model wrote is trusted to make sense."""

import math
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import get_args
from zoneinfo import ZoneInfo

from functions.reminders import rules
from functions.reminders.book import Reminder
from functions.reminders.changing import UnusableError
from functions.reminders.reading import Weekday, When
from functions.reminders.rules import DAY_MINUTES, LAST, Rule
from shared import dates

_LEAP_YEAR = 2028
_END_OF_DAY = "24:00"


def changed_rule(when: When | None, old: Reminder, now: datetime) -> Rule:
    """Like `rule_from`, but a new hour keeps the old days, and a new day keeps the old hour."""
    if when is None or when.repeat != old.rule.repeat or when.in_seconds:
        return rule_from(when, now)
    here = str(now.tzinfo)
    if when.repeat == "minutes" or (when.zone or here) != (old.rule.zone or here):
        return rule_from(when, now)
    due = datetime.fromtimestamp(old.due, old.rule.zone_or(_zone(now)))
    names_days = bool(when.date or when.weekdays or when.month_days)
    if names_days and not when.times:
        when = replace(when, times=old.rule.times or (f"{due:%H:%M}",))
    if not old.rule.repeats:
        on_its_day = replace(when, date=str(due.date()))
        return rule_from(when if names_days else on_its_day, now)
    if not names_days:
        when = replace(
            when,
            weekdays=tuple(get_args(Weekday)[each] for each in old.rule.weekdays),
            week_of_month=old.rule.week_of_month,
            month_days=old.rule.month_days,
            month=old.rule.month,
            lunar=old.rule.lunar,
        )
    rule = rule_from(when, now)
    # Or every second week, say, would be counted afresh from today, and might change weeks.
    same_count = not when.date and rule.every == old.rule.every
    return replace(rule, first_day=old.rule.first_day) if same_count else rule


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
    when = _as_meant(when)
    every = 1 if when.repeat in ("working_days", "days_off") else when.every or 1
    last_day = str(date.fromisoformat(when.last_date)) if when.last_date else ""
    if when.repeat == "once":
        return _once(when, now)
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


def _as_meant(when: When) -> When:
    """Where `repeat` has no use for some of the other fields, those say what was meant.

    Leaving them out would set a schedule that fires when nobody asked for it.
    """
    if when.repeat == "minutes" and when.times[1:] and 0 < when.every < DAY_MINUTES:
        first, last = (rules.minutes_of(each) for each in (when.times[0], when.times[-1]))
        minutes = range(first, last + 1 + DAY_MINUTES * (last < first), when.every)
        times = tuple(f"{each // 60 % 24:02}:{each % 60:02}" for each in minutes)
        when = replace(when, repeat="days", every=1, times=times)
    if when.repeat == "minutes" and when.weekdays:
        raise UnusableError("reminders.ask_hours")
    if when.repeat in ("days", "weeks") and (when.month_days or when.week_of_month):
        # A model may fill in a field that it does not need, so plain weekdays come first.
        by_month = when.week_of_month or not when.weekdays
        return replace(when, repeat="years" if when.month else "months") if by_month else when
    if when.repeat in ("working_days", "days_off") and (when.month_days or when.week_of_month):
        raise UnusableError("reminders.ask_days")
    return when


def _once(when: When, now: datetime) -> Rule:
    """Several times on one day, or several days of one week, are a series that ends with them."""
    if len({*when.weekdays}) > 1:
        first = date.fromisoformat(when.date) if when.date else now.date()
        days = [_next_weekday(each, first) for each in when.weekdays]
        series = replace(when, repeat="weeks", date=str(min(days)), last_date=str(max(days)))
        return _rule(series, now)
    if len({*when.month_days}) > 1:
        raise UnusableError("reminders.ask_days")
    if when.times[1:]:
        day = str(_day(when, now) or now.date())
        return Rule("days", first_day=day, last_day=day, times=_times(when))
    return Rule("once", _start(when, now))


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
    if when.times == (_END_OF_DAY,):
        return rules.at_local((day or now.date()) + timedelta(days=1), "00:00", _zone(now))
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
        return _next_weekday(when.weekdays[0], now.date())
    if when.month_days:
        monthly = _with_days(Rule("years" if when.month else "months"), when, now.date())
        rule = replace(monthly, first_day=str(now.date()), times=_times(when))
        due = rules.next_after(rule, now.timestamp(), _zone(now))
        return datetime.fromtimestamp(due, now.tzinfo).date()
    return None


def _next_weekday(name: Weekday, since: date) -> date:
    return since + timedelta((dates.WEEKDAYS.index(name) - since.weekday()) % 7)


def _times(when: When) -> tuple[str, ...]:
    if not when.times:
        raise UnusableError("reminders.ask_hour" if when != When("once") else "reminders.ask_when")
    # A series has no 24:00, and 00:00 would be at the wrong end of its days.
    clocks = ("23:59" if each == _END_OF_DAY else each for each in when.times)
    parsed = (datetime.strptime(":".join(each.split(":")[:2]), "%H:%M") for each in clocks)
    return tuple(sorted({f"{each:%H:%M}" for each in parsed}))


def _zone(now: datetime) -> ZoneInfo:
    return ZoneInfo(str(now.tzinfo))
