"""The two functions that triage may call, and reading its calls."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from shared import manifest, tools
from shared.prompts import Generated
from shared.tools import Tool, ToolError

MAX_CALLS = 12


class BadDecisionError(Exception):
    """Its text names the check that failed, and holds nothing that the model wrote."""


@dataclass(frozen=True)
class HandOver:
    agent: str
    request: str
    items: list[int] | None = None
    answers_question: bool | None = None
    read_link_first: bool = False
    records_of: list[str] | None = None


@dataclass(frozen=True)
class Wait:
    if_nothing_follows: str = ""


def offered(*, may_wait: bool) -> list[Tool]:
    hand_over = _hand_over(tuple(manifest.plannable()))
    return [hand_over, wait_for_more] if may_wait else [hand_over]


def decisions(generated: Generated, *, may_wait: bool) -> list[HandOver | Wait]:
    if len(generated.calls) > MAX_CALLS:
        raise BadDecisionError("too many calls")
    try:
        return [tools.run(offered(may_wait=may_wait), call) for call in generated.calls]
    except ToolError:
        raise BadDecisionError("an unknown function, agent or argument") from None


def wait_for_more(if_nothing_follows: str = "") -> Wait:
    """Wait a few seconds for the rest of the request. Give what to say if nothing follows."""
    return Wait(if_nothing_follows)


@cache
def _hand_over(agents: tuple[str, ...]) -> Tool:
    def hand_over(
        agent: str,
        request: str,
        items: list[int] | None = None,
        answers_question: bool | None = None,
        read_link_first: bool = False,
        records_of: list[str] | None = None,
    ) -> HandOver:
        """Give one wish to an agent."""
        return HandOver(agent, request, items, answers_question, read_link_first, records_of)

    # The agents are known only at run time, so the annotation is set here.
    hand_over.__annotations__["agent"] = Literal[agents]
    return hand_over
