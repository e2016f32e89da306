"""The steps that erase: unsend, a confirmed /forget, and the sweep that follows each."""

import math
from dataclasses import dataclass

from shared.arguments import Arguments, UnsendArguments, stored_as
from shared.context import Context
from shared.erasure import Erasure, passes
from shared.outcomes import NOTHING, Answer
from shared.runtime import timers
from shared.runtime.services import Services
from shared.storage import bucket
from shared.turns import Step

SWEEP_AFTER_SECONDS = 15 * 60
"""Longer than any function runs, so every write that had passed the fence has landed by then."""
MAX_SWEEPS = 8
"""A sweep that does not finish sets another, up to this many."""
WRAP_UP_SECONDS = 15


@dataclass(frozen=True)
class Sweep(Arguments):
    tag: str = ""
    """The user's id for /forget. For an unsend, the message's tag."""
    before: float = math.inf
    message_id: str = stored_as("message", "")
    number: int = 1


def unsend(step: Step, context: Context) -> Answer:
    erasure = Erasure(context.turn.chat, message=UnsendArguments.of(step).message_id)
    _set_sweep(context, erasure, 1)
    passes.erase(context.services.unfenced, erasure)
    return NOTHING


def forget(step: Step, context: Context) -> Answer:
    turn = context.turn
    erasure = Erasure(turn.user, user=turn.user, before=turn.at)
    _set_sweep(context, erasure, 1)
    _erase(context.services.unfenced, erasure)
    return Answer(context.texts("forget.done"), notes=about_backups(context))


def about_backups(context: Context) -> tuple[str, ...]:
    days = context.settings.backup_days
    return (context.texts("forget.in_backups", days=days),) if days else ()


def sweep(step: Step, context: Context) -> Answer:
    services, turn, asked = context.services.unfenced, context.turn, Sweep.of(step)
    if asked.tag == turn.user:
        erasure = Erasure(turn.user, user=turn.user, before=asked.before)
    else:
        erasure = Erasure(turn.chat, message=asked.message_id, only_tag=asked.tag)
    try:
        seconds = context.seconds_left() - WRAP_UP_SECONDS
        services.clock.within(seconds, lambda: _erase(services, erasure))
    except Exception:
        if asked.number < MAX_SWEEPS:
            _set_sweep(context, erasure, asked.number + 1)
        raise
    return NOTHING


def _erase(services: Services, erasure: Erasure) -> None:
    passes.erase(services, erasure)
    if erasure.user:
        services.bucket.create(bucket.mark_of(erasure.user, erasure.before), b"")


def _set_sweep(context: Context, erasure: Erasure, number: int) -> None:
    services = context.services.unfenced
    arguments = Sweep(erasure.tag, erasure.before, erasure.message, number).stored()
    at = services.clock.now() + SWEEP_AFTER_SECONDS
    timers.later(services, context.turn, at, "sweep", **arguments)
