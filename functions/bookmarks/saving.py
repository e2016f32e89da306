"""Saving links, with their summaries."""

from dataclasses import replace

from functions.bookmarks.arguments import BookmarkArguments, step_for
from functions.bookmarks.kinds import Document
from functions.bookmarks.kinds.library import Library
from shared import routing
from shared.arguments import LinkArguments
from shared.context import Context, Result
from shared.outcomes import Answer, Button, Card, Delegate, Outcome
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
    """Each link is read first. It is then saved even if the reading failed."""
    texts, library = context.texts, Library(context.draft)
    if len(found) > routing.MAX_LINKS or any(len(link.url) > MAX_URL_CHARS for link in found):
        return Answer(texts("bookmarks.too_much", links=routing.MAX_LINKS, limit=MAX_URL_CHARS))
    steps: list[Step] = []
    known: list[str] = []
    summaries = _summaries_in_conversation(context)
    for number, link in enumerate(found, 1):
        if key := next(filter(None, map(summaries.get, link.readings)), None):
            steps.append(replace(step_for("save", link.url), id=f"save{number}", given=(key,)))
            continue
        kept = library.documents.get(library.id_of(link.url))
        if kept and kept.value.parts:
            already = texts("bookmarks.already", title=kept.value.name(texts))
            known += filter(None, [kept.value.caution(texts), already])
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
    """Store the link with what was read, from the button's answer or the step /save waited for."""
    texts, library = context.texts, Library(context.draft)
    if len(step.request) > MAX_URL_CHARS:
        return Answer(texts("bookmarks.too_much", links=routing.MAX_LINKS, limit=MAX_URL_CHARS))
    read = next((r for r in context.results if isinstance(r.outcome, Answer)), None)
    document, text = _as_read(step.request, read)
    kept = library.documents.get(library.id_of(document.url))
    if kept:
        document = replace(document, warning=document.warning or kept.value.warning)
    warning, name = document.caution(texts), document.name(texts)
    if read and step.after:  # The summary is in the same reply, with the warning in full.
        warning = warning.partition("\n")[0]
    button = Button(texts("button.bookmarks"), (step_for("list"),), once=False)
    if kept and (kept.value.parts or not text):
        already = texts("bookmarks.already", title=kept.value.name(texts))
        return Answer(already, buttons=(button,), warning=warning)
    library.keep(document, text)
    title = texts("bookmarks.saved" if text else "bookmarks.saved_bare")
    receipt = Card(title, name, (context.undo_button,))
    return Answer(cards=(receipt,), buttons=(button,), warning=warning)


def _as_read(url: str, read: Result | None) -> tuple[Document, str]:
    if not read or not isinstance(answer := read.outcome, Answer):
        return Document(url=url), ""
    text = answer.material.text if answer.material else ""
    # An answer to a question does not describe the page, so the page's opening is used.
    question = links.split(read.step.request)[1].strip()
    summary = text if question and text else markdown.to_text(answer.text)
    # A video's title is never fetched.
    is_video = answer.material and answer.material.kind == "youtube"
    title = clip(summary, 60) if is_video else answer.title
    return Document(title, answer.link or url, summary, answer.warning), text or summary
