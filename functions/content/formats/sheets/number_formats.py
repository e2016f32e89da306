"""A cell's number as text, given its Excel format code.

This does not imitate Excel, whose display can hide a sign in a colour, round, or divide by a
thousand. The format only says what kind of value it is. The value keeps its sign and all of its
digits, and every date is written year-month-day, whichever calendar it was shown in.
"""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache

BUILT_IN = {
    **dict.fromkeys((2, 60), "0.00"),
    **dict.fromkeys((3, 5, 6, 37, 38, 41, 42, 61), "#,##0"),
    **dict.fromkeys((4, 7, 8, 39, 40, 43, 44, 62), "#,##0.00"),
    **dict.fromkeys((9, 67), "0%"),
    **dict.fromkeys((10, 68), "0.00%"),
    # 27 to 36 and 50 to 58 are East Asian, and 71 to 81 are Thai.
    **dict.fromkeys((*range(14, 18), *range(27, 32), 36, *range(50, 59), 71, 72, 73, 74, 81), "y"),
    **dict.fromkeys((*range(18, 22), *range(32, 36), 45, 47, 52, 53, 55, 56, 75, 76, 78, 80), "h"),
    **dict.fromkeys((22, 77), "y h"),
    **dict.fromkeys((46, 79), "[h]"),
}
"""The formats that a file names by number alone, reduced to what matters here."""

_TOKEN = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\!_*].|general|g/\w+|am/pm|a/p|上午/下午|e[+-]|.', re.IGNORECASE
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)\]")
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    **{"<": operator.lt, "<=": operator.le, "=": operator.eq},
    **{">": operator.gt, ">=": operator.ge, "<>": operator.ne},
}
_DIGITS = ("0", "#", "?")
_WEEKDAYS = ("Sat", "Sun", "Mon", "Tue", "Wed", "Thu", "Fri")
_LAST_DAY = 2_957_000
"""Late in the year 9995."""
_MS_A_DAY = 86_400_000


@dataclass(frozen=True)
class _Section:
    """One of a format's parts between semicolons."""

    tokens: tuple[str, ...]
    symbols: str
    """Its placeholders, in lower case, without literal text, colours and locale."""
    condition: tuple[str, float] | None


def shown(value: float, code: str = "", *, from_1904: bool = False) -> str:
    if not math.isfinite(value):
        return str(value)
    section = _section_for(value, _sections(code))
    if re.search("[ymdhsegb]|aaa", section.symbols) and not re.search(
        r"(?<![.0])0|#", section.symbols
    ):
        return _date_or_time(value, section, from_1904) or plain(value)
    return _number(value, section)


def plain(value: float | Decimal, *, grouped: bool = False, decimals: int = 0) -> str:
    """All 15 digits that a spreadsheet keeps, which also hides binary noise as in 0.1 + 0.2."""
    exact = Decimal(
        int(value) if value == int(value) and abs(int(value)) < 2**53 else f"{value:.15g}"
    )
    if not -20 < exact.adjusted() < 20:
        return f"{exact.normalize():E}"
    places = max(decimals, -int(exact.normalize().as_tuple().exponent))
    return f"{exact:{',' * grouped}.{places}f}"


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[_Section]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append("#" if re.fullmatch(r"(?i)general|g/\w+|@", token) else token)
    sections = []
    for tokens in groups[:3]:
        test = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        symbols = "".join(t for t in tokens if len(t) == 1 or re.fullmatch(r"(?i)\[[hms]+\]", t))
        condition = (test[1], float(test[2])) if test else None
        sections.append(_Section(tuple(tokens), symbols.lower(), condition))
    return sections


def _section_for(value: float, sections: list[_Section]) -> _Section:
    """The section that applies. By default they are for positive, negative and zero values."""
    usual = [(">", 0.0) if len(sections) > 2 else (">=", 0.0), ("<", 0.0)]
    for section, default in zip(sections[:-1], usual, strict=False):
        sign, bound = section.condition or default
        if _COMPARISONS[sign](value, bound):
            return section
    last = sections[-1]
    applies = not last.condition or _COMPARISONS[last.condition[0]](value, last.condition[1])
    return last if applies else _sections("")[0]


def _date_or_time(value: float, section: _Section, from_1904: bool) -> str:
    """A date, time or duration, or nothing if the number cannot be one."""
    symbols, milliseconds = section.symbols, round(abs(value) * _MS_A_DAY)
    has_time = bool(re.search(r"[hs]|\[m", symbols))
    has_date = not has_time or bool(re.search("[ydegb]", symbols))
    # With no year or month, as in d"天"h"小時", a small number is a length of time.
    is_length = not re.search("[yegb]|^[^h]*m.*d|d[^h]*m", symbols)
    if "[" in symbols or (has_time and abs(value) < (366 if is_length else 1)):
        return "-" * (value < 0) + _clock(milliseconds, "s" in symbols)
    if not (0 if from_1904 else 1) <= value < _LAST_DAY:
        return ""
    days, time = divmod(milliseconds, _MS_A_DAY)
    days += 1462 * from_1904
    weekday = _WEEKDAYS[days % 7] if re.search("aaa|ddd", symbols) else ""
    if weekday and days <= 7:  # The result of WEEKDAY(), formatted to show its name.
        return weekday
    # Excel counts a 29 February 1900, which did not exist.
    date = f"{datetime(1899, 12, 30) + timedelta(days + (days < 60)):%Y-%m-%d}"
    clock = _clock(time, "s" in symbols) if time or (has_time and has_date) else ""
    return " ".join(filter(None, [date, weekday and f"({weekday})", clock]))


def _clock(milliseconds: int, with_seconds: bool) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    seconds = f":{rest / 1000:06.3f}".rstrip("0").rstrip(".") if rest or with_seconds else ""
    return f"{minutes // 60:02}:{minutes % 60:02}{seconds}"


def _number(value: float, section: _Section) -> str:
    tokens, symbols = section.tokens, section.symbols
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not re.search("[0#]", symbols):  # Words in place of the number, as in [=1]"是";[=0]"否".
        label = _literal(tokens).strip(" -")
        return plain(value) + (f" ({label})" if re.search(r"[^\W\dA-Z]|[✓✔✗✘]", label) else "")
    digits = tokens[places[0] : places[-1] + 1]
    before, after = _literal(tokens[: places[0]]), _literal(tokens[places[-1] + 1 :])
    between = _literal(tuple(token for token in digits if token not in (",", ".")))
    is_scaled = re.search(r"[0#?],+(?![0#?,])", symbols) or "." in between
    if is_scaled:  # The unit that goes with it, "K" or "萬", does not fit the whole number.
        return plain(value, grouped=True)
    is_fraction = "/" in symbols and not re.fullmatch("(?:0+/){2}0+", symbols)  # Not 000/00/00.
    if is_fraction or {"E+", "e+", "E-", "e-"} & set(tokens):
        return plain(value)  # It was shown as a fraction, or with an exponent.
    is_whole = value == int(value) and 0 <= value < 2**53
    if is_whole and not re.search("[,.%]", symbols):
        return (before + _code(int(value), digits) + after).strip()
    decimals = re.search(r"\.(0*)", symbols)
    size = plain(
        abs(Decimal(f"{value:.15g}")) * 100 if "%" in symbols else abs(value),
        grouped="," in symbols,
        decimals=len(decimals[1]) if decimals else 0,
    )
    if value < 0:  # Brackets and dashes are this section's way to say "negative".
        if re.search("[(（]", before):
            before, after = (re.sub("[()（）]", "", each) for each in (before, after))
        before, after = re.sub("[-−]", "", before), after.rstrip("-− ")
    return "-" * (value < 0) + (before.lstrip() + size + after).strip()


def _code(value: int, template: tuple[str, ...]) -> str:
    """A whole number with its leading zeros and separators, as a phone number in 0000-000-000."""
    left, pieces = list(str(value)), []
    for token in reversed(template):
        if token not in _DIGITS:
            pieces.append(_literal((token,)))
        else:
            pieces.append(left.pop() if left else "0" * (token == "0"))
    # A short number leaves separators with nothing before them, as #"萬"#### does for 1234.
    text = "".join([*left, *reversed(pieces)])
    return re.sub(r"^\D+", "", text)


def _literal(tokens: tuple[str, ...]) -> str:
    """The text that these tokens print: units, currency signs and separators."""

    def printed(token: str) -> str:
        if token.startswith("[$"):
            return token[2:-1].partition("-")[0]
        if token[0] in '"\\!':
            return token[1:].removesuffix('"')
        return "" if token[0] in "[_*.," or token in _DIGITS else token

    return "".join(map(printed, tokens))
