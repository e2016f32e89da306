"""Rules and edits against dateutil: a series keeps its anchor, and an edit changes one thing."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from dateutil import rrule
from hypothesis import given, settings
from hypothesis import strategies as st

from functions.reminders import editing, validation
from functions.reminders.kinds import rules
from functions.reminders.reading import When
from shared.dates import WEEKDAYS
from tests.support.reminders import TAIPEI

NOW = datetime(2026, 12, 30, 10, 0, tzinfo=TAIPEI)
FIRINGS = 8
FREQUENCIES = {
    "days": rrule.DAILY,
    "weeks": rrule.WEEKLY,
    "months": rrule.MONTHLY,
    "years": rrule.YEARLY,
}
# No hour is one that daylight saving skips or repeats: test_rules.py has those.
clocks = st.times(time(3)).map(lambda each: f"{each:%H:%M}")
days = st.dates(date(2026, 6, 1), date(2027, 4, 1))


@st.composite
def series(draw):
    """A reading whose date is its first firing, in the past or still to come."""
    repeat, first = draw(st.sampled_from(["minutes", *FREQUENCIES])), draw(days)
    zone = draw(st.sampled_from(["", "America/New_York"]))
    when = When(repeat, 1, date=str(first), times=(draw(clocks),), zone=zone)
    if repeat == "minutes":
        return replace(when, every=draw(st.sampled_from([90, 360, 480, 2160])))
    when = replace(when, every=draw(st.integers(1, {"days": 40, "years": 1}.get(repeat, 4))))
    if repeat == "weeks":
        names = {WEEKDAYS[first.weekday()], *draw(st.sets(st.sampled_from(WEEKDAYS), max_size=2))}
        return replace(when, weekdays=tuple(sorted(names)))
    if repeat != "days" and first.day > 28:
        return replace(when, date=str(first.replace(day=28)))
    return when


def expected(when, since=NOW):
    zone = ZoneInfo(when.zone or "Asia/Taipei")
    start = datetime.fromisoformat(f"{when.date} {when.times[0]}").replace(tzinfo=zone)
    until = datetime.fromisoformat(f"{when.last_date or '2036-01-01'} 23:59").replace(tzinfo=zone)
    if when.repeat == "minutes":
        utc = start.astimezone(ZoneInfo("UTC"))
        step = timedelta(minutes=when.every)
        found = (at for n in range(6000) if (at := utc + n * step) <= until)
    else:
        weekdays = [WEEKDAYS.index(each) for each in when.weekdays] or None
        found = rrule.rrule(
            FREQUENCIES[when.repeat], start, when.every, until=until, byweekday=weekdays
        )
    return [at.timestamp() for at in islice((at for at in found if at > since), FIRINGS)]


def firings(rule):
    return list(islice(rules.occurrences(rule, NOW.timestamp(), TAIPEI), FIRINGS))


def edited(when, **fields):
    return firings(editing.changed(validation.rule_from(when, NOW), When(**fields), NOW))


@given(series())
def test_a_series_counts_from_its_own_first_day(when):
    assert firings(validation.rule_from(when, NOW)) == expected(when)


@settings(max_examples=60)
@given(series().filter(lambda when: when.repeat != "minutes"), clocks)
def test_a_new_hour_keeps_the_days_and_the_zone(when, clock):
    assert edited(when, times=(clock,)) == expected(replace(when, times=(clock,)))


@settings(max_examples=60)
@given(series(), days)
def test_a_last_day_only_cuts_the_series_short(when, last):
    assert edited(when, last_date=str(last)) == expected(replace(when, last_date=str(last)))


@settings(max_examples=60)
@given(series(), st.integers(1, 90))
def test_a_pause_only_leaves_firings_out(when, length):
    day = max(date.fromisoformat(when.date), NOW.date()) + timedelta(length)
    since = datetime.combine(day, time(), ZoneInfo(when.zone or "Asia/Taipei"))
    assert edited(when, date=str(day)) == expected(when, since - timedelta(seconds=1))


@settings(max_examples=60)
@given(series().filter(lambda when: when.repeat != "minutes"))
def test_a_new_zone_keeps_the_days_and_the_hour(when):
    assert edited(when, zone="Europe/London") == expected(replace(when, zone="Europe/London"))


@settings(max_examples=60)
@given(series(), st.integers(0, 3))
def test_skipping_one_firing_leaves_the_others(when, number):
    before = expected(when)
    named = datetime.fromtimestamp(before.pop(number), ZoneInfo(when.zone or "Asia/Taipei"))
    rule = editing.changed_on(validation.rule_from(when, NOW), f"{named:%Y-%m-%d %H:%M}", None, NOW)
    assert firings(rule)[: len(before)] == before
