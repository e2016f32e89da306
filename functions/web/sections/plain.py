"""Kinds that need no section of their own, such as facts or an operator's: a line a record."""

from collections.abc import Iterator

from flask import Response

from functions.bookmarks.kinds import Cells, Document, Part
from functions.ledger.kinds import Entry, Limit, Party
from functions.memory.kinds import Fact, NoLearning
from functions.notes.kinds import Item
from functions.readings.kinds import Reading
from functions.reminders.kinds import Dose, Relative, Reminder
from functions.speech.kinds import Aloud
from functions.web import rows
from functions.web.rows import PAGE_SIZE, Block, Row
from functions.web.visit import Visit
from shared.records import Kind
from shared.records.kinds import every_kind

SETTINGS: tuple[type[Kind], ...] = (Limit, Party, Relative, NoLearning, Aloud)
_ELSEWHERE = (Reminder, Dose, Item, Entry, Document, Part, Cells, *SETTINGS)
_TITLES = {Reading: "web.readings", Fact: "web.facts"}


def title(visit: Visit, kind: type[Kind]) -> str:
    key = _TITLES.get(kind, f"table.{kind.__name__.lower()}")
    return visit.texts(key) if key in visit.texts else kind.__name__


def present(visit: Visit) -> Iterator[tuple[type[Kind], str]]:
    """Each such kind that the chat has, with its latest record's line."""
    for kind in filter(visit.may_see, every_kind()):
        latest = [] if kind in _ELSEWHERE else visit.records(kind).page(1)[0]
        if latest and (line := latest[0].value.line(visit.reader)):
            yield kind, line


def summaries(visit: Visit) -> Iterator[Row]:
    for kind, line in present(visit):
        yield Row(title(visit, kind), line, visit.href("records", kind=kind.kind_name()))


def show(visit: Visit) -> Response:
    kind = visit.kind(visit.query.get("kind", ""))
    found, cursor = visit.records(kind).page(PAGE_SIZE, visit.query.get("after", ""))
    shown = [row for each in found if (row := rows.row(visit, each)).text]
    block = Block("", shown, visit.texts("web.nothing"), rows.next_page(visit, after=cursor))
    return rows.section(visit, title(visit, kind), [block])


def settings(visit: Visit) -> Response:
    found = [each for kind in filter(visit.may_see, SETTINGS) for each in visit.records(kind)]
    block = Block("", [rows.row(visit, each) for each in found], visit.texts("web.no_settings"))
    return rows.section(visit, visit.texts("web.settings"), [block])
