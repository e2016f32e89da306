"""A chat's bookmarks: /save, /list and /search. No model is called here."""

from dataclasses import replace
from datetime import datetime

from shared import routing
from shared.context import Context
from shared.outcomes import NOTHING, Answer, Button, Card, Delegate, Outcome
from shared.storage.bookmarks import Bookmark
from shared.text import links, markdown
from shared.text.truncation import clip
from shared.turns import Step

MAX_URL_CHARS = 2000
PREVIEW_CHARS = 120


def run(step: Step, context: Context) -> Outcome:
    command = step.args["command"]
    if command == "save":
        return _finish_saving(step, context) if step.given else _save(step, context)
    return _delete(step, context) if command == "delete" else _show(step, context)


def _save(step: Step, context: Context) -> Outcome:
    """The link is saved first, so that it stays saved whatever becomes of its summary."""
    texts, found = context.texts, links.split(step.request)[0]
    if not found:
        return Answer(texts("bookmarks.save_usage"))
    if len(found) > routing.MAX_LINKS or any(len(link.url) > MAX_URL_CHARS for link in found):
        return Answer(texts("bookmarks.too_much", links=routing.MAX_LINKS, limit=MAX_URL_CHARS))
    steps, known = [], []
    for number, link in enumerate(found, 1):
        bookmark = context.lasting.bookmarks.save(link.url, _saved_at(context, number))
        if bookmark.summary and bookmark.at != _saved_at(context, number):
            known.append(texts("bookmarks.already", title=bookmark.title or bookmark.url))
            continue
        read = replace(routing.reading([link], "", "")[0], id=f"read{number}")
        args = {"command": "save", "saved": "yes"}
        steps += [Step(f"save{number}", "bookmarks", link.url, args, after=(read.id,)), read]
    return Delegate(tuple(steps), text="\n".join(known)) if steps else Answer("\n".join(known))


def _finish_saving(step: Step, context: Context) -> Answer:
    """With the summary that the button was under, or that /save waited for."""
    bookmarks, url = context.lasting.bookmarks, step.request
    if len(url) > MAX_URL_CHARS:
        return Answer(
            context.texts("bookmarks.too_much", links=routing.MAX_LINKS, limit=MAX_URL_CHARS)
        )
    if "saved" in step.args and not bookmarks.find(url):  # Deleted while it was summarised.
        return NOTHING
    read = next((r for r in context.results if isinstance(r.outcome, Answer)), None)
    title = summary = ""
    if read and isinstance(answer := read.outcome, Answer):
        title = answer.title
        # An answer to somebody's question does not describe the page, but its opening does.
        opening = answer.material.text if answer.material else ""
        summary = opening if read.step.request and opening else markdown.to_text(answer.text)
        if answer.material and answer.material.kind == "youtube":  # Its title is never fetched.
            title = clip(summary, 60)
        if answer.link and answer.link != url:  # It was the link's other reading.
            if mistaken := bookmarks.find(url):
                bookmarks.delete(mistaken)
            url = answer.link
    saved = bookmarks.save(url, _saved_at(context), title, summary)
    new = "saved" in step.args or saved.at == _saved_at(context)
    key = "already" if not new else "saved" if saved.summary else "saved_bare"
    button = Button(context.texts("button.bookmarks"), (_listing("list"),))
    return Answer(context.texts(f"bookmarks.{key}", title=saved.title or url), buttons=(button,))


def _saved_at(context: Context, position: int = 0) -> float:
    """The same on every attempt, which tells this turn's own bookmark from an older one."""
    return context.turn.at + position / 1000


def _show(step: Step, context: Context) -> Answer:
    texts, bookmarks = context.texts, context.lasting.bookmarks
    command, query, before = step.args["command"], step.request, step.args.get("before", "")
    if command == "search" and not query:
        return Answer(texts("bookmarks.search_usage"))
    found, more = bookmarks.search(query, before) if command == "search" else bookmarks.page(before)
    if not found:
        key = "no_more" if before else "no_match" if command == "search" else "none"
        return Answer(texts(f"bookmarks.{key}", query=clip(query, 50)))
    buttons = []
    if more:
        next_page = _listing(command, query, found[-1].cursor)
        buttons.append(Button(texts("button.next_page"), (next_page,), lasting=True))
    cards = tuple(_card(bookmark, context) for bookmark in found)
    return Answer(
        texts(f"bookmarks.{command}_title", query=clip(query, 50)),
        cards=cards,
        buttons=tuple(buttons),
    )


def _card(bookmark: Bookmark, context: Context) -> Card:
    texts = context.texts
    delete = Step("1", "bookmarks", bookmark.url, {"command": "delete"})
    saved_on = datetime.fromtimestamp(bookmark.at, context.settings.zone)
    return Card(
        clip(bookmark.title or bookmark.url, 80),
        clip(bookmark.summary, PREVIEW_CHARS),
        (Button(texts("button.open"), url=bookmark.url), Button(texts("button.delete"), (delete,))),
        credit=f"{saved_on:%Y-%m-%d} {clip(links.host(bookmark.url), 30)}",
    )


def _delete(step: Step, context: Context) -> Answer:
    bookmarks = context.lasting.bookmarks
    if not (bookmark := bookmarks.find(step.request)):
        return Answer(context.texts("bookmarks.already_deleted"))
    bookmarks.delete(bookmark)
    return Answer(context.texts("bookmarks.deleted", title=bookmark.title or bookmark.url))


def _listing(command: str, query: str = "", before: str = "") -> Step:
    return Step("1", "bookmarks", query, {"command": command, "before": before})
