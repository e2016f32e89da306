"""Reading an amount as it was written: 1,200, 兩百五, 百二, 3萬5, 1.2k or 3*50+20."""

import math
import re
from fractions import Fraction

from shared.text.folding import fold

MAX_CHARS = 200
_DIGITS = str.maketrans("零〇空一二兩三四五六七八九壹貳參肆伍陸柒捌玖", "0001223456789123456789")
_TENS = str.maketrans({"廿": "二十", "卅": "三十"})
_SPELLINGS = str.maketrans("拾佰仟万亿點×x÷", "十百千萬億.**/")
_UNITS = {"十": 10, "百": 100, "千": 1000, "k": 1000, "萬": 10**4, "w": 10**4, "億": 10**8}
_DECIMAL = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?"
_PIECE = re.compile(rf"({_DECIMAL})?([{''.join(_UNITS)}]?)", re.ASCII)
_MONEY = re.compile(r"(?:nt\$?|\$)?\s*(.*?)\s*(?:[塊箍]錢?|元整?|圓)?", re.DOTALL)


def parse(text: str) -> Fraction | None:
    """A number, or numbers joined by + - * and /. None if it is neither, as with 1,2."""
    if len(text) > MAX_CHARS:
        return None
    total = Fraction(0)
    for sign, term in re.findall(r"(^|[+-])([^+-]*)", fold(text).translate(_SPELLINGS)):
        factors = []
        for operator, written in re.findall(r"(^|[*/])([^*/]*)", term):
            if (value := number(written)) is None or (operator == "/" and not value):
                return None
            factors.append(1 / value if operator == "/" else value)
        total += math.prod(factors) * (-1 if sign == "-" else 1)
    return total


def number(text: str) -> Fraction | None:
    """One number, in digits, Chinese numerals or both, with or without its dollars."""
    found = _MONEY.fullmatch(fold(text[: MAX_CHARS + 1]).strip())
    if len(text) > MAX_CHARS or not found or not found[1]:
        return None
    written = found[1].translate(_SPELLINGS).translate(_TENS)
    # 兩三百 is "two or three hundred", and 一千二五 may be 1,250 or 1,025.
    if re.search("[一二兩三四五六七八九]{2}[十百千萬]|[百千萬][一二兩三四五六七八九]{2}", written):
        return None
    # Speech drops a leading 一, as in 百二.
    written = re.sub("^(?=[百千萬億].)", "1", written.translate(_DIGITS))
    pieces = list(_PIECE.finditer(written))
    if "".join(each[0] for each in pieces) != written:
        return None
    return _added([(each[1] or "", _UNITS.get(each[2], 1)) for each in pieces if each[0]])


def _added(pieces: list[tuple[str, int]]) -> Fraction | None:
    """Each piece is digits and the unit after them, which is 1 if there is none."""
    total, section, last, last_large = Fraction(0), Fraction(0), math.inf, math.inf
    for digits, unit in pieces:
        value = Fraction(digits.replace(",", "") or 0)
        if unit >= 10**4:  # It multiplies all that stands before it, back to a larger unit.
            if unit >= last_large or not section + value:
                return None
            total, section, last_large = total + (section + value) * unit, Fraction(0), unit
        elif unit >= last or (not digits and unit != 10):
            return None
        elif unit == 1 and len(digits) == 1 and last < math.inf:
            section += value * int(last) / 10  # 兩百五 is 250, and 兩百零五 has two digits.
        elif (part := (value or (unit == 10)) * unit) < last:
            section += part
        else:
            return None
        last = unit
    return total + section
