"""What a cell's text means as a number or a date. A whole column settles what one cell cannot."""

import contextlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

Type = Literal["text", "number", "date"]
Value = str | float | None
ROC_EPOCH = 1911

_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?")
_AMOUNT = re.compile(
    r"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>新[台臺]幣|[A-Z]{0,3} ?[$¥€£]|[A-Z]{3} )? ?"
    r"(?P<inner>[-+(])?(?P<digits>\d(?:[\d.,' ]*\d)?|\.\d+)\.?(?P<power>[eE][-+]?\d{1,2})? ?"
    r"(?P<scale>[千萬万億%])?(?P<after>[^\W\d]{0,3}|[$¥€£]) ?(?P<close>[-)])?"
)
_POINT = re.compile(r"(?:\d{1,3}(?:[,' ]\d{3})+|\d*)(?:\.\d+)?")
_COMMA = re.compile(r"(?:\d{1,3}(?:[.' ]\d{3})+|\d+)(?:,\d+)?")
_SCALES = {"千": "1e3", "萬": "1e4", "万": "1e4", "億": "1e8", "%": "0.01"}
_OUR_MONEY = {"$", "NT$", "NTD", "NTD$", "TWD", "NT", "元", "元整", "塊", "新台幣", "新臺幣"}
_HEADING_UNIT = re.compile(
    r"(?<=[(\[])[^)\]]+|(?<=單位:)[^\s/)]+|[A-Z]{2}\$|[¥€£]|(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])"
    r"|[^\W\d][幣圓元鎊銖]|美金"
)
_TAIWAN = re.compile("新?[台臺]幣")
_PERIODS = set("年月日號樓季週點時")
_TIME = (
    r"(?:\s*\(.{1,3}\))?"  # The day of the week.
    r"(?:[ T]*(上午|下午)? ?(\d{1,2}):(\d\d)(?::(\d\d))?[\d.]* ?([AP]M)?(?:Z|[-+][\d:]+)?)?"
)
_DATE = re.compile(
    rf"(民國)?(\d{{1,4}}) ?[-/.年] ?(\d{{1,2}}) ?[-/.月] ?(\d{{1,4}}) ?日?{_TIME}", re.I
)
_MONTH = re.compile(r"(?:民國)?(1\d\d|(?:19|20)\d\d) ?[-/年] ?(\d{1,2}) ?月?")
_SPELLED = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%d %b %y")
_NAMES_A_DATE = re.compile(r"日期|年月日|日$|date|day", re.I)
_EXCEL_EPOCH = date(1899, 12, 30).toordinal()
_DASHES = str.maketrans("−–—‐’", "----'", "\u200b\u200e\u200f\ufeff")


@dataclass(frozen=True)
class Typed:
    """A column's type, and the value of each of its texts that has that type."""

    type: Type
    values: dict[str, Value]
    unit: str = ""
    day_or_month: bool = False
    """It holds dates such as 01/02/2025, and none that shows which comes first."""
    marked: frozenset[str] = frozenset()
    """The texts that say they are Taiwan's money, if they are counted with plain numbers."""


def cleaned(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_DASHES).split())
    return text[2:-1] if text.startswith('="') else text.removeprefix("'")


def is_blank(text: str) -> bool:
    """Accountants write a dash for nothing."""
    return len(text) < 9 and bool(re.fullmatch(r"(?:(?:NT)?\$ ?)?-*", cleaned(text)))


def type_of(text: str) -> Type:
    """Of one cell, by itself."""
    text = cleaned(text)
    if _date(text, "month first") or _date(text, "day first"):
        return "date"
    return "number" if _number(text, _POINT) or _number(text, _COMMA) else "text"


def typed(name: str, texts: Counter[str], title: str = "") -> Typed:
    """`texts` are the column's cells that are not empty, with how often each occurs."""
    clean = {text: text if _PLAIN.fullmatch(text) else cleaned(text) for text in texts}
    clean = {text: each for text, each in clean.items() if not is_blank(each)}

    def fits(values: Collection[str]) -> bool:
        """A column of codes, some of them all digits, is text. One with a few remarks is not."""
        others = [text for text in clean if text not in values]
        good, bad = (sum(texts[text] for text in each) for each in (values, others))
        codes = sum(texts[text] for text in others if re.search(r"\d", text))
        return good > 0 and good >= bad and codes <= max(good / 4, 1)

    dates, is_unsure = _dates(clean, bool(_NAMES_A_DATE.search(name)))
    if fits(dates):
        return Typed("text", {}, day_or_month=True) if is_unsure else Typed("date", dates)
    found = _numbers(clean)
    numbers = _in_one_unit(found, texts, f"{name} / {title}")
    ours = (text for text, (_, unit) in found.items() if unit in ("", "_"))
    is_code = any(re.fullmatch(r"0\d+|\d{16,}", each) for each in clean.values())
    return numbers if fits({*numbers.values, *ours}) and not is_code else Typed("text", {})


def _numbers(clean: dict[str, str]) -> dict[str, tuple[float, str]]:
    by_point = {text: value for text, each in clean.items() if (value := _number(each, _POINT))}
    only_comma = sum(1 for t, each in clean.items() if t not in by_point and _number(each, _COMMA))
    found = by_point
    # One 12,00 among several like 1,200 is a slip, and does not make the commas decimal.
    if only_comma > sum("," in t or not _number(clean[t], _COMMA) for t in by_point if only_comma):
        found = {text: value for text, each in clean.items() if (value := _number(each, _COMMA))}
    return found


def _in_one_unit(found: dict[str, tuple[float, str]], counts: Counter[str], heading: str) -> Typed:
    """Only those in the column's usual unit, since dollars and yen must not be added."""
    units: Counter[str] = Counter()
    for text, (_, unit) in found.items():
        units[unit] += counts[text]
    usual = max(units, key=units.__getitem__, default="")
    # Plain numbers are Taiwan's money too, unless a cell or the heading gives another unit.
    named = _HEADING_UNIT.findall(_TAIWAN.sub(" ", cleaned(heading)).replace(": ", ":"))
    is_foreign = not {each.strip() for each in named} <= {"", *_OUR_MONEY}
    if is_foreign and usual == "_":
        same = {"_"}
    else:
        same = {"", "_" if set(units) <= {"", "_"} and not is_foreign else usual}
    values: dict[str, Value] = {t: value for t, (value, unit) in found.items() if unit in same}
    marked = (text for text in values if found[text][1] == "_" and "" in same and units[""])
    return Typed("number", values, usual.strip("_"), marked=frozenset(marked))


def _number(text: str, style: re.Pattern[str]) -> tuple[float, str] | None:
    """The value and its unit. Taiwan's money has the unit `_`."""
    if style is _POINT and _PLAIN.fullmatch(text):
        return float(text), ""
    found = _AMOUNT.fullmatch(text) if len(text) < 40 else None
    if (
        not found
        or not style.fullmatch(digits := found["digits"])
        or found["after"][:1] in _PERIODS
    ):
        return None
    if (found["close"] == ")") != ("(" in text):
        return None
    digits = re.sub("[,' ]", "", digits) if style is _POINT else re.sub("[.' ]", "", digits)
    value = Decimal(digits.replace(",", ".") + (found["power"] or ""))
    value *= Decimal(_SCALES.get(found["scale"], 1))
    is_negative = found["close"] or "-" in (found["sign"], found["inner"])
    marks = [each.replace(" ", "") for each in (found["before"], found["after"]) if each]
    unit = next((each for each in marks if each not in _OUR_MONEY), "_" * bool(marks))
    return float(-value if is_negative else value), unit


def _dates(clean: dict[str, str], is_named: bool) -> tuple[dict[str, Value], bool]:
    """Also whether the order of day and month had to be guessed."""
    if not is_named and not any(type_of(each) == "date" for each in list(clean.values())[:200]):
        return {}, False
    readings: list[dict[str, Value]] = [
        {
            text: day
            for text, each in clean.items()
            if (day := _date(each, order) or (is_named and _digits_as_date(each)))
        }
        for order in ("month first", "day first")
    ]
    first, second = readings
    return max(readings, key=len), len(first) == len(second) and first != second


def _date(text: str, order: str) -> str:
    with contextlib.suppress(ValueError):
        if month := _MONTH.fullmatch(text):
            return f"{date(_western(int(month[1])), int(month[2]), 1):%Y-%m}"
        if found := _DATE.fullmatch(text):
            return _from_parts(found, order)
    if len(text) < 20 and re.search("[A-Za-z]{3}", text) and re.search(r"\d\d$", text):
        for form in _SPELLED:
            with contextlib.suppress(ValueError):
                return f"{datetime.strptime(' '.join(re.split('[-, ]+', text)), form):%Y-%m-%d}"
    return ""


def _from_parts(found: re.Match[str], order: str) -> str:
    era, *parts, half, hour, minute, second, marker = found.groups()
    a, b, c = map(int, parts)
    if era or a > 31:
        day = date(_western(a), b, c)
    else:
        year = c if len(parts[2]) == 4 else 2000 + c if len(parts[2]) == 2 else 0
        day = date(year, a, b) if order == "month first" else date(year, b, a)
    if not 1900 <= day.year <= 2200:
        raise ValueError
    if not hour:
        return str(day)
    half = half or {"AM": "上午", "PM": "下午"}.get((marker or "").upper())
    hours = int(hour) % 12 + 12 * (half == "下午") if half else int(hour)
    return f"{day} {hours:02}:{minute}:{second or '00'}".removesuffix(" 00:00:00")


def _digits_as_date(text: str) -> str:
    """20250601, 1140601, or Excel's count of days."""
    if re.fullmatch(r"[2-6]\d{4}", text):
        return str(date.fromordinal(_EXCEL_EPOCH + int(text)))
    return (
        _date(f"{text[:-4]}/{text[-4:-2]}/{text[-2:]}", "")
        if re.fullmatch(r"\d{7,8}", text)
        else ""
    )


def _western(year: int) -> int:
    return year + ROC_EPOCH if year < 1000 else year
