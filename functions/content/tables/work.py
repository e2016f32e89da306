"""What the child process does with tables. The parent holds them only as compressed bytes."""

import pickle
import zlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from functions.bookmarks.kinds import sheets
from functions.content.formats.decoding import decoded
from functions.content.tables import database, grids, shaping
from functions.content.tables.cells import Value
from functions.content.tables.database import Figures
from functions.content.tables.shaping import Column, Table
from shared.clients.fetch import Download
from shared.outcomes import StepError
from shared.text.truncation import clip

MAX_TABLES = 40
MAX_DESCRIPTION_CHARS = 40_000
MAX_WORDS_CHARS = 200_000
_COMMON_VALUES = 40
_SAMPLE_ROWS = 4
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Loaded:
    tables: bytes
    descriptions: list[str]
    """Of each table, for a model."""


@dataclass(frozen=True)
class Skipped:
    """What the figures leave out or assume: a key in the text catalogue, and where it is."""

    key: str
    table: int
    rows: list[int]
    column: str = ""
    example: str = ""


@dataclass(frozen=True)
class Computed:
    figures: Figures
    sizes: dict[int, int]
    """How many rows each table that was read has."""
    names: list[tuple[str, str]]
    """Each table's source and sheet."""
    skipped: list[Skipped]


def packed_sheets(download: Download) -> str:
    if download.data.startswith(_WORKBOOKS):
        return sheets.packed(grids.of_workbook(download.data))
    return sheets.packed(grids.of_text(decoded(download.data, download.charset)))


def words_of(packed: str) -> str:
    """What a search finds a long sheet by: each of its different texts, once."""
    found = dict.fromkeys(
        cell
        for name, text in sheets.unpacked(packed).items()
        for row in ([name], *grids.rows(text))
        for cell in row
        if any(map(str.isalpha, cell))
    )
    return "\n".join(found)[:MAX_WORDS_CHARS]


def outline(packed: str) -> tuple[list[str], int]:
    """The first table's headings, and how many rows all the tables have."""
    tables = shaping.tables_of(sheets.unpacked(packed))
    return [each.name for table in tables[:1] for each in table.columns], sum(map(len, tables))


def load(files: list[tuple[str, str]]) -> Loaded:
    """Each file is its name and its packed sheets."""
    tables = []
    for name, packed in files:
        own = shaping.tables_of(sheets.unpacked(packed))
        for table in own:
            table.source, table.name = name, table.name if own[1:] else ""
        tables += own
    if len(tables) > MAX_TABLES:
        raise StepError("tables.too_many", limit=MAX_TABLES)
    return loaded(tables)


def loaded(tables: list[Table]) -> Loaded:
    columns = sum(len(each.columns) for each in tables)
    room = MAX_DESCRIPTION_CHARS // max(columns, 1)
    descriptions = [_described(f"t{n}", each, room) for n, each in enumerate(tables, 1)]
    return Loaded(zlib.compress(pickle.dumps(tables), 1), descriptions)


def compute(packed: bytes, pick: str, select: str, fill_down: Collection[str] = ()) -> Computed:
    tables: list[Table] = pickle.loads(zlib.decompress(packed))
    filled = _fill_down(tables, fill_down)
    figures = database.run(tables, pick, select)
    skipped = [each for each in filled if each.table in figures.tables]
    for index in figures.tables:
        table = tables[index]
        left_out = {"totals": table.totals, "asides": table.asides, "misaligned": table.misaligned}
        skipped += [Skipped(key, index, rows) for key, rows in left_out.items() if rows]
        for column in (each for n, each in enumerate(table.columns) if n in figures.columns):
            for key, odd in ((column.type, column.unreadable), ("marked", column.marked)):
                if odd:
                    example = clip(next(iter(odd.values())), 20)
                    skipped.append(Skipped(key, index, list(odd), column.name, example))
            skipped += [Skipped("gaps", index, column.gaps, column.name)] * bool(column.gaps)
            if column.day_or_month:
                example = clip(str(next(filter(None, column.values))), 20)
                skipped.append(Skipped("day_or_month", index, [], column.name, example))
    sizes = {index: len(tables[index]) for index in figures.tables}
    return Computed(figures, sizes, [(each.source, each.name) for each in tables], skipped)


def _fill_down(tables: list[Table], named: Collection[str]) -> list[Skipped]:
    """Gives each empty cell of the named columns the label above it. No amount is repeated."""
    filled = []
    for index, table in enumerate(tables):
        for n, column in enumerate(table.columns, 1):
            is_label = (n == 1 or column.type != "number") and not column.unreadable
            if f"t{index + 1}.c{n}" in named and is_label and None in column.values:
                for y in range(1, len(table)):
                    if column.values[y] is None:
                        column.values[y] = column.values[y - 1]
                column.gaps = []
                filled.append(Skipped("filled", index, [], column.name))
    return filled


def _described(name: str, table: Table, room: int) -> str:
    """`room` is how many characters a column may take."""
    called = " › ".join(filter(None, [table.source, table.name]))
    lines = [f"Table {name}: {clip(called, 200)}. {len(table)} rows."]
    lines += [f"Above it: {clip(table.title, 300)}"] * bool(table.title)
    lines += [clip(f"c{n} {_column(each)}", room) for n, each in enumerate(table.columns, 1)]
    for y in range(min(len(table), _SAMPLE_ROWS if room > 200 else 0)):
        lines.append("Row: " + " | ".join(_shown(each.values[y]) for each in table.columns))
    return "\n".join(lines)


def _column(column: Column) -> str:
    counts = Counter(column.values)
    empty = counts.pop(None, 0)
    about = ", ".join(filter(None, [column.type, column.unit, f"{empty} NULL" * bool(empty)]))
    if column.type != "text" and counts:
        values = f"from {_shown(min(counts))} to {_shown(max(counts))}"  # type: ignore[type-var]
    else:
        common = (_shown(value) for value, _ in counts.most_common(_COMMON_VALUES))
        values = f"{len(counts)} different, such as " + " | ".join(common)
    return f"{clip(column.name, 60)} ({about}): {values}"


def _shown(value: Value) -> str:
    return f"{value:.15g}" if isinstance(value, float) else clip(value or "NULL", 30)
