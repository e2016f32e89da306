"""Which days a question about the weather means."""

import contextlib
import re
from datetime import date, timedelta

from shared.routing.folding import fold

DEFAULT_DAYS = 3
_OFFSETS = {
    "大後天": 3,
    "後天": 2,
    "day after tomorrow": 2,
    "明": 1,
    "tomorrow": 1,
    "今": 0,
    "現在": 0,
    "today": 0,
    "tonight": 0,
}
_RELATIVE = re.compile(
    r"大後天|後天|day after tomorrow|[明今](?=[天日晚早])|tomorrow|現在|today|tonight"
)
_DATE = re.compile(r"(?:(\d{4})[-/年])?(\d{1,2})[-/月](\d{1,2})(?![\d天])")
_WEEKDAY = re.compile(
    r"(下個?|next )?(?:(?:[週周]|星期|禮拜)([一二三四五六日]|天(?!氣))"
    r"|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*day)"
)
_ENGLISH_DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_COUNT = re.compile(r"(\d{1,2}|[兩二三四五六七八九十])\s*(?:天(?!氣)|日(?!遊)|[- ]?days?)")
_NUMERALS = {"兩": 2, **{numeral: n for n, numeral in enumerate("二三四五六七八九十", 2)}}


def wanted_days(request: str, today: date) -> list[date]:
    text = fold(request)
    named = sorted({*_dates(text, today), *_named_days(text, today)})
    count = _COUNT.search(_DATE.sub("", text))
    if len(named) > 1 and re.search(r"到|至|~|\bto\b|\d-\d{1,2}/", text):
        return _span(named[0], min((named[-1] - named[0]).days + 1, 31))
    if count and len(named) <= 1:
        length = _NUMERALS.get(count[1]) or max(int(count[1]), 1)
        return _span(named[0] if named else today, length)
    if named:
        return named
    monday = today - timedelta(today.weekday())
    if re.search(r"下個?(?:[週周]|星期|禮拜)|next week", text):
        monday += timedelta(7)
    if re.search(r"[週周]末|weekend", text):
        return [day for day in _span(monday + timedelta(5), 2) if day >= today]
    if re.search(r"[週周]|星期|禮拜|week", text):
        return _span(max(monday, today), 7)
    return _span(today, DEFAULT_DAYS)


def _dates(text: str, today: date) -> list[date]:
    found = []
    for year, month, day in _DATE.findall(text):
        with contextlib.suppress(ValueError):
            when = date(int(year or today.year), int(month), int(day))
            found.append(when if year or when >= today else when.replace(year=today.year + 1))
    return found


def _named_days(text: str, today: date) -> list[date]:
    offsets = [_OFFSETS[word] for word in _RELATIVE.findall(text)]
    for next_week, chinese, english in _WEEKDAY.findall(text):
        weekday = (
            min("一二三四五六日天".index(chinese), 6) if chinese else _ENGLISH_DAYS.index(english)
        )
        ahead = weekday - today.weekday()
        offsets.append(ahead + 7 if next_week else ahead % 7)
    return [today + timedelta(offset) for offset in offsets]


def _span(first: date, length: int) -> list[date]:
    return [first + timedelta(offset) for offset in range(length)]
