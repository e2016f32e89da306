"""How the agents that a message reached compare with its label."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from infra.evaluation.cases import Case
from infra.evaluation.scene import words
from infra.standins.wordlists import plans
from shared.arguments import Common
from shared.outcomes import Ask, Delegate, Outcome
from shared.turns import Plan, Turn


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
    """The model failed, or what it gave did not pass the checks."""
    NEEDLESS_WAIT = "needless_wait"
    DID_NOT_WAIT = "did_not_wait"
    WRONG_SUBJECT = "wrong_subject"
    """The agent was not given what the request is about, or was given something for no reason."""
    WRONG_DATES = "wrong_dates"
    WRONG_PLACE = "wrong_place"


def routed(case: Case) -> list[str]:
    return [step.agent for step in plans.route(words(case.text))]


def of_rules(case: Case, agents: Sequence[str]) -> Verdict:
    """Rules are right to hand a message with several wishes to the planner."""
    if case.expected:
        return _of_acceptable(case, agents)
    if "planner" in agents:
        return Verdict.RIGHT if case.plan else Verdict.NEEDLESS_PLAN
    if case.plan:
        return Verdict.WRONG_AGENT if _strangers(case, agents) else Verdict.DROPPED
    return of_steps(case, agents)


def of_triage(case: Case, agents: Sequence[str], waited: bool) -> Verdict:
    """Triage may hand several wishes to their agents itself."""
    if case.waits is not None and case.waits != waited:
        return Verdict.NEEDLESS_WAIT if waited else Verdict.DID_NOT_WAIT
    if case.expected or "planner" in agents:
        return of_rules(case, agents)
    return of_steps(case, agents)


def of_subject(case: Case, turn: Turn, steps: Plan) -> Verdict:
    pointed = {each for step in steps for each in Common.of(step).about or ()}
    wanted = {f"{turn.id}-{number - 1}" for number in case.about or ()}
    is_right = case.about is None or (wanted <= pointed and bool(wanted) == bool(pointed))
    return Verdict.RIGHT if is_right else Verdict.WRONG_SUBJECT


def of_plan(case: Case, outcome: Outcome, agents: Sequence[str]) -> Verdict:
    if isinstance(outcome, Ask):
        return Verdict.NEEDLESS_QUESTION if case.agents else Verdict.RIGHT
    if not isinstance(outcome, Delegate):
        answered_itself = case.agents == ("chat",) and outcome.TYPE == "answer"
        return Verdict.RIGHT if answered_itself else Verdict.DROPPED
    return of_steps(case, agents)


def of_steps(case: Case, agents: Sequence[str]) -> Verdict:
    """A plan may use an agent more often than the label does, or add a step for chat."""
    if _strangers(case, agents):
        return Verdict.WRONG_AGENT
    if not Counter(case.agents) - Counter(agents):
        return Verdict.RIGHT if case.agents or not agents else Verdict.WRONG_AGENT
    alone = len(case.agents) == 1 and list(agents) == ["chat"]
    return Verdict.LEFT_TO_CHAT if alone else Verdict.DROPPED


def _of_acceptable(case: Case, agents: Sequence[str]) -> Verdict:
    unwanted = set(agents) - set(case.expected)
    if not unwanted:
        return Verdict.RIGHT
    if unwanted == {"planner"}:
        return Verdict.NEEDLESS_PLAN
    return Verdict.LEFT_TO_CHAT if set(agents) == {"chat"} else Verdict.WRONG_AGENT


def _strangers(case: Case, agents: Sequence[str]) -> set[str]:
    return set(agents) - {*case.agents, "chat", "planner"}
