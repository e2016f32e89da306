"""Steps that the bot sets for itself to run later. Their agent needs the `delay` right."""

import math

from shared import manifest
from shared.arguments import Common, UnsendArguments
from shared.protocol.messages import RunStep
from shared.runtime.services import Services
from shared.turns import Step, Turn, digest

SWEEP_AFTER_SECONDS = 15 * 60
"""Longer than any function runs."""
REACH_SECONDS = 29 * 24 * 3600
"""Cloud Tasks reaches 30 days ahead. A timer for later than this comes early, and is set again."""


def start(services: Services, turn: Turn, step: Step, name: str = "") -> None:
    """Run `step` as the whole of `turn`, at the turn's `received_at`.

    A name works only once, so setting a timer twice changes nothing, and replacing a lost one
    takes a new name. A timer cannot be recalled: its step must check that it is still wanted.
    No erasure reaches the queue either, so put ids in the step, and never a user's words.
    """
    if "delay" not in manifest.functions()[step.agent].rights:  # Fail locally as the cloud would.
        raise PermissionError(f'The "{step.agent}" entry of manifest.json needs the "delay" right.')
    at = min(turn.received_at, services.clock.now() + REACH_SECONDS)
    services.schedule(RunStep(turn, (step,), step), at, name or turn.id)


def is_early(services: Services, turn: Turn) -> bool:
    return turn.received_at > services.clock.now() + 60


def later(services: Services, cause: Turn, at: float, command: str, **args: str) -> None:
    """Schedule a step for the agent that receives `idle`. The timer is named after its cause."""
    turn = Turn(digest(command, cause.id), cause.chat, cause.user, at, received_at=at, quiet=True)
    step = Step("1", manifest.receiver("idle"), args={**args, **Common(command).stored()})
    start(services, turn, step)


def sweep(services: Services, cause: Turn, **args: str) -> None:
    """Have an erasure run again, for whatever was being stored while it ran or if it died."""
    later(services, cause, services.clock.now() + SWEEP_AFTER_SECONDS, "sweep", **args)


def unsend(services: Services, cause: Turn, message_id: str, before: float = math.inf) -> None:
    """Have something erased now, and swept later, as an unsent message is."""
    arguments = UnsendArguments(message_id=message_id, before=before).stored()
    later(services, cause, services.clock.now(), "unsend", **arguments)
