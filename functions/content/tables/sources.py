"""What a question can be computed from: files, the chat's records, or figures in a message."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from functions.bookmarks.kinds import keeping
from functions.bookmarks.kinds.library import KEPT, Library
from functions.content import queueing, reading
from functions.content.tables import cells, work
from functions.content.tables.shaping import Column, Table
from functions.content.tables.work import Loaded
from shared.clients.fetch import Download
from shared.context import Context
from shared.media import downloads
from shared.outcomes import Material, StepError
from shared.records.kinds import every_kind
from shared.text.folding import plain

T = TypeVar("T")
MAX_RECORDS = 20_000
SAMPLE_RECORDS = 60
_DAY_SECONDS = 24 * 3600


@dataclass(frozen=True)
class File:
    name: str
    sheets: str
    """As `functions.bookmarks.kinds.sheets.packed` gives them."""
    uncalculated: bool = False
    """Whether it has formulas with no saved result, which look like empty cells or zeros."""


def in_child(job: Callable[[], T], context: Context) -> T:
    with queueing.parsing(context):
        result: T = reading.in_child(job)
    return result


def of_download(download: Download, name: str, text: str, context: Context) -> File:
    """`text` is what its reader made of it. One that only that reader can open has no sheets."""
    try:
        packed = in_child(partial(work.packed_sheets, download), context)
    except StepError as error:
        if error.key != "content.corrupt":
            raise
        packed = ""
    return File(name, packed, is_uncalculated(text))


def is_uncalculated(text: str) -> bool:
    return "[formula with no saved result" in text


def fetched(reference: str, material: Material, context: Context) -> File:
    """`reference` is a LINE message id, an address, or a kept document."""
    if not reference.startswith(KEPT):
        return of_download(download(reference, context), material.title, material.text, context)
    library = Library(context.draft)
    if not (document := library.documents.get(reference.removeprefix(KEPT))):
        raise StepError("bookmarks.already_deleted")
    name = keeping.named(document, context)
    return File(name, library.sheets_of(document), document.value.uncalculated)


def download(reference: str, context: Context) -> Download:
    if "://" not in reference:
        return downloads.load(context, reference)
    context.use_memory_share()
    with context.meter.working():
        return reading.read_link(reference, context.settings.fetch_allow, context.seconds_left())


def load(files: Sequence[File], context: Context) -> Loaded:
    """LINE does not say what a quoted file is called."""
    named = [(each.name or context.texts("tables.unnamed"), each.sheets) for each in files]
    return in_child(partial(work.load, named), context)


class Kept:
    """The chat's records of every kind that has a `row` method, each as a table."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._others: dict[str, str] = {}
        kinds = (kind for kind in every_kind() if hasattr(kind, "row"))
        allowed = (kind for kind in kinds if not (kind.PERSONAL and context.turn.in_group))
        samples = {kind: self._rows(kind, None, SAMPLE_RECORDS) for kind in allowed}
        self._samples = {kind: rows for kind, rows in samples.items() if rows}

    def described(self) -> list[str]:
        tables = [self._table(kind, rows) for kind, rows in self._samples.items()]
        for kind, table in zip(self._samples, tables, strict=True):
            about = inspect.getdoc(kind.row)
            table.title = f"{about or ''} Only the latest rows are described here; there are more."
        return work.loaded(tables).descriptions

    def since(self, day: str, query: str) -> bytes:
        """The tables, in which those that the query names have their rows from a day on."""
        start = None
        if re.fullmatch(r"\d{4}-\d\d-\d\d", day) and cells.type_of(day) == "date":
            # A day early, which covers any time zone.
            start = (date.fromisoformat(day) - date(1970, 1, 2)).days * _DAY_SECONDS
        tables = []
        for number, (kind, sample) in enumerate(self._samples.items(), 1):
            rows = self._rows(kind, start, MAX_RECORDS + 1) if f"t{number}" in query else []
            if len(rows) > MAX_RECORDS:
                raise StepError("tables.too_many_records", limit=MAX_RECORDS)
            tables.append(self._table(kind, rows, sample))
        return work.loaded(tables).tables

    def _rows(self, kind: Any, start: float | None, most: int) -> list[dict[str, Any]]:
        records, reader = self._context.records(kind), self._context.reader
        latest = most == SAMPLE_RECORDS
        found = records.page(most)[0] if latest else islice(records.between(start), most)
        return [{**e.value.row(reader), "entered_by": self._person(e.author)} for e in found]

    def _person(self, user: str) -> str:
        if user == self._context.turn.user:
            return "the user"
        return self._others.setdefault(user, f"member {len(self._others) + 1}")

    def _table(
        self, kind: Any, rows: list[dict[str, Any]], sample: Sequence[dict[str, Any]] = ()
    ) -> Table:
        columns, everything = [], [*sample, *rows]
        for name in dict.fromkeys(name for row in everything for name in row):
            is_number = any(isinstance(row.get(name), int | float) for row in everything)
            values = [None if (value := row.get(name)) == "" else value for row in rows]
            values = [float(each) if isinstance(each, int) else each for each in values]
            columns.append(Column(name, "number" if is_number else "text", values))
        key, texts = f"table.{kind.kind_name().partition('.')[0]}", self._context.texts
        return Table("", columns, source=texts(key) if key in texts else kind.__name__)


def all_occur(values: Sequence[float], text: str) -> bool:
    """Whether each is written in the text. A model must not supply a chart's figures itself."""
    found = re.findall(r"(\d+(?:,\d{3}(?!\d))*(?:\.\d+)?) ?([千萬億]?)", plain(text))
    scales = {"": 1, "千": 1e3, "萬": 1e4, "億": 1e8}
    written = {
        round(float(digits.replace(",", "")) * scale, 6)
        for digits, unit in found
        for scale in (1, scales[unit])
    }
    return all(round(abs(each), 6) in written for each in values)
