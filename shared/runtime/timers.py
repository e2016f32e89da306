"""Steps that the bot sets for itself to run later. Their agent needs the `delay` right."""

import math
from dataclasses import replace
from weakref import WeakKeyDictionary

from shared import manifest
from shared.arguments import Common, UnsendArguments
from shared.protocol.messages import RunStep
from shared.runtime.services import Services
from shared.turns import Step, Turn, digest

DAY_SECONDS = 24 * 3600
HOP_SECONDS = 29 * DAY_SECONDS
"""Cloud Tasks reaches 30 days ahead. A timer further off than this takes several tasks."""
DAYS_AHEAD = (1, 2, 3, 7, 28)
"""A daily step is scheduled this many days ahead, so a lost task or an outage cannot end it."""
NOBODY = "timers"
"""The chat and user of a step that concerns no chat."""

_daily_set: WeakKeyDictionary[Services, dict[tuple[str, str], int]] = WeakKeyDictionary()
"""The day on which this instance last set each daily step, which saves asking again."""


def start(services: Services, turn: Turn, step: Step, name: str = "") -> None:
    """Run `step` as the whole of `turn`, at the turn's `received_at`.

    A name works only once, so setting a timer twice changes nothing, and replacing a lost one
    takes a new name. A timer cannot be recalled: its step must check that it is still wanted.
    No erasure reaches the queue either, so put ids in the step, and never a user's words.
    """
    hops = max(math.ceil((turn.received_at - services.clock.now()) / HOP_SECONDS) - 1, 0)
    _schedule(services, RunStep(turn, (step,), step), name or turn.id, hops)


def hop(services: Services, order: RunStep) -> None:
    """Schedule the next task of a timer that is too far off for one task."""
    _schedule(services, order, order.timer, order.hops - 1)


def later(services: Services, cause: Turn, at: float, command: str, **args: str) -> None:
    """Schedule a step for the agent that receives `idle`. The timer is named after its cause."""
    turn = Turn(digest(command, cause.id), cause.chat, cause.user, at, received_at=at, quiet=True)
    step = Step("1", manifest.receiver("idle"), args={**args, **Common(command).stored()})
    start(services, turn, step)


def unsend(services: Services, cause: Turn, message_id: str) -> None:
    """Have something erased now, and swept later, as an unsent message is."""
    arguments = UnsendArguments(message_id=message_id).stored()
    later(services, cause, services.clock.now(), "unsend", **arguments)


def daily(services: Services, agent: str, command: str) -> None:
    """Run a command at the coming midnights, UTC. To keep it going, the command calls this too.

    `services` must be the instance's own: `context.services.unfenced`.
    """
    # A task may fire a moment early by this machine's clock, and must still set the next day's.
    today = int((services.clock.now() + 60) // DAY_SECONDS)
    already = _daily_set.setdefault(services, {})
    if already.get((agent, command)) == today:
        return
    for day in (today + days for days in DAYS_AHEAD):
        at = day * DAY_SECONDS
        turn = Turn(digest(agent, command, str(day)), NOBODY, NOBODY, at, at, quiet=True)
        start(services, turn, Step("1", agent, args=Common(command).stored()))
    already[agent, command] = today


def _schedule(services: Services, order: RunStep, name: str, hops: int) -> None:
    order = replace(order, hops=hops, timer=name if hops else "")
    at = order.turn.received_at - hops * HOP_SECONDS
    services.schedule(order, at, f"{name}:hop{hops}" if hops else name)
