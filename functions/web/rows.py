"""What a section is made of, and the receipt above it after a change."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from flask import Response

from functions.web.visit import Visit
from shared.records import Record, receipts
from shared.records.changes import Change
from shared.records.kinds import kind_named
from shared.records.stored import Stored

PAGE_SIZE = 30


@dataclass(frozen=True)
class Action:
    """A button that changes a record at once."""

    view: str
    label: str
    fields: dict[str, str]


@dataclass(frozen=True)
class Row:
    text: str
    detail: str = ""
    href: str = ""
    figure: str = ""
    actions: tuple[Action, ...] = ()
    warning: str = ""


@dataclass(frozen=True)
class Block:
    title: str = ""
    rows: list[Row] = field(default_factory=list)
    empty: str = ""
    """What to say if it has no rows. With nothing to say, it is left out."""
    more: str = ""
    """The address of the next page."""
    note: str = ""


@dataclass(frozen=True)
class Receipt:
    change: str
    heading: str
    text: str
    undone: bool


def is_id(change: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{20}", change))


def naming(record: Record[Any]) -> dict[str, str]:
    """The fields by which a form names a record, as it was when it was shown."""
    return {"kind": record.value.kind_name(), "id": record.id, "stamp": record.stamp}


def edit_href(visit: Visit, record: Record[Any]) -> str:
    return visit.href("edit", kind=record.value.kind_name(), id=record.id, back=visit.here)


def row(visit: Visit, record: Record[Any]) -> Row:
    value, reader = record.value, visit.reader
    added = datetime.fromtimestamp(record.at, reader.settings.zone)
    detail = f"{value.topic(reader)} {added:%Y/%-m/%-d}".strip() if value.date() is None else ""
    return Row(value.line(reader), detail or value.topic(reader), edit_href(visit, record))


def next_page(visit: Visit, **place: object) -> str:
    """This view from a later place on, or nothing if there is no such place."""
    query = {**visit.query, "change": "", **place}
    return visit.href(visit.view, **query) if all(place.values()) else ""


def section(
    visit: Visit, title: str, blocks: list[Block], template: str = "section.html", **values: Any
) -> Response:
    return visit.page(template, title=title, blocks=blocks, receipt=_receipt(visit), **values)


def _receipt(visit: Visit) -> Receipt | None:
    """Worded from what is stored, so the address can make the page claim nothing."""
    documents, id = visit.services.documents, visit.query.get("change", "")
    change = documents.get(Change, id) if is_id(id) else None
    if not change or change.chat != visit.turn.chat:
        return None
    # Of a document and its parts, the document comes last.
    stored = documents.get(Stored, change.records[-1])
    own = [n for n, edit in enumerate(stored.edits) if edit.change == id] if stored else []
    if not (stored and own and (kind := kind_named(stored.kind))):
        return None
    made = tuple(replace(each, undone=False) for each in stored.edits[own[0] : own[-1] + 1])
    earlier = stored.edits[: own[0]]
    before, after = (replace(stored, edits=e).record(kind) for e in (earlier, earlier + made))
    line = receipts.line((after, before) if change.undone else (before, after), visit.reader)
    heading = visit.texts("undo.undone") if change.undone else line.heading if line else ""
    return Receipt(id, heading, line.text if line else "", change.undone)
