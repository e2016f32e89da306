"""Which days a question about the weather means."""

import calendar
import contextlib
import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import pairwise

from infra.standins.wordlists.spelling import fold

DEFAULT_DAYS = 3
MAX_SPAN = 31
RECENT_DAYS = 30
"""A date with no year that passed at most this many days ago is not moved to next year."""

_OFFSETS = {
    **dict.fromkeys(["昨天", "昨晚", "yesterday"], -1),
    **dict.fromkeys(["今天", "今日", "今晚", "今早", "現在", "目前", "today", "tonight", "now"], 0),
    **dict.fromkeys(["明天", "明日", "明晚", "明早", "tomorrow"], 1),
    **dict.fromkeys(["後天", "day after tomorrow"], 2),
    "大後天": 3,
}
_HOLIDAYS = {"跨年": "12/31", "元旦": "1/1", "聖誕節": "12/25", "耶誕節": "12/25"}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = rf"\b({_MONTHS.replace(' ', '|')})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_WEEKDAYS = {
    **{name: n for n, name in enumerate("一二三四五六日")},
    **{name: n for n, name in enumerate(["mon", "tues", "wednes", "thurs", "fri", "satur", "sun"])},
    "天": 6,
}
_ENGLISH_NUMBERS = "one two three four five six seven eight nine ten"
_WEEK = r"(?:週|星期|禮拜)"
_LATER = r"(?P<later>下{1,3}個?|next )?"
_RANGE = re.compile(r"到|至|~|-|\b(?:to|through|until)\b")
_COUNT = re.compile(rf"(?<!\d)(\d{{1,3}})[ -]?(?:(天(?!氣)|日(?!遊)|days?)|個?{_WEEK}|weeks?)")

Reader = Callable[[re.Match[str], date], list[date]]


def wanted_days(request: str, today: date) -> list[date]:
    """The days asked about, in order. Never empty."""
    text = _in_digits(fold(request))
    named = list(_named(text, today))
    for (_, end, earlier), (start, _, later) in pairwise(named):
        if _RANGE.fullmatch(text[end:start].strip()):
            # 週五到週日, asked on a Saturday, ends on the Sunday after that Friday.
            length = (later[-1] - earlier[0]).days
            return _span(earlier[0], (length if length >= 0 else length % 7) + 1)
    days = sorted({day for *_, found in named for day in found})
    for start, end, _ in named:
        text = text[:start] + " " * (end - start) + text[end:]
    if (count := _COUNT.search(text)) and len(named) <= 1:
        return _span(days[0] if days else today, int(count[1]) * (1 if count[2] else 7))
    return days or _span(today, DEFAULT_DAYS)


def _in_digits(text: str) -> str:
    """Numbers and dates in one spelling. The 三 of 週三 is a name, and stays."""
    text = text.replace("今明", "今天明").replace("明後", "明天後").replace("明兩天", "明天")
    text = re.sub(rf"(?<=[\d日號]) ?\({_WEEK}?[一二三四五六日]\)", "", text)  # As in 12/28(一).
    text = re.sub("(?<![週期拜])一下", " ", text)  # 查一下週末 is not about 下週末.
    text = re.sub(
        r"(?<![週期拜])(?:[二三]?十[一二三四五六七八九]?|[一二兩三四五六七八九])", _digits, text
    )
    for number, word in enumerate(_ENGLISH_NUMBERS.split(), 1):
        text = re.sub(rf"\b{word}\b", str(number), text)
    text = re.sub(rf"{_MONTH} (\d\d?)(?:st|nd|rd|th)?\b", lambda m: _slashed(m[1], m[2]), text)
    text = re.sub(rf"\b(\d\d?)(?:st|nd|rd|th)? {_MONTH}", lambda m: _slashed(m[2], m[1]), text)
    return re.sub("|".join(_HOLIDAYS), lambda holiday: f" {_HOLIDAYS[holiday[0]]} ", text)


def _digits(numeral: re.Match[str]) -> str:
    tens, ten, ones = numeral[0].replace("兩", "二").rpartition("十")
    value = " 一二三四五六七八九".index
    return str((10 * value(tens or "一") if ten else 0) + value(ones or " "))


def _slashed(month: str, day: str) -> str:
    return f"{_MONTHS.split().index(month) + 1}/{day}"


def _named(text: str, today: date) -> Iterator[tuple[int, int, list[date]]]:
    """Each mention of a day or days, from left to right, with where it starts and ends."""
    at = 0
    while at < len(text):
        start, at = at, at + 1
        for pattern, read in _READERS:
            if found := pattern.match(text, start):
                with contextlib.suppress(ValueError, OverflowError):  # No such date, as with 2/30.
                    yield start, found.end(), read(found, today)
                at = found.end()
                break


def _date(found: re.Match[str], today: date) -> list[date]:
    year, month, day, last = found.groups()
    years = [int(year)] if year else [today.year - 1, today.year, today.year + 1]
    if (int(month), int(day)) == (2, 29):
        years = [each for each in years if calendar.isleap(each)]
    first = min(
        (date(each, int(month), int(day)) for each in years),
        key=lambda when: ((today - when).days > RECENT_DAYS, when),
    )
    return _span(first, (_next_on(int(last), first) - first).days + 1 if last else 1)


def _next_on(day_of_month: int, since: date) -> date:
    for day in (since + timedelta(offset) for offset in range(62)):
        if day.day == day_of_month:
            return day
    raise ValueError("no such day")


def _weekday(found: re.Match[str], today: date) -> list[date]:
    ahead = _WEEKDAYS[found["zh"] or found["en"]] - today.weekday()
    return [today + timedelta(ahead + 7 * _weeks_later(found) if found["later"] else ahead % 7)]


def _week(found: re.Match[str], today: date) -> list[date]:
    monday = today + timedelta(7 * _weeks_later(found) - today.weekday())
    if found["end"] or found["weekend"]:
        return [day for day in _span(monday + timedelta(5), 2) if day >= today]
    return _span(max(monday, today), 7)


def _weeks_later(found: re.Match[str]) -> int:
    return (found["later"].count("下") or 1) if found["later"] else 0


def _span(first: date, length: int) -> list[date]:
    return [first + timedelta(offset) for offset in range(max(1, min(length, MAX_SPAN)))]


_PATTERNS: list[tuple[str, Reader]] = [
    (
        r"(?<![\d:])(?:(20\d\d)[-/年])?(\d\d?)(?:/|月 ?|(?<=\d{4}-\d\d)-)(\d\d?)(?!\d)[日號]?"
        r"(?: ?[-~到至] ?(\d\d?)(?![\d/月])[日號]?)?",
        _date,
    ),
    (r"(?<!\d)(\d\d?)號", lambda found, today: [_next_on(int(found[1]), today)]),
    (
        r"(?<!\d)(\d\d?)天[之以]?後|\bin (\d\d?) days\b",
        lambda found, today: [today + timedelta(int(found[1] or found[2]))],
    ),
    (
        rf"(?<![a-z])(?:{'|'.join(w for w in _OFFSETS if w.isascii())})(?![a-z])"
        rf"|{'|'.join(w for w in _OFFSETS if not w.isascii())}",
        lambda found, today: [today + timedelta(_OFFSETS[found[0]])],
    ),
    (
        rf"{_LATER}(?:{_WEEK}(?P<zh>[一二三四五六日]|天(?!氣))"
        r"|\b(?P<en>mon|tues|wednes|thurs|fri|satur|sun)day)",
        _weekday,
    ),
    (
        rf"{_LATER}(?<!\d)(?<!\d[個 -])(?:{_WEEK}(?![邊圍])(?P<end>末)?|\bweek(?P<weekend>end)?\b)",
        _week,
    ),
]
_READERS = [(re.compile(pattern), read) for pattern, read in _PATTERNS]
