"""Taiwan's calendar: working days, lunar dates and festivals, and a summary of them for a model.

The two libraries take about 20 ms each to import, so each is imported on first use.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import Any

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")

_FIXED = {
    "元旦": (1, 1),
    "情人節": (2, 14),
    "和平紀念日": (2, 28),
    "兒童節": (4, 4),
    "勞動節": (5, 1),
    "父親節": (8, 8),
    "教師節": (9, 28),
    "國慶日": (10, 10),
    "光復節": (10, 25),
    "聖誕節": (12, 25),
    "跨年": (12, 31),
}
_LUNAR = {
    "春節 (初一)": (1, 1),
    "元宵節": (1, 15),
    "端午節": (5, 5),
    "七夕": (7, 7),
    "中元節": (7, 15),
    "中秋節": (8, 15),
    "重陽節": (9, 9),
    "尾牙": (12, 16),
}


@dataclass(frozen=True)
class LunarDate:
    year: int
    month: int
    day: int
    leap: bool = False
    """In the repeated month of a leap year."""


def is_working_day(day: date) -> bool:
    """By the government's calendar, with its days off in lieu. Typhoon days cannot be known."""
    return bool(_holidays(day.year).is_working_day(day))


def to_lunar(day: date) -> LunarDate:
    from lunar_python import Solar

    lunar = Solar.fromYmd(day.year, day.month, day.day).getLunar()
    return LunarDate(lunar.getYear(), abs(lunar.getMonth()), lunar.getDay(), lunar.getMonth() < 0)


def from_lunar(year: int, month: int, day: int) -> date:
    """Never in a leap month. The 30th of a month that has 29 days is its last day."""
    from lunar_python import Lunar, LunarMonth

    if not (1 <= month <= 12 and 1 <= day <= 30):
        raise ValueError("no such lunar date")
    last = LunarMonth.fromYm(year, month).getDayCount()
    return _as_date(Lunar.fromYmd(year, month, min(day, last)).getSolar())


def festivals(since: date) -> list[tuple[date, str]]:
    """The next occurrence of each festival, on or after `since`, in order."""
    found: dict[str, date] = {}
    for year in range(since.year - 1, since.year + 2):
        for day, name in _festivals_of(year):
            if day >= since:
                found.setdefault(name, day)
    return sorted((day, name) for name, day in found.items())


@lru_cache(maxsize=4)
def calendar(today: date, weeks: int = 4) -> str:
    """For a prompt. Models count days badly, so this lets them look a date up instead."""
    monday, lunar = today - timedelta(today.weekday()), to_lunar(today)
    month = f"{'leap ' if lunar.leap else ''}month {lunar.month}"
    lines = [
        f"Today is {_spelled(today)} (lunar {month}, day {lunar.day}). "
        f"Tomorrow is {_spelled(today + timedelta(1))}.",
        "Weeks start on Monday. * marks a day off in Taiwan.",
    ]
    for week in range(weeks):
        days = (monday + timedelta(7 * week + offset) for offset in range(7))
        name = ("This week", "Next week")[week] if week < 2 else f"In {week} weeks"
        listed = ", ".join(_spelled(day) + ("" if is_working_day(day) else "*") for day in days)
        lines.append(f"{name}: {listed}")
    # From a week back, since a festival that has only just passed is usually the one meant.
    coming = festivals(today - timedelta(7))
    lines.append("Festivals: " + ", ".join(f"{name} {day}" for day, name in coming))
    return "\n".join(lines)


def _spelled(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day}"


@cache
def _festivals_of(year: int) -> list[tuple[date, str]]:
    """The last of a lunar year's festivals fall in the next solar year."""
    from lunar_python import Lunar

    terms = Lunar.fromYmd(year, 6, 1).getJieQiTable()
    eve, may = from_lunar(year, 12, 30), date(year, 5, 1)
    return [
        *((date(year, *when), name) for name, when in _FIXED.items()),
        *((from_lunar(year, *when), name) for name, when in _LUNAR.items()),
        (eve - timedelta(1), "小年夜"),
        (eve, "除夕"),
        (may + timedelta(13 - may.weekday()), "母親節"),  # The second Sunday.
        (_as_date(terms["清明"]), "清明節"),
        (_as_date(terms["DONG_ZHI"]), "冬至"),  # The table's "冬至" is last year's.
    ]


@cache
def _holidays(year: int) -> Any:
    import holidays

    return holidays.country_holidays("TW", years=year)


def _as_date(solar: Any) -> date:
    return date(solar.getYear(), solar.getMonth(), solar.getDay())
