"""The library: its documents, newest first or as a search ranks them, and one document's text."""

from datetime import datetime

from flask import Response

from functions.bookmarks.kinds import Document
from functions.bookmarks.kinds.library import Library, part_ids
from functions.bookmarks.kinds.search import MAX_QUERY_CHARS, Search
from functions.web import rows
from functions.web.rows import PAGE_SIZE, Block, Row
from functions.web.visit import NotFoundError, Visit
from shared.outcomes import StepError
from shared.records import Record
from shared.text.truncation import clip

EXCERPT_CHARS = 120
PARTS_A_PAGE = 3


def show(visit: Visit) -> Response:
    texts, library, words = visit.texts, Library(visit.draft), visit.query.get("q", "").strip()
    if len(words) > MAX_QUERY_CHARS:
        raise StepError("web.too_long", limit=MAX_QUERY_CHARS)
    if words:
        with visit.meter.working():
            search = Search(library, words)
            matches, start = search.page(visit.number("start"))
        visit.meter.save()
        shown = [_row(visit, e.document, search.excerpt(e.passage, EXCERPT_CHARS)) for e in matches]
        block = Block("", shown, texts("web.no_matches"), rows.next_page(visit, start=start))
    else:
        found, cursor = library.documents.page(PAGE_SIZE, visit.query.get("after", ""))
        shown = [_row(visit, each, clip(each.value.summary, EXCERPT_CHARS)) for each in found]
        block = Block("", shown, texts("web.no_documents"), rows.next_page(visit, after=cursor))
    return rows.section(visit, texts("web.library"), [block], "library.html", asked=words)


def document(visit: Visit) -> Response:
    library, start = Library(visit.draft), visit.number("start")
    if not (record := library.documents.get(visit.query.get("id", ""))):
        raise NotFoundError
    value, end = record.value, start + PARTS_A_PAGE
    caution = value.caution(visit.texts)
    parts = library.parts.get_all(part_ids(record)[start:end])
    return rows.section(
        visit,
        value.name(visit.texts),
        [],
        "document.html",
        day=_day(visit, record),
        caution=caution,
        url=value.url if value.url.startswith(("https://", "http://")) and not caution else "",
        summary="" if start else value.summary,
        text="".join(each.value.text for each in parts),
        more=rows.next_page(visit, start=end if end < value.parts else 0),
        edit=visit.href("edit", kind=Document.kind_name(), id=record.id, back="library"),
    )


def _row(visit: Visit, record: Record[Document], excerpt: str) -> Row:
    caution = record.value.caution(visit.texts)
    detail = _day(visit, record) if caution else f"{_day(visit, record)} {excerpt}"
    href = visit.href("document", id=record.id)
    return Row(record.value.name(visit.texts) or _day(visit, record), detail, href, warning=caution)


def _day(visit: Visit, record: Record[Document]) -> str:
    return f"{datetime.fromtimestamp(record.at, visit.services.settings.zone):%Y/%-m/%-d}"
