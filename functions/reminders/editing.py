"""Changing a rule. What was not said stays as it was, and so does a series' anchor."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import islice
from typing import get_args

from functions.reminders import validation
from functions.reminders.kinds import rules
from functions.reminders.kinds.rules import DAY_MINUTES, LAST, Rule
from functions.reminders.reading import Weekday, When
from functions.reminders.validation import UnusableError, zone_of
from shared import dates


def changed(old: Rule, when: When | None, now: datetime) -> Rule:
    """Raises UnusableError, with the question to ask."""
    if when is None or when == When():
        raise UnusableError("reminders.ask_when")
    when = replace(when, repeat=when.repeat or old.repeat, zone=when.zone or old.zone)
    with validation.checked():
        rule = _series(old, when, now) if old.repeats else _single(old, when, now)
        # "Every day" may be read with no interval. If that changes nothing, it was what they meant.
        if rule == old and old.every > 1 and when == When(old.repeat, 0, zone=old.zone):
            return changed(old, replace(when, every=1), now)
    return rule


def _single(old: Rule, when: When, now: datetime) -> Rule:
    """A new hour keeps the day, and a new day keeps the hour."""
    due = datetime.fromtimestamp(old.start, old.zone_or(zone_of(now)))
    if not when.in_seconds:
        when = replace(when, times=when.times or (f"{due:%H:%M}",))
        if not _names_days(when):
            when = replace(when, date=str(due.date()))
    return validation.rule_from(when, now)


def _series(old: Rule, when: When, now: datetime) -> Rule:
    due = next_due(old, now)
    if when.repeat == "once":
        return _single(Rule("once", due.timestamp(), zone=old.zone), when, now)
    if when.repeat == old.repeat:
        when = _with_old_days(when, old)
    ends_as_before = not (when.last_date or when.count or when.endless)
    if ends_as_before:
        one_day = when.date and old.last_day and old.first_day == old.last_day
        when = replace(when, last_date=when.date if one_day else old.last_day)
    build = _by_interval if when.repeat == "minutes" else _by_calendar
    rule = _with_exceptions(build(old, replace(when, count=0), due, now), old, now)
    if ends_as_before and old.end:
        left = islice(rules.occurrences(old, now.timestamp(), zone_of(now)), validation.MAX_COUNT)
        when = replace(when, count=sum(1 for _ in left))
    return validation.counted(rule, when.count, now)


def _with_old_days(when: When, old: Rule) -> When:
    when = replace(
        when, every=when.every or old.every, on_day_off=when.on_day_off or old.on_day_off
    )
    if when.recount and not (when.weekdays or when.month_days) and _has_one_day(old):
        return replace(when, lunar=old.lunar)  # Its day is then that of the date.
    when = replace(when, month=when.month or old.month, lunar=when.lunar or old.lunar)
    if when.month_days or (when.week_of_month and when.weekdays):
        return when
    return replace(
        when,
        weekdays=when.weekdays or tuple(get_args(Weekday)[each] for each in old.weekdays),
        week_of_month=when.week_of_month or old.week_of_month,
        month_days=old.month_days,
    )


def _by_interval(old: Rule, when: When, due: datetime, now: datetime) -> Rule:
    """Every so many minutes, from the same moment as before unless another is named."""
    if when.times or when.in_seconds:
        waiting = _resumes(old, now) > now.timestamp() or DAY_MINUTES % (when.every or 1)
        day = when.date or (str(due.date()) if waiting and when.times else "")
        return validation.rule_from(replace(when, date=day), now)
    rule = validation.rule_from(
        replace(when, date=when.date or str(due.date()), times=(f"{due:%H:%M}",)), now
    )
    if when.recount or rule.zone != old.zone:
        return rule
    same = old.repeat == "minutes" and old.every == rule.every
    start = old.start if same else due.timestamp()
    if when.date:
        midnight = _midnight(date.fromisoformat(when.date), rule, now)
        start = midnight + (start - midnight) % (rule.every * 60)
    return replace(rule, start=start)


def _by_calendar(old: Rule, when: When, due: datetime, now: datetime) -> Rule:
    when = replace(when, times=when.times or old.times)
    if when.in_seconds:
        when = replace(when, date=str((now + timedelta(seconds=when.in_seconds)).date()))
    if (when.repeat, when.every) == (old.repeat, old.every) and not when.recount:
        rule = validation.rule_from(replace(when, date=when.date or old.first_day), now)
        if not when.date:
            return replace(rule, first_day=old.first_day, start=old.start)
        if rule.every == 1 or when.date < old.first_day:
            return rule
        resumes = _midnight(date.fromisoformat(when.date), rule, now)
        return replace(rule, first_day=old.first_day, start=resumes)
    # Another cycle begins with the next firing. A series that has yet to start still waits.
    if when.repeat == old.repeat and when.every > 1:
        when = replace(when, date=when.date or str(due.date()))
    elif (resumes := _resumes(old, now)) > now.timestamp():
        day = datetime.fromtimestamp(resumes, due.tzinfo).date()
        when = replace(when, date=when.date or str(day))
    return validation.rule_from(when, now)


def _with_exceptions(rule: Rule, old: Rule, now: datetime) -> Rule:
    """A day that was skipped whole stays so, at whatever times it now has."""
    zone, skipped = old.zone_or(zone_of(now)), {at for at in old.skipped if at > now.timestamp()}
    for day in {datetime.fromtimestamp(at, zone).date() for at in skipped}:
        if not firings_on(replace(old, extra=()), day, now):
            skipped = (skipped - {*firings_on(replace(old, skipped=()), day, now)}) | {
                *firings_on(rule, day, now)
            }
    extra = tuple(at for at in old.extra if at > now.timestamp())
    return replace(rule, skipped=tuple(sorted(skipped)), extra=extra)


def changed_on(old: Rule, only_on: str, when: When | None, now: datetime) -> Rule:
    """The series with one day's firings, or one of them, moved. With no `when`, skipped."""
    with validation.checked():
        named = datetime.fromisoformat(only_on).replace(tzinfo=old.zone_or(zone_of(now)))
    meant = firings_on(old, named.date(), now)
    if ":" in only_on:
        meant = [at for at in meant if at == named.timestamp()]
    if not meant:
        raise UnusableError("reminders.not_due_then")
    singles = [Rule("once", at, zone=old.zone) for at in meant]
    moved = [changed(each, replace(when, repeat="once"), now) for each in singles] if when else []
    added = {at for each in moved for at in rules.occurrences(each, 0, zone_of(now))}
    if past := [at for at in added if at <= now.timestamp()]:
        raise UnusableError("reminders.past", at=past[0])
    if len(added) < len(moved):  # One new time, for a day with several.
        raise UnusableError("reminders.not_due_then")
    return with_moved(old, meant, sorted(added), now)


def unskipped(old: Rule, only_on: str, now: datetime) -> Rule:
    """With the skipped firings back: all, or those of the day or minute that is named."""
    zone = old.zone_or(zone_of(now))
    named = {at: f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M}" for at in old.skipped}
    return replace(old, skipped=tuple(at for at in named if not named[at].startswith(only_on)))


def with_moved(rule: Rule, taken: list[float], added: list[float], now: datetime) -> Rule:
    skipped = {*rule.skipped, *({*taken} - {*rule.extra})} - {*added}
    extra = ({*rule.extra} - {*taken}) | ({*added} - {*rule.skipped, *taken})
    return replace(
        rule,
        skipped=tuple(sorted(at for at in skipped if at > now.timestamp())),
        extra=tuple(sorted(at for at in extra if at > now.timestamp())),
    )


def with_all_moved(rule: Rule, due: datetime, to: datetime) -> Rule | None:
    """The series, with `to` in the place of its firing at `due`. None if it cannot fall there."""
    if rule.repeat in ("once", "minutes"):
        end = rule.end and rule.end + to.timestamp() - due.timestamp()
        return replace(rule, start=to.timestamp(), end=end)
    day = to.date()
    others = {*rule.times} - {f"{due:%H:%M}"} if rule.times[1:] else set()
    times = tuple(sorted({*others, f"{to:%H:%M}"}))
    if day == due.date() and rules.falls_on(rule, day):
        return replace(rule, times=times, start=min(rule.start, to.timestamp()))
    last_day = str(day) if rule.first_day == rule.last_day else rule.last_day
    rule = replace(rule, first_day=str(day), last_day=last_day, start=0, times=times)
    if rule.repeat not in ("working_days", "days_off") and not rules.falls_on(rule, day):
        was, on = (dates.to_lunar(d) if rule.lunar else d for d in (due.date(), day))
        week = rules.week_of(day) if rules.week_of(day) < 5 else LAST
        rule = replace(
            rule,
            weekdays=_swapped(rule.weekdays, due.weekday(), day.weekday()),
            week_of_month=week if rule.week_of_month else 0,
            month_days=_swapped(rule.month_days, was.day, on.day),
            month=on.month if rule.month else 0,
        )
    at = to.timestamp()
    return rule if at in rules.between(rule, at - 1, at, zone_of(to)) else None


def next_due(rule: Rule, now: datetime) -> datetime:
    """In the rule's own zone."""
    due = rules.next_after(rule, now.timestamp(), zone_of(now)) or now.timestamp()
    return datetime.fromtimestamp(due, rule.zone_or(zone_of(now)))


def firings_on(rule: Rule, day: date, now: datetime) -> list[float]:
    """Those that are still to come."""
    start, end = (_midnight(each, rule, now) - 1 for each in (day, day + timedelta(days=1)))
    return list(rules.between(rule, max(start, now.timestamp()), end, zone_of(now)))


def _resumes(rule: Rule, now: datetime) -> float:
    """When the series starts, or goes on after a pause."""
    first = _midnight(date.fromisoformat(rule.first_day), rule, now) if rule.first_day else 0
    return max(first, rule.start)


def _midnight(day: date, rule: Rule, now: datetime) -> float:
    return rules.at_local(day, "00:00", rule.zone_or(zone_of(now)))


def _swapped(days: tuple[int, ...], old: int, new: int) -> tuple[int, ...]:
    others = {*days} - {old} if days[1:] else set()
    return tuple(sorted({*others, new}, key=lambda each: (each == LAST, each))) if days else ()


def _has_one_day(rule: Rule) -> bool:
    return len(rule.weekdays) + len(rule.month_days) == 1 and not rule.week_of_month


def _names_days(when: When) -> bool:
    return bool(when.date or when.weekdays or when.month_days or when.month)
