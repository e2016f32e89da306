"""Listing, searching and deleting bookmarks."""

from dataclasses import replace
from datetime import datetime

from functions.bookmarks import scams
from functions.bookmarks.arguments import BookmarkArguments, step_for
from shared import confirmation, routing
from shared.context import Context
from shared.outcomes import Answer, Button, Card
from shared.storage.bookmarks import Bookmark
from shared.text import links
from shared.text.truncation import clip
from shared.turns import Step

PREVIEW_CHARS = 120


def show(step: Step, context: Context) -> Answer:
    texts, bookmarks = context.texts, context.lasting.bookmarks
    asked = BookmarkArguments.of(step)
    command, query, before = asked.command, step.request, asked.before
    if command == "search" and not query:
        return Answer(texts("bookmarks.search_usage"))
    found, more = bookmarks.search(query, before) if command == "search" else bookmarks.page(before)
    if not found:
        key = "no_more" if before else "no_match" if command == "search" else "none"
        return Answer(texts(f"bookmarks.{key}", query=clip(query, 50)))
    buttons = []
    if more:
        next_page = step_for(command, query, found[-1].cursor)
        buttons.append(Button(texts("button.next_page"), (next_page,), lasting=True, once=False))
    cards = tuple(_card(bookmark, context) for bookmark in found)
    return Answer(
        texts(f"bookmarks.{command}_title", query=clip(query, 50)),
        cards=cards,
        buttons=tuple(buttons),
        outside=True,
    )


def _card(bookmark: Bookmark, context: Context) -> Card:
    texts = context.texts
    delete = Button(texts("button.delete"), (step_for("delete", bookmark.url),))
    saved_on = datetime.fromtimestamp(bookmark.at, context.settings.zone)
    if warning := scams.warning(bookmark, texts):
        heading, _, signs = warning.partition("\n")
        check = Button(texts("button.check"), (routing.command("check", bookmark.url),))
        credit = f"{saved_on:%Y-%m-%d} {clip(scams.name(bookmark, texts), 40)}"
        return Card(heading, signs, (check, delete), credit)
    return Card(
        clip(bookmark.title or bookmark.url, 80),
        clip(bookmark.summary, PREVIEW_CHARS),
        (Button(texts("button.open"), url=bookmark.url), delete),
        credit=f"{saved_on:%Y-%m-%d} {clip(links.host(bookmark.url), 30)}",
    )


def delete(step: Step, context: Context) -> Answer:
    bookmarks = context.lasting.bookmarks
    if not (bookmark := bookmarks.find(step.request)):
        return Answer(context.texts("bookmarks.already_deleted"))
    bookmarks.delete(bookmark)
    return Answer(context.texts("bookmarks.deleted", title=scams.name(bookmark, context.texts)))


def delete_matching(query: str, context: Context) -> Answer:
    """With several matches, the user picks."""
    found, _ = context.lasting.bookmarks.search(query)
    if len(found) == 1:
        return delete(step_for("delete", found[0].url), context)
    shown = show(step_for("search", query), context)
    return replace(shown, text=context.texts("bookmarks.which")) if found else shown


def confirm_deleting_all(context: Context) -> Answer:
    texts = context.texts
    if not context.lasting.bookmarks.any_before(context.turn.at):
        return Answer(texts("bookmarks.none"))
    question, label = texts("bookmarks.confirm_all"), texts("button.delete")
    return Answer(cards=(confirmation.card(context, question, label, step_for("delete_all")),))


def delete_all(step: Step, context: Context) -> Answer:
    context.lasting.bookmarks.erase(context.turn.at)
    return Answer(context.texts("bookmarks.all_deleted"))
