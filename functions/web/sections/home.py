"""The first page: a row for each section."""

from flask import Response

from functions.bookmarks.kinds import Document
from functions.bookmarks.kinds.documents import TOPIC
from functions.ledger.kinds import money
from functions.notes.kinds import LISTS, Item
from functions.web import rows
from functions.web.rows import Block, Row
from functions.web.sections import ledger, plain, reminders
from functions.web.visit import Visit
from shared.records import Overview


def show(visit: Visit) -> Response:
    texts, href = visit.texts, visit.href
    for kind in (Item, Document):
        visit.draft.open(kind)
    counts, coming = visit.draft.archive.derived(Overview).counts, reminders.coming(visit)
    spent = ledger.total(ledger.sums_of(visit, ledger.this_month(visit)), "spent")
    library = counts.get(TOPIC, {})
    documents = library.get("documents", 0) + library.get("saved answers", 0)
    next_up = coming[0].value.line(visit.reader) if coming else ""
    kept = [
        Row(texts("web.reminders"), next_up, href("reminders"), _count(len(coming))),
        Row(texts("web.lists"), texts("common.comma").join(counts.get(LISTS, {})), href("lists")),
        Row(texts("web.ledger"), texts("web.spent_this_month"), href("ledger"), money.shown(spent)),
        Row(texts("web.library"), "", href("library"), _count(documents)),
        *plain.summaries(visit),
        Row(texts("web.made"), "", href("made")),
    ]
    others = [
        Row(texts("web.settings"), "", href("settings")),
        Row(texts("web.export"), texts("web.export_detail"), href("export")),
    ]
    if not visit.turn.in_group:
        others.append(Row(texts("web.forget"), "", href("forget")))
    title = texts("signin.group_title" if visit.turn.in_group else "web.title")
    return rows.section(visit, title, [Block("", kept), Block("", others)])


def _count(number: int) -> str:
    return f"{number:,}" if number else ""
