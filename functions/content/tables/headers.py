"""Finding a table's header, under any title and over one or several rows."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from functions.content.tables import cells
from functions.content.tables.grids import Grid

MAX_TITLE_ROWS = 30
SAMPLE_ROWS = 300
_YEAR = re.compile(r"(?:19|20)\d\d|1[01]\d")


@dataclass(frozen=True)
class Header:
    start: int
    end: int
    """The first row of data. The same as `start` if the table has no header."""
    names: list[str]
    typed: list[int]
    """The columns that mostly hold numbers or dates."""


def find(grid: Grid) -> Header:
    """`grid` has no empty rows, and its rows are of one length."""
    sample = grid[:SAMPLE_ROWS]
    typed = [x for x in range(len(grid[0])) if _holds_values([row[x] for row in sample])]
    widths = Counter(map(width, sample))
    usual = max(widths, key=lambda each: (widths[each] * each, each))
    start = _start(grid[:MAX_TITLE_ROWS], typed, usual)
    if start is None:
        first = next(y for y, row in enumerate(grid) if width(row) * 2 > usual)
        return Header(first, first, [""] * len(grid[0]), typed)
    end = start + 1
    while end < len(grid) - 1 and (
        _gives_units(grid[end], typed)
        or (is_heading(grid[end], typed) and _spans(grid[end - 1], grid[end]))
    ):
        end += 1
    while start and _is_upper_row(grid[start - 1], grid[start]):
        start -= 1
    return Header(start, end, _names(grid[start:end]), typed)


def width(row: list[str]) -> int:
    return len(row) - row.count("")


def is_heading(row: list[str], typed: list[int]) -> bool:
    """Whether it has words, and only words, where the data has values."""
    filled = [row[x] for x in typed if not cells.is_blank(row[x])]
    return bool(filled) and all(cells.type_of(each) == "text" for each in filled)


def _holds_values(column: list[str]) -> bool:
    types = [cells.type_of(each) != "text" for each in column if not cells.is_blank(each)]
    body = types[types.index(True) :] if True in types else []
    return bool(body) and sum(body) * 2 > len(body) and len(types) - len(body) <= 3 + sum(body)


def _start(top: Grid, typed: list[int], usual: int) -> int | None:
    """The widest heading that comes before the data."""
    if not typed:
        widest = max(len(set(row) - {""}) for row in top)
        return next((y for y, row in enumerate(top) if width(row) >= min(usual, widest)), 0)
    headings = []
    for y, row in enumerate(top):
        if is_heading(row, typed) or (
            width(row) >= usual and _names_periods(row, top[y + 1 :], typed)
        ):
            headings += [y] * (width(row) * 2 > usual or len(typed) > 1 < width(row))
        elif width(row) >= usual or (
            headings and width(row) * 2 > usual and any(row[x] for x in typed)
        ):
            break
    return max(headings, key=lambda y: width(top[y]), default=None)


def _names_periods(row: list[str], below: Grid, typed: list[int]) -> bool:
    """Whether its only values are consecutive years, or dates, that head columns of numbers."""
    values = {x: row[x] for x in typed if row[x] and cells.type_of(row[x]) != "text"}
    if not (below and values):
        return False
    if all(cells.type_of(text) == "date" for text in values.values()):
        return all(cells.type_of(below[0][x]) == "number" for x in values if below[0][x]) and any(
            below[0][x] for x in values
        )
    years = [int(text) for text in values.values() if _YEAR.fullmatch(text)]
    in_order = all(abs(a - b) <= 1 for a, b in pairwise(years))
    return len(years) == len(values) and len(set(years)) > 1 and in_order


def _spans(upper: list[str], lower: list[str]) -> bool:
    """Whether the lower row divides the upper one's cells, or only adds units to them."""
    divides = any(
        lower[x] and lower[x] != lower[x - 1] and upper[x] in ("", upper[x - 1]) and any(upper[:x])
        for x in range(1, len(upper))
    )
    return divides or all(
        not low or low == up or low[0] in "(（[" for up, low in zip(upper, lower, strict=True)
    )


def _gives_units(row: list[str], typed: list[int]) -> bool:
    is_short = all(len(row[x]) < 8 and cells.type_of(row[x]) == "text" for x in typed)
    return is_short and all(cells.is_blank(each) for x, each in enumerate(row) if x not in typed)


def _is_upper_row(upper: list[str], lower: list[str]) -> bool:
    """A title starts at the left, and a line such as 日期：… has a colon or a value."""
    first = next(x for x, each in enumerate(lower) if each)
    is_title = len(set(upper) - {""}) == 1 and any(upper[: first + 1])
    filled = list(filter(None, upper))
    remarks = any(
        re.search("[:：]", e) or (cells.type_of(e) != "text" and not _YEAR.fullmatch(e))
        for e in filled
    )
    return not is_title and not remarks and _spans(upper, lower)


def _names(rows: Grid) -> list[str]:
    """In CSV a merged cell is its text and then empty cells, so upper rows fill to the right."""
    levels = [list(row) for row in rows]
    for upper, lower in pairwise(levels):
        for x in range(1, len(upper)):
            upper[x] = upper[x] or (upper[x - 1] if lower[x] and lower[x - 1] else "")
    columns = (
        dict.fromkeys(name for name in each if name.strip("-"))
        for each in zip(*levels, strict=True)
    )
    return [" ".join(" ".join(each).split()) for each in columns]
