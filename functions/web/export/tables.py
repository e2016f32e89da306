"""CSV that Excel opens as it was meant: UTF-8 with a byte-order mark, and text that stays text."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Any

from functions.ledger.kinds import Entry
from functions.ledger.kinds.entries import in_order
from functions.memory.kinds import Fact
from functions.notes.kinds import Item
from functions.readings.kinds import Reading
from functions.web.sections import plain
from functions.web.visit import Visit
from shared.records import Kind, Reader, Record

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_CONVERTED = re.compile(
    r"(?=.*\d)[\d\s.,:/%$()e+\-年月日]+|\s*(true|false)\s*"
    r"|\s*(\d+[ /-]?)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ /-]?\d+\s*"
    r"|\s*\d+(:\d+)? ?[ap]m\s*",
    re.IGNORECASE,
)
"""What a spreadsheet would turn into a number, a date or a truth value, as with 0912 or 7-11."""


def files(visit: Visit) -> dict[str, tuple[str, Callable[[], Iterator[bytes]]]]:
    """The ledger, the lists, and each other kind that the chat has and the page shows."""
    titles: dict[type[Kind], str] = {
        Entry: visit.texts("web.ledger"),
        Item: visit.texts("web.lists"),
    }
    titles |= {kind: plain.title(visit, kind) for kind, _ in plain.present(visit)}
    return {
        f"{_NAMES.get(kind) or kind.kind_name().lower()}.csv": (title, partial(_table, visit, kind))
        for kind, title in titles.items()
    }


def line(cells: Iterable[object]) -> bytes:
    csv.writer(written := io.StringIO()).writerow(map(_cell, cells))
    return written.getvalue().encode(errors="replace")


def sheet(text: str) -> Iterator[bytes]:
    """A kept spreadsheet's numbers and dates are meant as such. Only formulas are disarmed."""
    yield codecs.BOM_UTF8
    for cells in csv.reader(io.StringIO(text, newline="")):
        is_safe = (not _FORMULA.match(e) or re.fullmatch(r"-[\d,.]+%?", e) for e in cells)
        yield line(_Plain(e) if safe else e for e, safe in zip(cells, is_safe, strict=True))


class _Plain(str):
    """Text that is written as it is."""


def _cell(value: object) -> object:
    if type(value) is str and (_FORMULA.match(value) or _CONVERTED.fullmatch(value[:200])):
        return f"'{value}"
    return f"{Decimal(str(value)).normalize():f}" if isinstance(value, float) else value


def _table(visit: Visit, kind: type[Kind]) -> Iterator[bytes]:
    texts, columns = visit.texts, list[str]()
    yield codecs.BOM_UTF8
    records: Iterable[Record[Any]] = visit.records(kind)
    for record in in_order(records, newest_first=False) if kind is Entry else records:
        cells = _ROWS.get(kind, _any)(record.value, visit.reader)
        if kind not in _ROWS:
            at = datetime.fromtimestamp(int(record.at), visit.services.settings.zone)
            cells = {"added_at": at.replace(tzinfo=None), **cells}
        if not columns:
            columns = list(cells)
            yield line(texts(key) if (key := f"field.{e}") in texts else e for e in columns)
        yield line(map(cells.get, columns))


def _entry(entry: Entry, reader: Reader) -> dict[str, object]:
    exact = {"foreign": entry.cost.foreign, "rate": entry.cost.rate}
    numbers = {name: Decimal(text) if text else None for name, text in exact.items()}
    return {**entry.row(reader), "day": date.fromisoformat(entry.day), **numbers}


def _reading(reading: Reading, reader: Reader) -> dict[str, object]:
    at = datetime.fromtimestamp(int(reading.at), reader.settings.zone).replace(tzinfo=None)
    return {
        "at": at if reading.timed else at.date(),
        "name": reading.label(reader),
        "values": reading.values[0],
        "diastolic": next(iter(reading.values[1:]), None),
        "unit": reading.unit,
        "note": reading.note,
    }


def _any(value: Kind, reader: Reader) -> dict[str, object]:
    """A field that is not a single value is in the archive's JSON."""
    cells = {each.name: getattr(value, each.name) for each in fields(value)}
    if isinstance(value, Fact):
        cells["learned"] = reader.texts("web.cell_yes" if value.learned else "web.cell_no")
    return {name: e for name, e in cells.items() if isinstance(e, str | int | float | None)}


_NAMES: dict[type[Kind], str] = {Entry: "ledger", Item: "lists", Reading: "readings"}
_ROWS: dict[type[Kind], Callable[[Any, Reader], dict[str, object]]] = {
    Entry: _entry,
    Item: _any,
    Reading: _reading,
}
