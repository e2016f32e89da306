"""Listing, searching and deleting what is kept."""

from dataclasses import replace
from datetime import datetime

from functions.bookmarks.arguments import BookmarkArguments, step_for
from functions.bookmarks.kinds import Document
from functions.bookmarks.kinds.library import Library
from functions.bookmarks.kinds.search import PAGE_SIZE, Search
from shared import confirmation, routing
from shared.arguments import Tap
from shared.context import Context
from shared.outcomes import Answer, Button, Card
from shared.records import Record
from shared.text import links
from shared.text.truncation import clip
from shared.turns import Step

PREVIEW_CHARS = 120


def show(step: Step, context: Context) -> Answer:
    texts, page = context.texts, BookmarkArguments.of(step).page
    found, rest = Library(context.draft).documents.page(PAGE_SIZE, page)
    if not found:
        return Answer(texts("bookmarks.no_more" if page else "bookmarks.none"))
    cards = tuple(card(each, each.value.summary, context) for each in found)
    more = _next_page(step_for("list", page=rest), context) if rest else ()
    return Answer(texts("bookmarks.list_title"), cards=cards, buttons=more, outside=True)


def search(step: Step, context: Context) -> Answer:
    texts, query, page = context.texts, step.request, BookmarkArguments.of(step).page
    if not query:
        return Answer(texts("bookmarks.search_usage"))
    searching = Search(Library(context.draft), query)
    found, rest = searching.page(int(page or 0))
    if not found:
        key = "bookmarks.no_more" if page else "bookmarks.no_match"
        return Answer(texts(key, query=clip(query, 50)))
    cards = (card(e.document, searching.excerpt(e.passage, PREVIEW_CHARS), context) for e in found)
    more = _next_page(step_for("search", query, str(rest)), context) if rest else ()
    title = texts("bookmarks.search_title", query=clip(query, 50))
    return Answer(title, cards=tuple(cards), buttons=more, outside=True)


def _next_page(step: Step, context: Context) -> tuple[Button, ...]:
    return (Button(context.texts("button.next_page"), (step,), lasting=True, once=False),)


def card(record: Record[Document], text: str, context: Context) -> Card:
    texts, document = context.texts, record.value
    delete = Button(
        texts("button.delete"), (Tap(action="delete", ids=(record.id,)).step("bookmarks"),)
    )
    if warning := document.caution(texts):
        heading, _, signs = warning.partition("\n")
        check = Button(texts("button.check"), (routing.command("check", document.url),))
        credit = f"{day(record, context)} {clip(document.name(texts), 40)}"
        return Card(heading, signs, (check, delete), credit)
    return Card(
        clip(document.name(texts), 80),
        clip(text, PREVIEW_CHARS),
        (Button(texts("button.open"), url=document.url), delete),
        credit=f"{day(record, context)} {clip(links.host(document.url), 30)}",
    )


def day(record: Record[Document], context: Context) -> str:
    return f"{datetime.fromtimestamp(record.at, context.settings.zone):%Y-%m-%d}"


def tapped(step: Step, context: Context) -> Answer:
    return _delete(Tap.of(step).ids[0], context)


def delete_link(step: Step, context: Context) -> Answer:
    return _delete(Library(context.draft).id_of(step.request), context)


def _delete(id: str, context: Context) -> Answer:
    library = Library(context.draft)
    if not (document := library.documents.get(id)):
        return Answer(context.texts("bookmarks.already_deleted"))
    library.delete(document)
    return Answer()


def delete_matching(query: str, context: Context) -> Answer:
    """Unless one document alone has all the words, the user picks."""
    found, _ = Search(Library(context.draft), query).page()
    if len(certain := [each for each in found if each.has_every_word]) == 1:
        return _delete(certain[0].document.id, context)
    shown = search(step_for("search", query), context)
    return replace(shown, text=context.texts("bookmarks.which")) if found else shown


def confirm_deleting_all(context: Context) -> Answer:
    texts = context.texts
    if not (count := Library(context.draft).size.documents):
        return Answer(texts("bookmarks.none"))
    question, label = texts("bookmarks.confirm_all", count=count), texts("button.delete")
    return Answer(cards=(confirmation.card(context, question, label, step_for("delete_all")),))


def delete_all(step: Step, context: Context) -> Answer:
    """One change holds only so much, so a large library takes several taps."""
    texts, library = context.texts, Library(context.draft)
    if not (going := library.next_to_clear(context.turn.at)):
        return Answer(texts("bookmarks.none"))
    library.delete(*going)
    done = Card(texts("bookmarks.deleted_some", count=len(going)), buttons=(context.undo_button,))
    rest = confirm_deleting_all(context).cards
    return Answer(cards=(done, *rest))
