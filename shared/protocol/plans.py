"""How a turn's plan grows by delegation, and which of its steps can run."""

from collections.abc import Mapping
from dataclasses import replace

from shared.outcomes import Ask, Delegate, Outcome
from shared.turns import Plan, Step, step_key

Outcomes = Mapping[str, Outcome]


def expand(plan: Plan, outcomes: Outcomes) -> Plan:
    """Every step known so far, in the order asked. A delegated step's id extends its parent's."""
    steps: list[Step] = []
    for step in plan:
        steps.append(step)
        outcome = outcomes.get(step.id)
        if isinstance(outcome, Delegate):
            steps += expand(tuple(_adopt(step, child) for child in outcome.steps), outcomes)
    return tuple(steps)


def needs(step: Step, steps: Plan) -> list[str]:
    """The ids that `step` waits for: those it names, and all that they delegated."""
    return [
        other.id
        for other in steps
        if any(other.id == name or other.id.startswith(f"{name}.") for name in step.after)
    ]


def suspended(steps: Plan, outcomes: Outcomes) -> Plan:
    """The steps that cannot run until the user answers a question."""
    waiting = behind({step.id for step in steps if isinstance(outcomes.get(step.id), Ask)}, steps)
    ids = {step.id for step in waiting}
    # A step that reads the answers aloud reads the question too.
    return tuple(s for s in waiting if s.retells != "also" or ids & {*needs(s, steps)})


def behind(ids: set[str], steps: Plan) -> Plan:
    """The steps that wait, however indirectly, for any of `ids`."""
    blocked = set(ids)
    waiting: list[Step] = []
    while blocked and (
        found := [
            step for step in steps if step.id not in blocked and blocked & set(needs(step, steps))
        ]
    ):
        waiting += found
        blocked |= {step.id for step in found}
    return tuple(waiting)


def unfinished(steps: Plan, outcomes: Outcomes) -> Plan:
    """The steps that the answer is still waiting for."""
    later = {step.id for step in suspended(steps, outcomes)}
    return tuple(step for step in steps if step.id not in outcomes and step.id not in later)


def ready(steps: Plan, outcomes: Outcomes) -> Plan:
    return tuple(
        step
        for step in unfinished(steps, outcomes)
        if all(name in outcomes for name in needs(step, steps))
    )


def with_results(turn_id: str, step: Step, finished: list[str]) -> Step:
    """The step as its agent receives it: pointed at the results that it waited for."""
    return replace(step, given=step.given + tuple(step_key(turn_id, name) for name in finished))


def longest_chain(steps: Plan) -> int:
    lengths: dict[str, int] = {}
    by_id = {step.id: step for step in steps}

    def length(step: Step) -> int:
        if step.id not in lengths:
            parents = [other.id for other in steps if step.id.startswith(f"{other.id}.")]
            earlier = [*needs(step, steps), *parents]
            lengths[step.id] = 1 + max((length(by_id[name]) for name in earlier), default=0)
        return lengths[step.id]

    return max(map(length, steps), default=0)


def can_finish(steps: Plan) -> bool:
    """Whether each step has an id of its own, and none waits, however indirectly, for itself."""
    if len({step.id for step in steps}) < len(steps):
        return False
    ended: set[str] = set()
    while free := {s.id for s in steps if ended.issuperset(needs(s, steps))} - ended:
        ended |= free
    return len(ended) == len(steps)


def _adopt(parent: Step, child: Step) -> Step:
    return replace(
        child,
        id=f"{parent.id}.{child.id}",
        after=tuple(f"{parent.id}.{name}" for name in child.after),
    )
