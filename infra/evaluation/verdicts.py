"""How the agents that a message reached compare with its label."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from infra.evaluation.cases import Case
from shared.routing import fallback


class Verdict(StrEnum):
    RIGHT = "right"
    NEEDLESS_PLAN = "needless_plan"
    """One wish went to the planner, which costs a model call and some time."""
    LEFT_TO_CHAT = "left_to_chat"
    """One wish missed its specialist, and has only a web search to answer it."""
    DROPPED = "dropped"
    WRONG_AGENT = "wrong_agent"
    NEEDLESS_QUESTION = "needless_question"
    FELL_BACK = "fell_back"
    """The planner's model failed, or its plan did not pass the checks."""


def routed(case: Case) -> list[str]:
    return [step.agent for step in fallback.route(case.text)]


def of_rules(case: Case, agents: Sequence[str]) -> Verdict:
    """Rules are right to hand a message with several wishes to the planner."""
    if "planner" in agents:
        return Verdict.RIGHT if case.plan else Verdict.NEEDLESS_PLAN
    if case.plan:
        return Verdict.WRONG_AGENT if _strangers(case, agents) else Verdict.DROPPED
    return of_steps(case, agents)


def of_steps(case: Case, agents: Sequence[str]) -> Verdict:
    """A plan may use an agent more often than the label does, or add a step for chat."""
    if _strangers(case, agents):
        return Verdict.WRONG_AGENT
    if not Counter(case.agents) - Counter(agents):
        return Verdict.RIGHT if case.agents or not agents else Verdict.WRONG_AGENT
    alone = len(case.agents) == 1 and list(agents) == ["chat"]
    return Verdict.LEFT_TO_CHAT if alone else Verdict.DROPPED


def _strangers(case: Case, agents: Sequence[str]) -> set[str]:
    return set(agents) - {*case.agents, "chat", "planner"}
