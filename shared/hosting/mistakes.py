"""Mistakes in an agent's code, turned into failures that tell its author what to mend.

A saved outcome is final, so one that `reply` could not read or act on must never be saved.
"""

import traceback
from collections.abc import Iterator
from types import ModuleType
from typing import Any, cast

from shared import manifest
from shared.base.validation import mismatch
from shared.context import Agent
from shared.outcomes import Answer, Ask, Delegate, Failure, Outcome
from shared.protocol import plans
from shared.turns import Plan

MAX_DETAIL_CHARS = 8000


class AgentMistake(Exception):
    """Its message says everything, so no traceback is shown with it."""


def agent_of(package: ModuleType) -> Agent:
    """The package's `run`. Without one, every step fails and says why."""

    def missing(*_: object) -> Any:
        raise AgentMistake("It has no function run(step, context).")

    found = getattr(package, "run", None)
    return cast(Agent, found) if callable(found) else missing


def checked(outcome: object) -> Outcome:
    if not isinstance(outcome, Answer | Delegate | Ask | Failure):
        kind = type(outcome).__name__
        raise AgentMistake(f"run must return an Answer, Delegate, Ask or Failure, not {kind}.")
    if problem := mismatch(type(outcome), outcome, type(outcome).__name__):
        raise AgentMistake(f"{problem}.")
    agents = set(manifest.subscribers()) - {manifest.REPLY}
    for steps in _plans_in(outcome):
        if unknown := [step.agent for step in steps if step.agent not in agents]:
            raise AgentMistake(f"A step is for {unknown[0]!r}, which is not an agent.")
        if not plans.can_finish(steps):
            raise AgentMistake("Steps must have different ids, and not wait for each other.")
        if any("/" in step.id for step in steps):
            raise AgentMistake("A step's id cannot contain a slash: it names a document.")
    return outcome


def explained(error: BaseException, agent: str) -> str:
    """The failure's `detail`: the mistake's message, or a traceback."""
    if isinstance(error, AgentMistake):
        return f"{manifest.PATH.parent / agent / '__init__.py'}: {error}"
    report = traceback.TracebackException.from_exception(error)
    in_agents = [frame.filename.startswith(str(manifest.PATH.parent)) for frame in report.stack]
    if any(in_agents):  # The worker's frames before the agent's tell its author nothing.
        del report.stack[: in_agents.index(True)]
    return "".join(report.format())[-MAX_DETAIL_CHARS:]


def _plans_in(outcome: Outcome) -> Iterator[Plan]:
    """Every plan in an outcome: delegated now, resumed after a question, or run by a button."""
    match outcome:
        case Delegate(steps):
            yield steps
        case Ask(resume=resume, buttons=buttons):
            yield (resume,)
            yield from (button.steps for button in buttons)
        case Answer(buttons=buttons, cards=cards):
            yield from (button.steps for button in buttons)
            yield from (button.steps for card in cards for button in card.buttons)
