"""A group's choice to have its messages kept."""

from dataclasses import replace

from shared import manifest, modes, routing
from shared.arguments import UnsendArguments
from shared.context import Context
from shared.conversation.groups import Group
from shared.conversation.overheard import KEPT_SECONDS, MAX_MESSAGES
from shared.outcomes import NOTHING, Answer, Button, Delegate, Outcome
from shared.runtime import timers
from shared.turns import Step

LIMITS = {"hours": KEPT_SECONDS // 3600, "limit": MAX_MESSAGES}


def current(context: Context) -> Group:
    return context.services.documents.get(Group, context.turn.chat) or Group()


def refusal(context: Context) -> Answer | None:
    if not context.turn.in_group:
        return Answer(context.texts("listen.only_groups"))
    return None if context.settings.group_memory else Answer(context.texts("listen.disabled"))


def status(context: Context) -> Answer:
    if refused := refusal(context):
        return refused
    texts = context.texts
    if current(context).listening:
        return _with_terms(texts("listen.is_on"), context)
    steps = (routing.command("listen", "on"),)
    button = Button(texts("button.listen"), steps, lasting=True, once=True)
    return replace(_with_terms(texts("listen.is_off"), context), buttons=(button,))


def start(context: Context) -> Answer:
    if refused := refusal(context):
        return refused
    turn = context.turn

    def begin(stored: Group | None) -> Group:
        group = stored or Group()
        if group.listening or group.changed_at > turn.at:
            return group
        return replace(
            group, listening=True, changed_at=turn.at, listening_id=f"listening-{turn.id}"
        )

    group = context.services.documents.update(Group, turn.chat, begin).value
    if not group or not group.listening:  # A later /listen off was handled first.
        return status(context)
    return _with_terms(context.texts("listen.started"), context)


def stop(context: Context) -> Outcome:
    """It works with FANLINE_GROUP_MEMORY off too, for a group that opted in before."""
    if not context.turn.in_group:
        return Answer(context.texts("listen.only_groups"))
    group = _stopped(context)
    if group.listening:  # A later /listen on was handled first.
        return status(context)
    if not group.listening_id:
        return Answer(context.texts("listen.was_off"))
    erasing = UnsendArguments("unsend", message_id=group.listening_id).stored()
    step = Step("1", manifest.receiver("unsend"), args=erasing)
    return Delegate((step,), text=context.texts("listen.stopped"))


def left(step: Step, context: Context) -> Answer:
    """The bot has left the chat. Delegating would lead to an answer, so a timer erases."""
    modes.stop(context)
    if context.turn.in_group and current(context) != Group():
        group = _stopped(context, leaving=True)
        if group.listening_id and not group.listening:
            timers.unsend(context.services, context.turn, group.listening_id)
    return NOTHING


def _stopped(context: Context, *, leaving: bool = False) -> Group:
    turn = context.turn

    def end(stored: Group | None) -> Group:
        group = stored or Group()
        if group.changed_at > turn.at:
            return group
        has_mode = group.has_mode and not leaving
        return Group(changed_at=turn.at, listening_id=group.listening_id, has_mode=has_mode)

    return context.services.documents.update(Group, turn.chat, end).value or Group()


def _with_terms(opening: str, context: Context) -> Answer:
    return Answer(f"{opening}\n{context.texts('listen.terms', **LIMITS)}")
