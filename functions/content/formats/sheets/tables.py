"""Sheets as text. One that is too long keeps its first and last rows and states its true size."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field

from functions.content.formats import notation
from functions.content.formats.ends import both_ends
from functions.content.formats.pictures import Pictures
from functions.content.reading import MAX_CHARS, Omission, Reading
from shared.text.truncation import clip, fair_share

MAX_NAMED_SHEETS = 3
"""More shortened sheets than this share one note."""
_HEADING_CHARS = 150
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K[\w+-]{6}|\d+|[A-Z])')
"""Sets a font, a colour or a position, or stands for the page number."""


@dataclass
class Row:
    number: int
    """From 1, as the user sees it. Columns count from 0."""
    cells: dict[int, str]
    hidden: bool = False


@dataclass
class Sheet:
    name: str
    rows: list[Row]
    """Those with content. Of a long sheet, only the ones near either end."""
    row_count: int
    """All that have content."""
    hidden: bool = False
    merges: list[tuple[range, range]] = field(default_factory=list)
    """The row numbers and columns of each merged cell."""
    comments: dict[tuple[int, int], str] = field(default_factory=dict)
    links: dict[tuple[int, int], str] = field(default_factory=dict)
    hidden_columns: list[range] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    """What is not in a cell: text boxes, headers and pictures' labels."""


def sheet_of(name: str, rows: Iterable[Row]) -> Sheet:
    filled = (row for row in rows if row.cells)
    return Sheet(name, *both_ends(filled, _least_length, MAX_CHARS))


def margin_text(kind: str, coded: str) -> str:
    """A header or footer, without Excel's codes."""
    return notation.aside(kind, "&".join(_HEADER_CODE.sub(" ", e) for e in coded.split("&&")))


def position(reference: str) -> tuple[int, int]:
    """The row number and column of a reference such as "C2"."""
    column = 0
    for letter in (letters := reference.rstrip("0123456789")).replace("$", "").upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(reference[len(letters) :] or 0), column - 1


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def reading_of(sheets: list[Sheet], pictures: Pictures | None = None) -> Reading:
    pictures = pictures or Pictures()
    laid_out = [(sheet, _lines(sheet)) for sheet in sheets]
    laid_out = [(sheet, lines) for sheet, lines in laid_out if lines or sheet.asides]
    lengths = [sum(len(each) + 1 for each in lines + sheet.asides) for sheet, lines in laid_out]
    share = fair_share(lengths, max(MAX_CHARS - _HEADING_CHARS * len(laid_out), MAX_CHARS // 2))
    texts, cuts = [], []
    for sheet, lines in laid_out:
        room = share - sum(len(each) + 1 for each in sheet.asides)
        kept, _ = both_ends(enumerate(lines), lambda e: len(e[1]) + 1, max(room, share // 2))
        texts.append(_text(sheet, dict(kept)))
        if len(kept) < sheet.row_count:
            cuts.append((clip(sheet.name, 40), sheet.row_count, len(kept)))
    omissions = [
        Omission("content.sheet_cut", name=n, rows=rows, read=read) for n, rows, read in cuts
    ]
    if len(cuts) > MAX_NAMED_SHEETS:
        rows, read = sum(cut[1] for cut in cuts), sum(cut[2] for cut in cuts)
        omissions = [Omission("content.sheets_cut", count=len(cuts), rows=rows, read=read)]
    return Reading(
        text="\n\n".join(texts),
        pictures=tuple(pictures.shown),
        is_table=True,
        omissions=(*omissions, *pictures.omissions),
    )


def _least_length(row: Row) -> int:
    return sum(len(cell) + 3 for cell in row.cells.values())


def _lines(sheet: Sheet) -> list[str]:
    """A line for each row. Columns that are empty throughout are dropped."""
    columns = sorted({column for row in sheet.rows for column in row.cells})
    _fill_merged(sheet, columns)
    by_number = {row.number: row for row in sheet.rows}
    for (number, column), address in sheet.links.items():
        text = by_number[number].cells.get(column) if number in by_number else None
        if text and text.rstrip("/") not in address:  # The cell may show the address itself.
            by_number[number].cells[column] = f"{text} ({address})"
    for (number, column), comment in sheet.comments.items():
        if (row := by_number.get(number)) and column in columns:
            row.cells[column] = f"{row.cells.get(column, '')} {comment}"
        else:
            sheet.asides.append(f"{column_name(column)}{number}: {comment}")
    if hidden := [n for n, c in enumerate(columns, 1) if any(c in r for r in sheet.hidden_columns)]:
        listed = ", ".join(map(str, hidden))
        sheet.asides.append(notation.aside("hidden columns, counted from the left", listed))
    return [
        notation.table_row(row.cells.get(column, "") for column in columns)
        + " (hidden row)" * row.hidden
        for row in sheet.rows
    ]


def _fill_merged(sheet: Sheet, columns: list[int]) -> None:
    numbers = [row.number for row in sheet.rows]
    for down, across in sheet.merges:
        rows = sheet.rows[bisect_left(numbers, down.start) : bisect_right(numbers, down.stop - 1)]
        if not rows or rows[0].number != down.start or across.start not in rows[0].cells:
            continue
        if len(rows) == 1 and len(rows[0].cells) == 1:  # A title across the sheet.
            continue
        text = notation.merged(rows[0].cells[across.start])
        covered = columns[bisect_left(columns, across.start) : bisect_left(columns, across.stop)]
        for row in rows:
            row.cells = dict.fromkeys(covered, text) | row.cells


def _text(sheet: Sheet, kept: dict[int, str]) -> str:
    """`kept` has the lines to show, by their index in the sheet's rows."""
    lines = [f"## {sheet.name}" + " (hidden sheet)" * sheet.hidden, *kept.values()]
    if (missing := sheet.row_count - len(kept)) > 0:
        numbers = [sheet.rows[index].number for index in kept]
        steps = [after - before for before, after in zip([0, *numbers], numbers, strict=False)]
        gap = max(range(len(steps)), key=steps.__getitem__, default=0)
        lines.insert(gap + 1, f"…[{missing:,} of {sheet.row_count:,} rows are left out here]…")
    return "\n".join([*lines, *sheet.asides])
