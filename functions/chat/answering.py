"""The main model's answer: one call, with web search, that knows what came before."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from functions.chat import crowds
from shared import briefing, manifest, members, subject
from shared.arguments import Common, TextArguments
from shared.context import Context
from shared.conversation.view import Conversation
from shared.outcomes import Answer, Delegate, Material
from shared.prompts import Part, Prompt, Said, Video, data, instructions
from shared.records.kinds import kinds_of
from shared.turns import Step

TASK = """
Answer the user's last message. Search the web when the answer depends on recent or local facts.
When the question is about a page, file, photo or result that you are given, answer from it. If it
does not hold the answer, say so, and add what you know. If a result is marked FAILED, do without.
Stay under about 300 words unless the request needs more. Light Markdown is fine.
"""
HEAVY_FOR_ENTRIES = 3
"""For how many turns a video, recording or scan is sent again unasked, since it is costly."""
MAX_MATERIALS = 8
MAX_RECORDS = 300
MAX_PASSAGES = 8


@dataclass(frozen=True)
class ChatArguments(Common):
    title: str = ""
    """A heading for the answer."""
    records_of: tuple[str, ...] = ()
    """The agents whose records the question is about."""


def answer(step: Step, context: Context, *, is_whole_message: bool = False) -> Answer | Delegate:
    asked, conversation = ChatArguments.of(step), context.conversation
    meant, gone = subject.named(context), list[Material]()
    materials = [material for each in meant for material in each.materials]
    if asked.about is None and not asked.quoted:
        materials = [*_lately_sent(context), *materials]
    if materials and materials[-1].table and not (step.after or TextArguments.of(step).not_a_sum):
        computing = replace(step, id="1", agent=manifest.receiver("file"))
        return Delegate((Common("table").added_to(computing),))
    earlier = subject.contents(materials, context, gone)
    # The history has the exchanges that triage points at, though not what a group posted.
    parts: list[Part] = [*earlier, *subject.words(context, [s for s in meant if not s.turn])]
    parts += [part for agent in asked.records_of for part in _records(agent, context)]
    if place := asked.position or conversation.place:
        where = f"{place.name} {place.latitude},{place.longitude}"
        parts.append(data("The user's location", where))
    names = members.speakers(context)
    if name := names.get(context.turn.user):
        parts.append(data("The user's name", name))
    system = instructions(context.settings, TASK, context.local_time())
    prompt = Prompt(
        "\n\n".join([system, briefing.about_the_bot(context), *briefing.facts(context)]),
        [*_history(conversation, names), Said([*parts, *briefing.request(context)])],
        # The model that summarised a video also takes the questions that are known to concern it.
        fast=bool(asked.about) and any(isinstance(part, Video) for part in earlier),
        tool="search" if context.settings.search else None,
    )
    # A plan's steps nearly always search, so a first try without would only slow them.
    generated = crowds.generate(prompt, context) if is_whole_message else context.generate(prompt)
    written = context.answer(generated, *[context.texts("media.from_memory")] * bool(gone))
    # This turn's own results are in the same reply, with their warnings.
    warnings = (a.warning for each in meant if each.turn or asked.quoted for a in each.answers)
    photos = next((each.photos for each in meant if each.photos), ())
    return replace(
        written,
        title=asked.title,
        outside=True,
        warning="\n\n".join(dict.fromkeys(filter(None, warnings))),
        material=Material("photos", media=photos) if photos and not gone else None,
    )


def _lately_sent(context: Context) -> list[Material]:
    """For when it is not known which pages, files and photos the request is about."""
    entries = [entry for entry in context.conversation.earlier if entry.said]
    keys = [key for entry in entries for key in entry.materials][-MAX_MATERIALS:]
    fresh = {key for entry in entries[-HEAVY_FOR_ENTRIES:] for key in entry.materials}
    found = []
    for result in sorted(context.results_of(tuple(keys)), key=lambda each: keys.index(each.key)):
        if isinstance(result.outcome, Answer) and (material := result.outcome.material):
            is_light = material.kind == "photos" or result.key in fresh
            found.append(material if is_light else replace(material, kind="text"))
    return found


def _records(agent: str, context: Context) -> Iterator[str]:
    if agent == "bookmarks":
        yield from _passages(context)
    for kind in (each for each in kinds_of(agent) if not (each.PERSONAL or each.OUTSIDE)):
        page, more = context.records(kind).page(MAX_RECORDS)
        authors, lines = members.names(context, (each.author for each in page)), []
        for each in reversed(page):
            if line := each.value.line(context.reader):
                topic, author = each.value.topic(context.reader), authors.get(each.author)
                lines.append(f"{topic}: " * bool(topic) + line + f" (by {author})" * bool(author))
        heading = f"What this chat keeps in {kind.kind_name()}" + " (only the latest)" * bool(more)
        yield data(heading, "\n".join(lines) or "(none)")


def _passages(context: Context) -> Iterator[str]:
    """From the library, less what Google's terms let no model work on."""
    from functions.bookmarks.kinds import library, search  # Here, since few answers need them.

    found = search.Search(library.Library(context.draft), context.step.request, loose=True)
    usable = [each for each in found.passages() if not each.document.value.until][:MAX_PASSAGES]
    for id, document in {each.document.id: each.document for each in usable}.items():
        day = f"{datetime.fromtimestamp(document.at, context.settings.zone):%Y-%m-%d}"
        text = search.joined([each for each in usable if each.document.id == id])
        yield data(f"Part of {document.value.name(context.texts)}, kept on {day}", text)


def _history(conversation: Conversation, names: dict[str, str]) -> list[Said]:
    history = []
    for entry, speaker in conversation.with_speakers(names):
        history.append(Said([f"[{speaker}] {entry.said}" if speaker else entry.said]))
        if entry.answer:
            history.append(Said([entry.answer], "model"))
    return history
