"""Deleting what is kept. Where code cannot tell which document is meant, the user picks."""

import math
from dataclasses import replace

from functions.bookmarks import listing
from functions.bookmarks.arguments import step_for
from functions.bookmarks.kinds import keeping, versions
from functions.bookmarks.kinds.library import Library
from functions.bookmarks.kinds.search import PAGE_SIZE, Search
from functions.bookmarks.wishes import Wish
from shared import confirmation
from shared.context import Context
from shared.outcomes import Answer, Card
from shared.turns import Step

_ANY_TIME = (0, math.inf)


def one(id: str, context: Context) -> Answer:
    library = Library(context.draft)
    if not (document := library.documents.get(id)):
        return Answer(context.texts("bookmarks.already_deleted"))
    library.delete(document)
    heading = document.value.heading("deleted", context.reader)
    receipt = Card(heading, keeping.named(document, context), (context.undo_button,))
    return Answer(cards=(receipt,), outside=True)


def link(step: Step, context: Context) -> Answer:
    return one(Library(context.draft).id_of(step.request), context)


def wished(wish: Wish, context: Context) -> Answer:
    if wish.keyword.strip():
        return _matching(wish, context)
    return _latest(wish, context) if wish.period(context) == _ANY_TIME else _of_days(wish, context)


def _matching(wish: Wish, context: Context) -> Answer:
    """It has to have all the words and be named for them: alone, or among its own versions."""
    query, period = wish.keyword.strip(), wish.period(context)
    search = Search(Library(context.draft), query)
    is_in_period = search.keep_between(*period)
    found, rest = search.page()
    certain = sorted((e.document for e in found if e.has_every_word), key=lambda each: each.at)
    named = [each for each in certain if versions.is_named_for(each.value, query)]
    if is_in_period and named and not (rest and found[-1].has_every_word):
        are_versions = all(versions.is_called_as(e.value, named[-1].value.title) for e in named)
        if wish.age != "any" and named[1:] and are_versions:
            return one(named[0 if wish.age == "oldest" else -1].id, context)
        # If "the old one" has gone already, the only one left is the one to keep.
        if len(certain) == 1 and (wish.age != "oldest" or period != _ANY_TIME):
            return one(named[0].id, context)
    if found and is_in_period and period != _ANY_TIME and not rest:
        shown = ((e.document, search.excerpt(e.passage, listing.PREVIEW_CHARS)) for e in found)
        return _asking(Answer(cards=tuple(listing.card(*e, context) for e in shown)), context)
    return _asking(listing.search(step_for("search", query), context), context)


def _of_days(wish: Wish, context: Context) -> Answer:
    """A day alone does not say what the document is, so even a single one is only offered."""
    start, end = wish.period(context)
    documents = Library(context.draft).documents
    found, rest = documents.page(PAGE_SIZE, start=start, end=min(end, context.turn.at + 1))
    if not found or rest:
        return _asking(listing.show(step_for("list"), context), context)
    cards = tuple(listing.card(each, each.value.summary, context) for each in found)
    return _asking(Answer(cards=cards), context)


def _latest(wish: Wish, context: Context) -> Answer:
    """The newest document or its one earlier version, if the user saved it in this conversation."""
    library = Library(context.draft)
    meant, _ = library.documents.page(1)
    began = min((entry.at for entry in context.conversation.earlier), default=context.turn.at)
    if meant and meant[0].author == context.turn.user != "" and meant[0].at >= began:
        if wish.age == "oldest":
            title = meant[0].value.title
            same = (each for each in versions.namesakes(library, title) if each.id != meant[0].id)
            meant = [each for each in same if versions.is_called_as(each.value, title)]
        if len(meant) == 1:
            return one(meant[0].id, context)
    return _asking(listing.show(step_for("list"), context), context)


def _asking(shown: Answer, context: Context) -> Answer:
    which = context.texts("bookmarks.which")
    return replace(shown, text=which, outside=True) if shown.cards else shown


def confirm_all(context: Context) -> Answer:
    texts = context.texts
    if not (count := len(Library(context.draft).listed())):
        return Answer(texts("bookmarks.none"))
    question, label = texts("bookmarks.confirm_all", count=count), texts("button.delete")
    return Answer(cards=(confirmation.card(context, question, label, step_for("delete_all")),))


def everything(step: Step, context: Context) -> Answer:
    """One change holds only so much, so a large library takes several taps."""
    texts, library = context.texts, Library(context.draft)
    if not (going := library.next_to_clear(context.turn.at)):
        return Answer(texts("bookmarks.none"))
    library.delete(*going)
    done = Card(texts("bookmarks.deleted_some", count=len(going)), buttons=(context.undo_button,))
    rest = confirm_all(context).cards
    return Answer(cards=(done, *rest))
