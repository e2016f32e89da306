"""From a time as the model reads it, to its first firings and its wording."""

from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from functions.reminders import typed, validation
from functions.reminders.kinds import rules, wording
from functions.reminders.reading import When
from functions.reminders.validation import UnusableError
from shared.texts import Texts
from tests.support.reminders import TAIPEI

NOW = datetime(2027, 1, 4, 10, 0, tzinfo=TAIPEI)  # A Monday.
EIGHT = {"times": ("08:00",)}


def firings(when, count, now=NOW):
    rule = validation.rule_from(when, now)
    found = islice(rules.occurrences(rule, now.timestamp(), now.tzinfo), count)
    return [f"{datetime.fromtimestamp(each, now.tzinfo):%Y-%m-%d %H:%M}" for each in found]


@pytest.mark.parametrize(
    ("when", "words", "days"),
    [
        (When("days", **EIGHT), "每天", "27-01-05 27-01-06"),
        (When("days", 3, **EIGHT), "每 3 天", "27-01-05 27-01-08"),
        (
            When("weeks", weekdays=("Fri", "Mon", "Wed"), **EIGHT),
            "每週一、三、五",
            "27-01-06 27-01-08 27-01-11",
        ),
        (When("weeks", 2, weekdays=("Mon",), **EIGHT), "每 2 週的週一", "27-01-11 27-01-25"),
        (When("months", month_days=(-1,), **EIGHT), "每月最後一天", "27-01-31 27-02-28 27-03-31"),
        (When("months", month_days=(31,), **EIGHT), "每月 31 號", "27-01-31 27-02-28 27-03-31"),
        (When("months", 3, month_days=(1,), **EIGHT), "每 3 個月的 1 號", "27-02-01 27-05-01"),
        (
            When("months", weekdays=("Fri",), week_of_month=-1, **EIGHT),
            "每月最後一個週五",
            "27-01-29 27-02-26",
        ),
        (
            When("years", month=2, month_days=(29,), **EIGHT),
            "每年二月 29 號",
            "27-02-28 28-02-29 29-02-28",
        ),
        (
            When("working_days", date="2027-02-26", **EIGHT),
            "每個上班日",
            "27-02-26 27-03-02",  # 28 February is a Sunday, so Monday is off.
        ),
        (
            When("working_days", month_days=(-1,), **EIGHT),
            "每月最後一個上班日",
            "27-01-29 27-02-26 27-03-31 27-04-29",  # Labour Day is a Saturday, so Friday is off.
        ),
        (
            When("months", month_days=(6,), on_day_off="later", **EIGHT),
            "每月 6 號（遇假日順延）",
            "27-01-06 27-02-11 27-03-08",
        ),
        (When("days", 28, date="2026-12-20", **EIGHT), "每 28 天", "27-01-17 27-02-14"),
        (When("days_off", **EIGHT), "每個休假日", "27-01-09 27-01-10 27-01-16"),
        (
            When("months", month_days=(15, 1), lunar=True, **EIGHT),
            "農曆每月初一、十五",
            "27-01-08 27-01-22 27-02-06 27-02-20",
        ),
        (
            When("years", month=8, month_days=(15,), lunar=True, **EIGHT),
            "農曆每年八月十五",
            "27-09-15 28-10-03",
        ),
    ],
)
def test_a_series(when, words, days):
    assert firings(when, len(days.split())) == [f"20{day} 08:00" for day in days.split()]
    rule = validation.rule_from(when, NOW)
    assert wording.spelled(rule, Texts("zh-TW")).startswith(f"{words} 08:00")
    assert wording.spelled(rule, Texts("en")).isascii()


@pytest.mark.parametrize(
    ("when", "times"),
    [
        (When("once", date="2027-01-04", times=("24:00",)), "01-05 00:00"),
        (When("once", times=("24:00",)), "01-05 00:00"),
        (When("once", month_days=(15,), **EIGHT), "01-15 08:00"),
        (When("once", month_days=(4,), **EIGHT), "02-04 08:00"),
        (When("once", month=3, month_days=(8,), **EIGHT), "03-08 08:00"),
        (When("once", month_days=(15,), lunar=True, **EIGHT), "01-22 08:00"),
        (When("once", weekdays=("Fri", "Wed"), **EIGHT), "01-06 08:00, 01-08 08:00"),
        (
            When("weeks", weekdays=("Fri",), times=("24:00",)),
            "01-08 23:59, 01-15 23:59, 01-22 23:59",
        ),
        (When("once", times=("23:00", "06:00")), "01-04 23:00, 01-05 06:00"),
        (When("once", date="2027-01-09", times=("23:00", "06:00")), "01-09 23:00, 01-10 06:00"),
        (When("once", date="2027-01-09", times=("15:00", "09:00")), "01-09 09:00, 01-09 15:00"),
        (When("once", month=3, week_of_month=2, weekdays=("Sat",), **EIGHT), "03-13 08:00"),
        (
            When("once", date="2027-01-09", last_date="2027-01-10", **EIGHT),
            "01-09 08:00, 01-10 08:00",
        ),
        (When("minutes", 360, **EIGHT), "01-04 14:00, 01-04 20:00, 01-05 02:00"),
        (When("minutes", 30, count=2), "01-04 10:30, 01-04 11:00"),
        (When("days", in_seconds=3 * 86400, count=1, **EIGHT), "01-07 08:00"),
        (
            When("working_days", weekdays=("Mon",), date="2027-02-22", count=2, **EIGHT),
            "02-22 08:00, 03-08 08:00",
        ),
        (When("days", month_days=(5,), **EIGHT), "01-05 08:00, 02-05 08:00, 03-05 08:00"),
        (
            When("weeks", weekdays=("Tue",), week_of_month=2, **EIGHT),
            "01-12 08:00, 02-09 08:00, 03-09 08:00",
        ),
        (When("minutes", 120, times=("9:00", "13:00")), "01-04 11:00, 01-04 13:00, 01-05 09:00"),
        (
            When("minutes", 60, times=("23:00", "00:00")),
            "01-04 23:00, 01-05 00:00, 01-05 23:00",
        ),
        (
            When("minutes", 60, weekdays=("Sat",), times=("09:00", "10:00")),
            "01-09 09:00, 01-09 10:00, 01-16 09:00",
        ),
    ],
)
def test_no_part_of_an_awkward_reading_is_dropped(when, times):
    assert firings(when, 3) == [f"2027-{each}" for each in times.split(", ")]


def test_a_series_ends_on_its_last_day():
    assert len(firings(When("days", last_date="2027-01-07", **EIGHT), 9)) == 3
    assert len(firings(When("minutes", 120, last_date="2027-01-04"), 9)) == 6


def test_daylight_saving_neither_skips_nor_doubles_a_firing():
    zone = ZoneInfo("America/New_York")
    spring = firings(When("days", times=("02:30",)), 3, datetime(2027, 3, 13, tzinfo=zone))
    assert spring == ["2027-03-13 02:30", "2027-03-14 03:30", "2027-03-15 02:30"]
    autumn = firings(When("days", times=("01:30",)), 3, datetime(2027, 11, 6, tzinfo=zone))
    assert autumn == ["2027-11-06 01:30", "2027-11-07 01:30", "2027-11-08 01:30"]


def test_a_named_zone_is_followed_through_its_own_daylight_saving():
    when = When("days", date="2027-03-13", times=("09:00",), zone="America/New_York")
    assert firings(when, 2) == ["2027-03-13 22:00", "2027-03-14 21:00"]


@pytest.mark.parametrize(
    ("when", "question"),
    [
        (None, "ask_when"),
        (When("once", date="2027-01-05"), "ask_hour"),
        (When("weeks", **EIGHT), "ask_days"),
        (When("once", date="2027-02-29", **EIGHT), "no_such_time"),
        (When("once", times=("25:00",)), "no_such_time"),
        (When("years", month=4, month_days=(31,), **EIGHT), "no_such_time"),
        (When("months", month_days=(0,), **EIGHT), "no_such_time"),
        (When("working_days", month_days=(5,), **EIGHT), "ask_how"),
        (When("working_days", 2, **EIGHT), "ask_how"),
        (When("days", 2, weekdays=("Mon",), **EIGHT), "ask_how"),
        (When("days", month=7, **EIGHT), "ask_how"),
        (When("minutes", 60, month_days=(5,)), "ask_how"),
        (When("months", month=3, month_days=(5,), **EIGHT), "ask_how"),
        (When("days", unsupported="每逢滿月", **EIGHT), "ask_how"),
        (When("months", weekdays=("Fri",), month_days=(13,), **EIGHT), "ask_days"),
        (When("once", month=3, **EIGHT), "ask_days"),
        (When("once", date="2027-01-05", weekdays=("Wed",), **EIGHT), "ask_which_day"),
        (When("once", date="2027-01-05", month_days=(6,), **EIGHT), "ask_which_day"),
        (When("once", month=2, month_days=(29,), **EIGHT), "no_such_time"),
        (When("once", month_days=(5, 20), **EIGHT), "ask_days"),
        (When("once", month_days=(32,), **EIGHT), "no_such_time"),
        (When("minutes", 60, weekdays=("Sat",)), "ask_hours"),
        (When("minutes", 60, times=("09:00", "99:00")), "no_such_time"),
        (When("days", -2, **EIGHT), "no_such_time"),
        (When("once", zone="Mars/Olympus", **EIGHT), "ask_zone"),
    ],
)
def test_what_is_missing_or_impossible_is_asked_about(when, question):
    with pytest.raises(UnusableError, match=question):
        validation.rule_from(when, NOW)


@pytest.mark.parametrize(
    ("argument", "due", "text"),
    [
        ("90s 關火", "01-04 10:01", "關火"),
        ("10m關火", "01-04 10:10", "關火"),
        ("１０Ｍ\u3000關火（小火）", "01-04 10:10", "關火（小火）"),
        ("1h 30m check the oven", "01-04 11:30", "check the oven"),
        ("15:00-16:00 開會", "01-04 15:00", "15:00-16:00 開會"),
        ("1.5h x", "01-04 11:30", "x"),
        ("3d x", "01-07 10:00", "x"),
        ("15：00，開會", "01-04 15:00", "開會"),
        ("9:30 a\nb", "01-05 09:30", "a\nb"),
        ("2027/2/3 8:05 x", "02-03 08:05", "x"),
    ],
)
def test_a_typed_time(argument, due, text):
    when, rest = typed.split(argument)
    assert (firings(when, 1), rest) == ([f"2027-{due}"], text)


@pytest.mark.parametrize(
    "argument",
    [
        *("明天三點 開會", "3:00 pm call", "10 months", "10min x", "10m 3d printer", "3D列印取件"),
        *("15:00 明天看牙醫", "7:30 晚上倒垃圾", "3d 09:00 回診", "8:00 pills daily", "8:00 พรุ่งนี้"),
    ],
)
def test_any_other_time_is_left_to_the_model(argument):
    assert typed.split(argument) is None
