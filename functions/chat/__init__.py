"""Conversation: one model call, with web search, that knows what came before."""

from dataclasses import dataclass, replace

from functions.chat import materials
from shared import briefing
from shared.arguments import Common, Planned, TextArguments
from shared.context import Context
from shared.outcomes import Answer, Delegate
from shared.prompts import Part, Prompt, Said, data, instructions
from shared.storage.conversation import Conversation
from shared.turns import Step

TASK = """
Answer the user's last message. Search the web when the answer depends on recent or local facts.
When the question is about a page, file, photo or result that you are given, answer from it, and
say so if it does not hold the answer. If a result is marked FAILED, do what you can without it.
Stay under about 300 words unless the request needs more. Light Markdown is fine.
You cannot change lists, save bookmarks or keep facts, so never say that you did. Instead tell the
user what to send: a sentence such as "add milk to my shopping list", /save LINK, or /remember FACT.
"""
FOR_NOTES = "[notes]"
HAND_OVER = f"""
But if all that the last message asks is to see or change the user's own lists (shopping, to-do),
to search their bookmarks, or that you remember something for good, output exactly {FOR_NOTES}
"""


@dataclass(frozen=True)
class ChatArguments(TextArguments):
    title: str = ""
    """A heading for the answer."""


def run(step: Step, context: Context) -> Answer | Delegate:
    conversation = context.settled_conversation()
    earlier, notes = materials.recall(context, conversation)
    parts: list[Part] = [*earlier, *briefing.results(context)]
    if place := conversation.place:
        parts.append(
            data("The user's location", f"{place.name} {place.latitude},{place.longitude}")
        )
    # The rules cannot know every way to say "one more bottle". A planned step was placed already.
    may_hand_over = not step.after and not Planned.of(step).name
    task = TASK + HAND_OVER * may_hand_over
    system = instructions(context.settings, task, context.local_time())
    prompt = Prompt(
        "\n\n".join([system, *briefing.facts(context)]),
        [*_history(conversation), Said([*parts, step.request])],
        tool="search" if context.settings.search else None,
    )
    generated = context.generate(prompt)
    if may_hand_over and generated.text.strip("`*.。 \n").lower() == FOR_NOTES:
        quoted = Common(quoted=context.quoted).stored()
        return Delegate((Step("1", "notes", step.request, quoted, label=step.label),))
    return replace(context.answer(generated, *notes), title=ChatArguments.of(step).title)


def _history(conversation: Conversation) -> list[Said]:
    """In a group, other members' messages are marked, so that the model tells them apart."""
    others: dict[str, int] = {}
    history = []
    for entry in conversation.earlier:
        if not entry.said:
            continue
        said = entry.said
        if entry.user != conversation.turn.user:
            said = f"[group member {others.setdefault(entry.user, len(others) + 1)}] {said}"
        history.append(Said([said]))
        if entry.answer:
            history.append(Said([entry.answer], "model"))
    return history
