"""A file's sheets as CSV text, cell for cell. That is also the form in which they are kept."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import islice
from typing import Any

from functions.content.tables.cells import type_of
from shared.outcomes import StepError

MAX_CELLS = 1_500_000
Grid = list[list[str]]
Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of a merged cell's first corner, and of its last."""
_DELIMITERS = ",\t;|"
csv.field_size_limit(1_000_000)


def of_workbook(data: bytes) -> dict[str, str]:
    from python_calamine import CalamineError, CalamineWorkbook

    sheets, cells = {}, 0
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for listed in book.sheets_metadata:
            sheet = book.get_sheet_by_name(listed.name) if "Work" in str(listed.typ) else None
            if sheet and sheet.height and sheet.start:
                cells = _counted(cells + sheet.height * sheet.width)
                margin = [""] * sheet.start[1]
                grid = [[*margin, *map(_text, row)] for row in sheet.iter_rows()]
                _fill(grid, sheet.merged_cell_ranges or ())
                hidden = "" if str(listed.visible).endswith(".Visible") else " (hidden)"
                sheets[listed.name + hidden] = written(grid)
    except CalamineError:
        raise StepError("content.corrupt") from None
    return sheets


def of_text(text: str) -> dict[str, str]:
    """CSV with any usual delimiter, or the HTML table that many systems name .xls."""
    if not text.lstrip().startswith("<"):
        return {"": written(rows(text.rstrip("\0\x1a"), _delimiter_of(text)))}
    import lxml.html

    page = lxml.html.fromstring(re.sub(r"^\s*<\?.*?>", "", text))
    tables = (each for each in page.iter("table") if each.find(".//table") is None)
    return {str(number): written(_of_html(each)) for number, each in enumerate(tables, 1)}


def is_table(text: str) -> bool:
    """For a file whose name does not say."""
    return _evenness(text, _delimiter_of(text))[0] >= 0.8


def _delimiter_of(text: str) -> str:
    """Of equals the comma comes last, since it also occurs inside numbers."""
    best = max(reversed(_DELIMITERS), key=lambda each: _evenness(text, each))
    return best if _evenness(text, best)[0] else ","


def _evenness(text: str, delimiter: str) -> tuple[float, int]:
    """The share of the first lines that have the most usual number of cells, and that number."""
    lines = [row for row in islice(rows(text[:50_000], delimiter), 200) if any(row)]
    widths = Counter(len(row) for row in lines if len(row) - row.count("") > 1)
    width, count = max(widths.items(), key=lambda each: each[1], default=(0, 0))
    return (round(count / len(lines), 1), width) if count > 1 else (0, 0)


def rows(text: str, delimiter: str = ",") -> Iterator[list[str]]:
    cells = 0
    try:
        for row in csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        ):
            cells = _counted(cells + len(row))
            yield [cell.strip() for cell in row]
    except csv.Error:
        raise StepError("content.corrupt") from None


def written(grid: Iterable[Sequence[object]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(grid)
    return text.getvalue()


def _counted(cells: int) -> int:
    if cells > MAX_CELLS:
        raise StepError("tables.too_large", limit=MAX_CELLS)
    return cells


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).strip()


def _of_html(table: Any) -> Grid:
    cells: dict[tuple[int, int], str] = {}
    merges: list[Merge] = []
    for y, row in enumerate(table.iter("tr")):
        x = 0
        for cell in row.iterchildren("td", "th"):
            while (y, x) in cells:
                x += 1
            spans = (cell.get(name, "") for name in ("rowspan", "colspan"))
            down, across = (min(int(each), 1000) or 1 if each.isdecimal() else 1 for each in spans)
            cells |= {(y + j, x + i): "" for j in range(down) for i in range(across)}
            cells[y, x] = cell.text_content().strip()
            merges += [((y, x), (y + down - 1, x + across - 1))] * (down * across > 1)
            _counted(len(cells))
    height, width = (max((key[axis] + 1 for key in cells), default=0) for axis in (0, 1))
    grid = [[cells.get((y, x), "") for x in range(width)] for y in range(height)]
    _fill(grid, merges)
    return grid


def _fill(grid: Grid, merges: Iterable[Merge]) -> None:
    """A merged label applies to all its cells. A merged amount must still be counted once."""
    for (top, left), (bottom, right) in merges:
        if top >= len(grid) or left >= len(grid[top]):
            continue
        text = grid[top][left]
        is_title = top == bottom and sum(map(bool, grid[top])) == 1 and left <= 1
        is_year = top == bottom and re.fullmatch(r"(?:19|20)\d\d|1[01]\d", text)
        if not is_title and (type_of(text) != "number" or (is_year and top < 10)):
            for row in grid[top : bottom + 1]:
                row[left : right + 1] = [text] * len(row[left : right + 1])
