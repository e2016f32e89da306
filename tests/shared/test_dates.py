"""Taiwan's calendar."""

from datetime import date, timedelta

import pytest

from shared import dates

TODAY = date(2026, 12, 26)


@pytest.mark.parametrize(
    ("day", "working"),
    [
        ("2026-12-25", False),
        ("2026-12-26", False),
        ("2026-12-28", True),
        ("2027-03-01", False),  # In lieu of 28 February, a Sunday.
        ("2025-02-08", True),  # A Saturday that was worked.
    ],
)
def test_working_days(day, working):
    assert dates.is_working_day(date.fromisoformat(day)) == working


def test_festivals_are_the_next_of_each():
    found = {name: str(day) for day, name in dates.festivals(TODAY)}
    expected = {
        "跨年": "2026-12-31",
        "小年夜": "2027-02-04",
        "除夕": "2027-02-05",
        "清明節": "2027-04-05",
        "母親節": "2027-05-09",
        "端午節": "2027-06-09",
        "中秋節": "2027-09-15",
        "冬至": "2027-12-22",
    }
    assert expected.items() <= found.items()
    assert dates.festivals(date(2027, 2, 5))[0] == (date(2027, 2, 5), "除夕")


def test_lunar_dates_go_there_and_back():
    for day in (TODAY + timedelta(n) for n in range(0, 400, 37)):
        lunar = dates.to_lunar(day)
        assert dates.from_lunar(lunar.year, lunar.month, lunar.day) == day


def test_a_leap_month_is_marked_and_a_date_that_no_year_has_is_refused():
    assert dates.to_lunar(date(2025, 7, 25)) == dates.LunarDate(2025, 6, 1, leap=True)
    with pytest.raises(ValueError, match="no such lunar date"):
        dates.from_lunar(2027, 13, 1)


def test_the_calendar_lets_a_model_look_a_day_up():
    text = dates.calendar(TODAY)
    assert text.startswith("Today is Sat 2026-12-26 (lunar month 11, day 18).")
    assert "Next week: Mon 2026-12-28, Tue 2026-12-29," in text
    assert "Thu 2026-12-31, Fri 2027-01-01*," in text
    assert "聖誕節 2026-12-25" in text
    assert len(text) < 1400
