"""Listing, searching and showing what is kept."""

import re
from dataclasses import replace

from functions.bookmarks.arguments import BookmarkArguments, step_for
from functions.bookmarks.kinds import Document
from functions.bookmarks.kinds.keeping import day, delete_button, named
from functions.bookmarks.kinds.library import Library, part_ids
from functions.bookmarks.kinds.search import PAGE_SIZE, Search
from shared import routing
from shared.arguments import Tap
from shared.context import Context
from shared.outcomes import Answer, Button, Card
from shared.records import Record
from shared.text import links
from shared.text.truncation import clip
from shared.turns import Step

PREVIEW_CHARS = 120
_CELL_BORDERS = re.compile(r" ?\|(?: ?\|)* ?")


def show(step: Step, context: Context) -> Answer:
    texts, page = context.texts, BookmarkArguments.of(step).page
    found, rest = Library(context.draft).documents.page(PAGE_SIZE, page)
    if not found:
        return Answer(texts("bookmarks.no_more" if page else "bookmarks.none"))
    cards = tuple(card(each, each.value.summary, context) for each in found)
    more = _next_page(step_for("list", page=rest), context) if rest else ()
    return Answer(texts("bookmarks.list_title"), cards=cards, buttons=more, outside=True)


def search(step: Step, context: Context) -> Answer:
    asked = BookmarkArguments.of(step)
    texts, query, page, related = context.texts, step.request, asked.page, asked.related
    if not query:
        return Answer(texts("bookmarks.search_usage"))
    searching = Search(Library(context.draft), query, related)
    found, rest = searching.page(int(page or 0))
    if not found:
        key = "bookmarks.no_more" if page else "bookmarks.no_match"
        return Answer(texts(key, query=clip(query, 50)))
    cards = (card(e.document, searching.excerpt(e.passage, PREVIEW_CHARS), context) for e in found)
    more = _next_page(step_for("search", query, str(rest), related), context) if rest else ()
    title = texts("bookmarks.search_title", query=clip(query, 50))
    return Answer(title, cards=tuple(cards), buttons=more, outside=True)


def _next_page(step: Step, context: Context) -> tuple[Button, ...]:
    return (Button(context.texts("button.next_page"), (step,), lasting=True, once=False),)


def card(record: Record[Document], text: str, context: Context) -> Card:
    texts, document = context.texts, record.value
    delete = delete_button(record, context)
    if warning := document.caution(texts):
        heading, _, signs = warning.partition("\n")
        check = Button(texts("button.check"), (routing.command("check", document.url),))
        credit = f"{day(record, context)} {clip(document.name(texts), 40)}"
        return Card(heading, signs, (check, delete), credit)
    buttons = [Button(texts("button.open"), url=document.url)] if document.url else []
    buttons += [read_button(record, 0, context)] * bool(document.parts)
    source = clip(links.host(document.url), 30) or texts(f"bookmarks.source_{document.source}")
    return Card(
        clip(document.name(texts), 80),
        clip(_preview(text), PREVIEW_CHARS),
        (*buttons, delete),
        credit=f"{day(record, context)} {source}",
    )


def _preview(text: str) -> str:
    """A table is kept as Markdown, with a border for every empty cell too."""
    if text.count("|") < 2:
        return text
    cells = _CELL_BORDERS.split(" ".join(text.split()).removeprefix("## "))
    return " · ".join(filter(None, cells))


def read_button(record: Record[Document], part: int, context: Context) -> Button:
    step = Tap(action="read", ids=(record.id, str(part))).step("bookmarks")
    return Button(context.texts("button.next_page" if part else "button.read"), (step,))


def opened(record: Record[Document], part: int, context: Context) -> Answer:
    """Its text as it was kept, a part at a time."""
    texts, document = context.texts, record.value
    found = Library(context.draft).parts.get_all(part_ids(record)[part : part + 1])
    name = named(record, context)
    if warning := document.caution(texts):
        return Answer(name, warning=warning, outside=True)
    notes = [texts("bookmarks.part", number=part + 1, count=document.parts)] * (document.parts > 1)
    more = [replace(read_button(record, part + 1, context), lasting=True)]
    return Answer(
        found[0].value.text if found else texts("bookmarks.no_more"),
        title=name,
        notes=tuple(notes),
        buttons=tuple(more * (part + 1 < document.parts)),
        outside=True,
    )


def read(tap: Tap, context: Context) -> Answer:
    if tap.action == "read" and (record := Library(context.draft).documents.get(tap.ids[0])):
        return opened(record, int(tap.ids[1]), context)
    return Answer(context.texts("bookmarks.already_deleted"))
