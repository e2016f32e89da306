"""Saving links. Each is read first, and is then saved even if the reading failed."""

from dataclasses import replace

from functions.bookmarks.arguments import BookmarkArguments
from functions.bookmarks.kinds.library import Library
from functions.bookmarks.kinds.versions import Replacing
from shared import routing, subject
from shared.arguments import LinkArguments
from shared.context import Context, Result
from shared.outcomes import Answer, Delegate, Outcome
from shared.text import links
from shared.turns import Step

MAX_URL_CHARS = 2000


def refusal(found: list[links.Link], context: Context) -> Answer | None:
    if len(found) <= routing.MAX_LINKS and all(len(link.url) <= MAX_URL_CHARS for link in found):
        return None
    return Answer(context.texts("bookmarks.too_much", links=routing.MAX_LINKS, limit=MAX_URL_CHARS))


def save(found: list[links.Link], context: Context, replacing: Replacing) -> Outcome:
    if refused := refusal(found, context):
        return refused
    texts, library, readings = context.texts, Library(context.draft), _readings(context)
    steps: list[Step] = []
    known: list[str] = []
    for number, link in enumerate(found, 1):
        arguments = BookmarkArguments("save", saved=True).stored()
        arguments |= replacing.for_each_of(len(found)).stored()
        saving = Step(f"save{number}", context.step.agent, link.url, arguments)
        kept = library.documents.get(library.id_of(link.url))
        if key := next(filter(None, map(readings.get, link.readings)), None):
            steps.append(replace(saving, given=(key,)))
        # A shared sheet goes on growing, so it is read again unasked.
        elif kept and kept.value.parts and not (kept.value.cells or replacing.replaces):
            already = texts("bookmarks.already", title=kept.value.name(texts))
            known += filter(None, [kept.value.caution(texts), already])
        else:
            read = replace(routing.link_steps([link], "", "")[0], id=f"read{number}")
            steps += [replace(saving, after=(read.id,)), read]
    return Delegate(tuple(steps), text="\n".join(known)) if steps else Answer("\n".join(known))


def _readings(context: Context) -> dict[str, str]:
    """The step that summarised each link, or has just failed to. It need not be read again."""
    entries = [entry for entry in context.conversation.earlier if entry.materials][-2:]
    keys = tuple(key for entry in entries for key in entry.materials)
    meant = [result for each in subject.named(context) for result in each.results]
    failed = (r for r in context.results if not isinstance(r.outcome, Answer))
    return {url: r.key for r in failed if (url := LinkArguments.of(r.step).url)} | {
        url: r.key for r in [*context.results_of(keys), *meant] if (url := _link_of(r))
    }


def _link_of(result: Result) -> str:
    """An answer does not repeat a link that it warns of, so that one is taken from its step."""
    if not isinstance(answer := result.outcome, Answer):
        return ""
    return LinkArguments.of(result.step).url if answer.warning else answer.link
