"""The steps that erase: unsend, an edit, a confirmed /forget, and the sweep that follows each."""

from dataclasses import dataclass

from functions.memory.erasing import passes
from functions.memory.erasing.erasure import Erasure
from shared import routing
from shared.arguments import UnsendArguments
from shared.context import Context
from shared.outcomes import NOTHING, Answer, Delegate, Outcome
from shared.protocol.fan_in import TurnRecord, is_sent_by_bot, message_tag
from shared.runtime import timers
from shared.turns import Step

MAX_SWEEPS = 20
"""A sweep that does not finish sets another, up to this many."""
WRAP_UP_SECONDS = 15


@dataclass(frozen=True)
class Sweep(UnsendArguments):
    tag: str = ""
    """The user's id for /forget."""
    number: int = 1


def unsend(step: Step, context: Context) -> Answer:
    asked, turn = UnsendArguments.of(step), context.turn
    erasure = Erasure(turn.chat, asked.message_id, before=asked.before, spares=turn.id)
    _set_sweep(context, erasure, 1)
    passes.erase(context.services, erasure, context.key)
    return NOTHING


def edit(step: Step, context: Context) -> Outcome:
    """The old wording goes first, so that the answer to the new one cannot draw on it."""
    turn, documents = context.turn, context.services.documents
    earlier = documents.tagged(TurnRecord, message_tag(turn.chat, turn.messages[0])).values()
    was_answered = any(each.turn.messages[:1] == turn.messages[:1] for each in earlier)
    unsend(step, context)
    quoted = turn.messages[1:]
    if turn.quiet and not any(is_sent_by_bot(documents, turn.chat, id) for id in quoted):
        return Answer(context.texts("edit.not_for_me")) if was_answered else NOTHING
    steps = tuple(routing.quote_step(step.request, id) for id in quoted)
    return Delegate(steps or routing.message_steps(step.request), said=step.request * turn.quiet)


def forget(context: Context) -> Answer:
    """`reply` has left the mark and set the sweep, at the tap."""
    turn = context.turn
    erasure = Erasure(turn.user, user=turn.user, before=turn.began, spares=turn.id)
    passes.erase(context.services, erasure, context.key)
    return Answer(context.texts("forget.done"), notes=about_backups(context))


def about_backups(context: Context) -> tuple[str, ...]:
    days = context.settings.backup_days
    return (context.texts("forget.in_backups", days=days),) if days else ()


def sweep(step: Step, context: Context) -> Answer:
    services, turn, asked = context.services, context.turn, Sweep.of(step)
    if asked.tag == turn.user != "":
        # It is set before the mark, so it must not erase for a tap that was then refused.
        before = min(asked.before, context.marks.forgotten_at)
        erasure = Erasure(turn.user, user=turn.user, before=before)
    else:
        erasure = Erasure(turn.chat, asked.message_id, before=asked.before, only_tag=asked.tag)
    try:
        if erasure.before:
            seconds = context.seconds_left() - WRAP_UP_SECONDS
            services.clock.within(seconds, lambda: passes.erase(services, erasure, context.key))
    except Exception:
        if asked.number < MAX_SWEEPS:
            _set_sweep(context, erasure, asked.number + 1)
        raise
    return NOTHING


def _set_sweep(context: Context, erasure: Erasure, number: int) -> None:
    arguments = Sweep(
        message_id=erasure.message, before=erasure.before, tag=erasure.tag, number=number
    )
    timers.sweep(context.services, context.turn, **arguments.stored())
