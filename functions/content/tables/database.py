"""Running a model's query. It can read the tables, and do nothing else."""

import contextlib
import math
import re
import sqlite3
import statistics
import time
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from functions.content.tables.cells import Value
from functions.content.tables.shaping import Table
from shared.outcomes import StepError

MAX_ROWS = 400
MAX_CPU_SECONDS = 5.0
MAX_VALUE_BYTES = 100_000
PICKED = "picked"
_FUNCTIONS = """
    abs avg ceil ceiling char coalesce count cume_dist date datetime dense_rank first_value floor
    glob group_concat if ifnull iif instr julianday lag last_value lead length like lower ltrim max
    median min mod nth_value ntile nullif percent_rank pow power printf format rank replace round
    row_number rtrim sign sqrt strftime string_agg substr substring sum time total trim unixepoch
    upper
"""


class QueryError(StepError):
    """The query was refused or failed. The message is for the model that wrote it."""

    def __init__(self, cause: str) -> None:
        super().__init__("tables.failed", retry=True)
        self.args = (cause,)


@dataclass(frozen=True)
class Figures:
    names: list[str]
    rows: list[tuple[Value, ...]]
    more: int
    """How many further rows the query gave."""
    picked: int
    """How many of the tables' rows went into it."""
    tables: list[int]
    """The indexes of the tables that it read."""
    columns: list[int]
    """The indexes of the columns that it names."""


class _Sum:
    """In decimal, so that 100,000 times 0.1 is 10,000. SQLite's own also adds text, as 0."""

    def __init__(self) -> None:
        self.total, self.count = Decimal(0), 0

    def step(self, value: Value, sign: int = 1) -> None:
        if isinstance(value, str):
            raise TypeError
        if value is not None:
            self.total += sign * Decimal(f"{value:.15g}")
            self.count += sign

    def inverse(self, value: Value) -> None:
        self.step(value, -1)

    def value(self) -> float | None:
        return float(self.total) if self.count else None

    def finalize(self) -> float | None:
        return self.value()


class _Average(_Sum):
    def value(self) -> float | None:
        return float(self.total / self.count) if self.count else None


class _Median:
    def __init__(self) -> None:
        self.values: list[float] = []

    def step(self, value: float | None) -> None:
        self.values += [] if value is None else [value + 0]

    def finalize(self) -> float | None:
        return statistics.median(self.values) if self.values else None


def run(tables: list[Table], pick: str, select: str) -> Figures:
    """`pick` selects rows from the tables t1, t2…, and `select` works on those as `picked`."""
    pick, select = _strict(pick), _strict(select)
    read: set[int] = set()
    names = {f"t{index + 1}": index for index in range(len(tables))}
    deadline = time.process_time() + MAX_CPU_SECONDS

    def allow(action: int, first: str | None, second: str | None, base: str | None, _: Any) -> int:
        if action == sqlite3.SQLITE_READ and first in names:
            read.add(names[first])
        # The rows of a WITH clause are reported as a table of no database.
        is_ours = first in (*names, PICKED) or (
            base is None and "sqlite_" not in str(first).lower()
        )
        allowed = {
            sqlite3.SQLITE_SELECT: True,
            sqlite3.SQLITE_READ: is_ours,
            sqlite3.SQLITE_FUNCTION: str(second).lower() in _FUNCTIONS.split(),
        }
        return sqlite3.SQLITE_OK if allowed.get(action) else sqlite3.SQLITE_DENY

    with contextlib.closing(_loaded(tables, f"{pick} {select}")) as database:
        try:
            database.execute(f"CREATE TEMP VIEW {PICKED} AS {pick}")  # This runs none of it.
            database.execute("PRAGMA query_only = ON")
            database.set_authorizer(allow)
            database.set_progress_handler(lambda: time.process_time() > deadline, 10_000)
            (picked,) = database.execute(f"SELECT count(*) FROM {PICKED}").fetchone()
            cursor = database.execute(select)
            rows, more = cursor.fetchmany(MAX_ROWS), sum(1 for _ in cursor)
        except (sqlite3.Error, ValueError) as error:
            causes = {"interrupted": "it ran too long", "user-defined": "it adds up a text column"}
            raise QueryError(causes.get(str(error).split()[0], str(error))) from None
    if not (read and cursor.description and re.search(rf"\b{PICKED}\b", select, re.I)):
        raise QueryError(f"`pick` must read a table, and `select` must read {PICKED}")
    if any(isinstance(v, bytes) or v in (math.inf, -math.inf) for row in rows for v in row):
        raise QueryError("a result is neither a number nor text")
    named = {int(each) - 1 for each in re.findall(r"\bc(\d{1,3})\b", f"{pick} {select}", re.I)}
    headings = [each[0] for each in cursor.description]
    return Figures(headings, rows, more, int(picked or 0), sorted(read), sorted(named))


def _strict(query: str) -> str:
    """SQLite takes a mistyped "column" for text, which adds up to 0, and makes 7/2 into 3."""

    def mended(token: re.Match[str]) -> str:
        text = token[0]
        return "*1.0/" if text == "/" else f"`{text[1:-1]}`" if text[0] == '"' else text

    return re.sub(r"""'[^']*'|`[^`]*`|\[[^]]*]|--.*|/\*(?s:.*?)\*/|"[^"`]*"|/""", mended, query)


def _loaded(tables: list[Table], query: str) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.execute("PRAGMA temp_store = MEMORY")
    for name, kind in {"sum": _Sum, "total": _Sum, "avg": _Average}.items():
        database.create_window_function(name, 1, kind)
    database.create_aggregate("median", 1, _Median)  # type: ignore[arg-type]
    database.execute("BEGIN")
    for number, table in enumerate(tables, 1):
        types = (
            "REAL" if each.type == "number" else "TEXT COLLATE NOCASE" for each in table.columns
        )
        columns = ", ".join(f"c{n} {each}" for n, each in enumerate(types, 1))
        database.execute(f"CREATE TABLE t{number} ({columns})")
        if f"t{number}" in query.lower():
            rows = zip(*(each.values for each in table.columns), strict=True)
            marks = ", ".join("?" * len(table.columns))
            database.executemany(f"INSERT INTO t{number} VALUES ({marks})", rows)
    database.execute("COMMIT")
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
    database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    return database
