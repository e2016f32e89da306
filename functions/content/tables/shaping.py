"""From a sheet's cells to typed tables, with a note of all that is not data."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from functions.content.formats.sheets.tables import column_name
from functions.content.tables import cells, grids, headers
from functions.content.tables.cells import Type, Value
from functions.content.tables.grids import Grid
from shared.outcomes import StepError

MAX_COLUMNS = 200
SECTION = "(section)"
"""The name of the column that holds the heading which a row stands under."""
_TOTALS = r"[小合總总共累][計计]|總[和額]|加總|平均|(?:sub-? ?|grand )?totals?|sum|average"
_ONLY_TOTAL = re.compile(rf"[\W_]*(?:{_TOTALS})[\W_]*".replace("][", "] *["), re.I)
_SAYS_TOTAL = re.compile(
    rf"^\W*(?:{_TOTALS})(?![a-z])|(?<![a-z])(?:{_TOTALS})\W*(?:\(.*\))?$", re.I
)


@dataclass
class Column:
    name: str
    type: Type
    values: list[Value]
    unit: str = ""
    unreadable: dict[int, str] = field(default_factory=dict)
    """By row number, the cells that are not of its type. Their values are None."""
    day_or_month: bool = False
    gaps: list[int] = field(default_factory=list)
    """The rows in which it is empty, where that is worth a note."""
    marked: dict[int, str] = field(default_factory=dict)
    """By row number, the cells in Taiwan's money, if they are counted with plain numbers."""


@dataclass
class Table:
    name: str
    """Its sheet's. Empty once loaded, if the file has no other table."""
    columns: list[Column]
    title: str = ""
    """What stands above the header, which may give the unit."""
    totals: list[int] = field(default_factory=list)
    """The numbers of the rows that add others up. They are left out."""
    asides: list[int] = field(default_factory=list)
    """Those of remarks and repeated headers, which are left out too."""
    misaligned: list[int] = field(default_factory=list)
    """Those with more cells than the header, as when 1,200 is not quoted. Also left out."""
    source: str = ""
    """The name of its file, or of its kind of record."""

    def __len__(self) -> int:
        return len(self.columns[0].values)


def tables_of(sheets: dict[str, str]) -> list[Table]:
    return [table for name, text in sheets.items() for table in _tables_in(name, text) if table]


def _tables_in(name: str, text: str) -> Iterator[Table]:
    numbered = [(number, row) for number, row in enumerate(grids.rows(text), 1) if any(row)]
    numbers, grid = [number for number, _ in numbered], [row for _, row in numbered]
    lengths = [len(row) for row in grid]
    widest = max(lengths, default=0)
    for row in grid:
        row += [""] * (widest - len(row))
    while grid:
        header = headers.find(grid)
        end = _end(grid, numbers, header)
        title = " / ".join(" ".join(filter(None, row)) for row in grid[: header.start])
        table = Table(name, [], title)
        longest = lengths[header.end - 1] if header.end > header.start else widest
        body = {}
        for y in range(header.end, end):
            if any(grid[y][longest:]):
                table.misaligned.append(numbers[y])
            elif grid[y] in grid[header.start : header.end]:
                table.asides.append(numbers[y])
            else:
                body[numbers[y]] = grid[y]
        _fill(table, header, body)
        if table.columns:
            yield table
        numbers, grid, lengths = numbers[end:], grid[end:], lengths[end:]


def _end(grid: Grid, numbers: list[int], header: headers.Header) -> int:
    """Where another table starts: after an empty row, with a header of its own."""
    own, named = grid[header.start : header.end], set(header.names)
    for y in range(header.end + 1, len(grid) - 1):
        if numbers[y] > numbers[y - 1] + 1:
            below = y + (headers.width(grid[y]) == 1)  # It may have a title.
            row = grid[below]
            if (
                below + 1 < len(grid)
                and row not in own
                and headers.width(row) > 1
                and not named >= set(row)
            ):
                words, data = (
                    [cells.type_of(each) == "text" for each in r if each]
                    for r in (row, grid[below + 1])
                )
                if all(words) and not all(data) and headers.is_heading(row, header.typed):
                    return y
    return len(grid)


def _fill(table: Table, header: headers.Header, body: dict[int, list[str]]) -> None:
    used = [x for x, name in enumerate(header.names) if name or any(r[x] for r in body.values())]
    if len(used) > MAX_COLUMNS:
        raise StepError("tables.too_wide", limit=MAX_COLUMNS)
    sections = _take_lone_cells(table, body, header, len(used))
    typed = {x: _typed(header.names[x], table.title, body, x) for x in used}
    table.totals = list(_totals(body, typed))
    for number in table.totals:
        del body[number]
    for x in used if body else ():
        kind = (
            _typed(header.names[x], table.title, body, x)
            if table.totals and typed[x].type == "text"
            else typed[x]
        )
        column = Column(
            header.names[x] or column_name(x), kind.type, [], kind.unit, {}, kind.day_or_month
        )
        if kind.type == "text":
            column.values = [row[x] or None for row in body.values()]
        else:
            column.values = [kind.values.get(row[x]) for row in body.values()]
            odd = ((number, row[x]) for number, row in body.items() if row[x] not in kind.values)
            column.unreadable = {number: text for number, text in odd if not cells.is_blank(text)}
            column.marked = {n: row[x] for n, row in body.items() if row[x] in kind.marked}
        gaps = [number for number, row in body.items() if not row[x]]
        # Excel's errors are read as empty. Many gaps are the table's layout, as with debits.
        is_odd = kind.type != "text" and len(gaps) * 5 <= len(body)
        column.gaps = gaps if is_odd or x == used[0] or len(gaps) == len(body) else []
        table.columns.append(column)
    if body and len({sections[number] for number in body}) > 1:
        table.columns.append(Column(SECTION, "text", [sections[number] or None for number in body]))


def _typed(name: str, title: str, body: dict[int, list[str]], x: int) -> cells.Typed:
    return cells.typed(name, Counter(row[x] for row in body.values() if row[x]), title)


def _take_lone_cells(
    table: Table, body: dict[int, list[str]], header: headers.Header, width: int
) -> dict[int, str]:
    """Removes headings and footnotes. Returns the heading that each other row stands under."""
    lone = {n: "".join(set(row)) for n, row in body.items() if len({"", *row}) == 2}
    sections, section = {}, ""
    # In a narrow table, or where many rows are like that, they are rows with empty cells.
    is_likely = width > 1 and bool(header.typed) and len(lone) * 2 <= len(body)
    for number, row in list(body.items()):
        if (
            is_likely
            and number in lone
            and cells.type_of(lone[number]) == "text"
            and (
                any(row[x] for x in header.typed)
                or (width > 2 and row[0])
                or len(lone[number]) > 15
            )
        ):
            section = lone[number]
            table.asides.append(number)
            del body[number]
        sections[number] = section
    table.asides.sort()
    return sections


def _totals(body: dict[int, list[str]], typed: dict[int, cells.Typed]) -> Iterator[int]:
    """A row is a total by its label, or by two of: a label in part, its sums and its gaps."""
    measures = [x for x, each in typed.items() if each.type == "number"]
    labels = [x for x, each in typed.items() if each.type != "number"]
    keys = [x for x in labels if sum(bool(row[x]) for row in body.values()) > len(body) / 2]
    texts = {each for row in body.values() for each in row if each and not each[-1].isdigit()}
    saying = {each for each in texts if len(each) < 40 and _SAYS_TOTAL.search(each)}
    saying |= (only := {each for each in texts if len(each) < 20 and _ONLY_TOTAL.fullmatch(each)})
    since_last, overall, count = dict.fromkeys(measures, 0.0), dict.fromkeys(measures, 0.0), 0
    for number, row in body.items():
        values = {x: v for x in measures if isinstance(v := typed[x].values.get(row[x]), float)}
        said = [x for x, each in enumerate(row) if each in saying] if saying else []
        gaps = sum(
            not row[x] or (typed[x].type == "date" and row[x] not in typed[x].values) for x in keys
        )
        if values and (said or gaps):
            adds_up = [
                value != 0
                and any(
                    math.isclose(value, each[x], abs_tol=0.005) for each in (since_last, overall)
                )
                for x, value in values.items()
            ]
            is_out_of_place = (
                any(x in typed and typed[x].type != "text" for x in said) or len(said) > 1
            )
            may_be_chance = gaps < len(keys) and count == 2 and len(values) == 1
            is_first_label = any(row[x] in only and x in keys[:1] for x in said)
            by_label = said and (gaps or any(adds_up) or is_out_of_place or is_first_label)
            by_sums = all(adds_up) and gaps * 2 >= len(keys) and count != 1 and not may_be_chance
            if by_label or by_sums:
                since_last, count = dict.fromkeys(measures, 0.0), 0
                yield number
                continue
        count += 1
        for x, value in values.items():
            since_last[x] += value
            overall[x] += value
