"""Listing, searching and deleting what is kept."""

from dataclasses import replace
from datetime import datetime

from functions.bookmarks.arguments import BookmarkArguments, step_for
from functions.bookmarks.kinds import Document, terms
from functions.bookmarks.kinds.library import Library, part_ids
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
    delete = Button(
        texts("button.delete"), (Tap(action="delete", ids=(record.id,)).step("bookmarks"),)
    )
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
        clip(text, PREVIEW_CHARS),
        (*buttons, delete),
        credit=f"{day(record, context)} {source}",
    )


def read_button(record: Record[Document], part: int, context: Context) -> Button:
    step = Tap(action="read", ids=(record.id, str(part))).step("bookmarks")
    return Button(context.texts("button.next_page" if part else "button.read"), (step,))


def opened(record: Record[Document], part: int, context: Context) -> Answer:
    """Its text as it was kept, a part at a time."""
    texts, document = context.texts, record.value
    found = Library(context.draft).parts.get_all(part_ids(record)[part : part + 1])
    name = texts("bookmarks.named", name=document.name(texts), day=day(record, context))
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


def day(record: Record[Document], context: Context) -> str:
    return f"{datetime.fromtimestamp(record.at, context.settings.zone):%Y-%m-%d}"


def tapped(step: Step, context: Context) -> Answer:
    tap = Tap.of(step)
    if tap.action == "read" and (record := Library(context.draft).documents.get(tap.ids[0])):
        return opened(record, int(tap.ids[1]), context)
    return _delete(tap.ids[0], context) if tap.action == "delete" else _gone(context)


def _gone(context: Context) -> Answer:
    return Answer(context.texts("bookmarks.already_deleted"))


def delete_link(step: Step, context: Context) -> Answer:
    return _delete(Library(context.draft).id_of(step.request), context)


def _delete(id: str, context: Context) -> Answer:
    library = Library(context.draft)
    if not (document := library.documents.get(id)):
        return _gone(context)
    library.delete(document)
    return Answer()


def delete_matching(query: str, context: Context) -> Answer:
    """Unless one document alone has all the words, and is named for them, the user picks."""
    found, _ = Search(Library(context.draft), query).page()
    certain = [each.document for each in found if each.has_every_word]
    if len(certain) == 1 and set(terms.asked_in(query)) <= set(
        terms.asked_in(certain[0].value.title)
    ):
        return _delete(certain[0].id, context)
    shown = search(step_for("search", query), context)
    return replace(shown, text=context.texts("bookmarks.which")) if found else shown


def delete_just_saved(context: Context) -> Answer:
    """Unless the user saved the newest document in this conversation, they pick one."""
    newest, _ = Library(context.draft).documents.page(1)
    began = min((entry.at for entry in context.conversation.earlier), default=context.turn.at)
    if newest and newest[0].author == context.turn.user != "" and newest[0].at >= began:
        return _delete(newest[0].id, context)
    shown = show(step_for("list"), context)
    return replace(shown, text=context.texts("bookmarks.which")) if newest else shown


def confirm_deleting_all(context: Context) -> Answer:
    texts = context.texts
    if not (count := len(Library(context.draft).listed())):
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
