"""The main model's answer: one call, with web search, that knows what came before."""

from dataclasses import dataclass, replace

from functions.chat import materials
from shared import briefing, members
from shared.arguments import Common
from shared.context import Context
from shared.conversation.view import Conversation
from shared.outcomes import Answer
from shared.prompts import Part, Prompt, Said, Video, data, instructions
from shared.turns import Step

TASK = """
Answer the user's last message. Search the web when the answer depends on recent or local facts.
When the question is about a page, file, photo or result that you are given, answer from it. If it
does not hold the answer, say so, and add what you know. If a result is marked FAILED, do without.
Stay under about 300 words unless the request needs more. Light Markdown is fine.
"""


@dataclass(frozen=True)
class ChatArguments(Common):
    title: str = ""
    """A heading for the answer."""


def answer(step: Step, context: Context) -> Answer:
    asked, conversation = ChatArguments.of(step), context.conversation
    # A quoted answer brings its own page, and the conversation's others would only confuse.
    wanted = () if asked.quoted and step.given and asked.materials is None else asked.materials
    earlier, notes, warning = materials.recall(context, conversation, wanted)
    parts: list[Part] = [*earlier, *briefing.results(context)]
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
        fast=bool(wanted) and any(isinstance(part, Video) for part in earlier),
        tool="search" if context.settings.search else None,
    )
    outside = bool(earlier) or briefing.has_outside_results(context)
    written = context.answer(context.generate(prompt), *notes)
    return replace(written, title=asked.title, outside=outside, warning=warning)


def _history(conversation: Conversation, names: dict[str, str]) -> list[Said]:
    history = []
    for entry, speaker in conversation.with_speakers(names):
        history.append(Said([f"[{speaker}] {entry.said}" if speaker else entry.said]))
        if entry.answer:
            history.append(Said([entry.answer], "model"))
    return history
