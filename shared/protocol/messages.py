"""What travels over the queue. Each message carries the whole turn, so order never matters."""

from dataclasses import dataclass
from typing import ClassVar

from shared.base.codec import Extensible
from shared.turns import Plan, Step, Turn

STALE_SECONDS = 20 * 3600
"""Older messages are dropped: a push's retry key, which prevents a double, lasts 24 hours."""


@dataclass(frozen=True)
class RunStep(Extensible):
    """Tells an agent to run one step."""

    TYPE: ClassVar[str] = "run"
    turn: Turn
    plan: Plan
    step: Step


@dataclass(frozen=True)
class Opened:
    """Tells `reply` that a turn has begun."""

    TYPE: ClassVar[str] = "opened"
    turn: Turn
    plan: Plan
    photo: int = 0
    """This event's position in a photo set, from 1."""


@dataclass(frozen=True)
class Finished:
    """Tells `reply` that one of the turn's steps has saved its outcome."""

    TYPE: ClassVar[str] = "finished"
    turn: Turn
    plan: Plan


@dataclass(frozen=True)
class DeadlineReached:
    """Tells `reply`, through a delayed task, that the time `at` has come."""

    TYPE: ClassVar[str] = "deadline"
    turn: Turn
    plan: Plan
    at: float


Wake = Opened | Finished | DeadlineReached
Message = RunStep | Wake
