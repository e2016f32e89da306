"""Saving links, with their summaries."""

from dataclasses import replace

from functions.bookmarks import scams
from functions.bookmarks.arguments import BookmarkArguments, step_for
from shared import routing
from shared.arguments import LinkArguments
from shared.context import Context, Result
from shared.outcomes import NOTHING, Answer, Button, Delegate, Outcome
from shared.text import links, markdown
from shared.text.truncation import clip
from shared.turns import Step

MAX_URL_CHARS = 2000


def run(step: Step, context: Context) -> Outcome:
    found = links.split(step.request)[0]
    # Otherwise what it is given came with the message, and need not be this link's summary.
    has_summary = BookmarkArguments.of(step).saved or not (step.after or context.quoted)
    if found and step.given and has_summary:
        return _finish_saving(step, context)
    found = found or quoted_links(context)
    return save(found, context) if found else save_latest(context)


def quoted_links(context: Context) -> list[links.Link]:
    """Those of the summaries that the user quoted."""
    return [links.Link(url) for result in context.results if (url := _link_of(result))]


def _link_of(result: Result) -> str:
    """An answer does not repeat a link that it warns of, so that one is taken from its step."""
    if not isinstance(answer := result.outcome, Answer):
        return ""
    return LinkArguments.of(result.step).url if answer.warning else answer.link


def save_latest(context: Context) -> Outcome:
    """The links of the latest message that had any."""
    for entry in reversed(context.settled_conversation().earlier):
        if found := links.split(entry.said)[0]:
            return save(found[: routing.MAX_LINKS], context)
    return Answer(context.texts("bookmarks.save_usage"))


def save(found: list[links.Link], context: Context) -> Outcome:
    """The link is saved first, so that it stays saved whatever becomes of its summary."""
    texts = context.texts
    if len(found) > routing.MAX_LINKS or any(len(link.url) > MAX_URL_CHARS for link in found):
        return Answer(texts("bookmarks.too_much", links=routing.MAX_LINKS, limit=MAX_URL_CHARS))
    steps: list[Step] = []
    known: list[str] = []
    summaries = _summaries_in_conversation(context)
    for number, link in enumerate(found, 1):
        if key := next(filter(None, map(summaries.get, link.readings)), None):
            steps.append(replace(step_for("save", link.url), id=f"save{number}", given=(key,)))
            continue
        at = _saved_at(context, number)
        bookmark = context.lasting.bookmarks.save(link.url, at, messages=context.turn.messages)
        if bookmark.summary and bookmark.at != at:
            already = texts("bookmarks.already", title=scams.name(bookmark, texts))
            known += filter(None, [scams.warning(bookmark, texts), already])
            continue
        read = replace(routing.link_steps([link], "", "")[0], id=f"read{number}")
        args = BookmarkArguments("save", saved=True).stored()
        steps += [Step(f"save{number}", "bookmarks", link.url, args, after=(read.id,)), read]
    return Delegate(tuple(steps), text="\n".join(known)) if steps else Answer("\n".join(known))


def _summaries_in_conversation(context: Context) -> dict[str, str]:
    """The step that summarised each link, or has just failed to. It need not be read again."""
    entries = [entry for entry in context.conversation.earlier if entry.materials][-2:]
    keys = tuple(key for entry in entries for key in entry.materials)
    results = [*context.results_of(keys), *context.results]
    failed = (r for r in context.results if not isinstance(r.outcome, Answer))
    return {url: r.key for r in failed if (url := LinkArguments.of(r.step).url)} | {
        url: r.key for r in results if (url := _link_of(r))
    }


def _finish_saving(step: Step, context: Context) -> Answer:
    """Store the link with its summary, from the button's answer or the step /save waited for."""
    bookmarks, url = context.lasting.bookmarks, step.request
    if len(url) > MAX_URL_CHARS:
        return Answer(
            context.texts("bookmarks.too_much", links=routing.MAX_LINKS, limit=MAX_URL_CHARS)
        )
    if BookmarkArguments.of(step).saved and not bookmarks.find(url):
        return NOTHING  # It was deleted while it was summarised.
    read = next((r for r in context.results if isinstance(r.outcome, Answer)), None)
    title = summary = warning = ""
    if read and isinstance(answer := read.outcome, Answer):
        title, warning = answer.title, answer.warning
        # An answer to a question does not describe the page, so the page's opening is used.
        opening = answer.material.text if answer.material else ""
        question = links.split(read.step.request)[1].strip()
        summary = opening if question and opening else markdown.to_text(answer.text)
        # A video's title is never fetched.
        if answer.material and answer.material.kind == "youtube":
            title = clip(summary, 60)
        # The link turned out to end elsewhere, so replace the bookmark.
        if answer.link and answer.link != url:
            if mistaken := bookmarks.find(url):
                bookmarks.delete(mistaken)
            url = answer.link
    saved = bookmarks.save(url, _saved_at(context), title, summary, context.turn.messages, warning)
    new = BookmarkArguments.of(step).saved or saved.at == _saved_at(context)
    key = "already" if not new else "saved" if saved.summary else "saved_bare"
    button = Button(context.texts("button.bookmarks"), (step_for("list"),), once=False)
    text = context.texts(f"bookmarks.{key}", title=scams.name(saved, context.texts))
    warning = scams.warning(saved, context.texts)
    if read and step.after:  # The summary is in the same reply, with the warning in full.
        warning = warning.partition("\n")[0]
    return Answer(text, buttons=(button,), warning=warning)


def _saved_at(context: Context, position: int = 0) -> float:
    """The bookmark's time. It is the same on every attempt, so a retry recognises its own."""
    return context.turn.at + position / 1000
