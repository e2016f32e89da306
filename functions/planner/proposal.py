"""A model's plan, and the checks that it must pass before any of it runs."""

import re
from dataclasses import dataclass, make_dataclass, replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal

from functions.planner.brief import Brief
from shared import manifest, vetting
from shared.arguments import Planned
from shared.outcomes import StepError
from shared.prompts import Generated
from shared.routing import LABEL_CHARS
from shared.text import links
from shared.text.links import Link
from shared.text.truncation import clip
from shared.turns import Plan, Step

MAX_REQUEST_CHARS = 4000
HARMLESS = ("chat", "content", "location", "planner")
"""Their requests go only to the model, and `content` opens only links that the user sent."""

Action = Literal["run", "answer", "ask", "refuse"]


class BadPlanError(Exception):
    """Its text names the check that failed, and holds nothing from the plan."""


@dataclass(frozen=True)
class ProposedStep:
    id: str
    agent: str
    request: str = ""
    after: tuple[str, ...] = ()
    title: str = ""


@dataclass(frozen=True)
class Proposal:
    action: Action
    text: str = ""
    steps: tuple[ProposedStep, ...] = ()
    trip: bool = False
    research: bool = False


def agents_for(brief: Brief) -> tuple[str, ...]:
    """After outside text, only those that change nothing and pass no request to another host."""
    names = (name for name in manifest.plannable() if name != manifest.receiver("notice"))
    return tuple(name for name in names if name in HARMLESS or not brief.reads_outside_text)


@cache
def schema(agents: tuple[str, ...] = ()) -> type:
    """`Proposal` as the model is asked for it: every field filled in, and only these agents."""
    agent: Any = Literal[agents or tuple(manifest.plannable())]
    step: Any = make_dataclass(
        "Step",
        [("id", str), ("agent", agent), ("request", str), ("after", list[str]), ("title", str)],
        namespace={"__doc__": "One request for one agent."},
    )
    fields: Any = [("action", Action), ("text", str), ("steps", list[step])]
    fields += [("trip", bool), ("research", bool)]
    return make_dataclass("Plan", fields, namespace={"__doc__": "What to do next."})


def parse(generated: Generated) -> Proposal:
    try:
        return generated.parsed(Proposal)
    except StepError:
        raise BadPlanError("not the schema's JSON") from None


def checked_steps(
    proposal: Proposal, sent: list[Link], finished: dict[str, str], agents: tuple[str, ...]
) -> Plan:
    """`sent` holds the user's links, and `finished` earlier rounds' step keys by their names."""
    proposed = _one_step_a_writer(proposal.steps)
    # A model's ids could be anything, and ours go into document names.
    ids = {step.id: str(number) for number, step in enumerate(proposed, 1)}
    if len(ids) < len(proposed):
        raise BadPlanError("repeated id")
    if any(step.agent not in agents for step in proposed):
        raise BadPlanError("unknown agent")
    reviews = sum(step.agent == "planner" for step in proposed)
    if reviews > 1 or reviews == len(proposed):
        raise BadPlanError("a review of nothing, or several")
    for step in proposed:
        _check_request(step, sent)
    steps = tuple(_step(step, ids, finished) for step in proposed)
    try:
        TopologicalSorter({step.id: step.after for step in steps}).prepare()
    except CycleError:
        raise BadPlanError("cycle") from None
    return steps


def _one_step_a_writer(steps: tuple[ProposedStep, ...]) -> tuple[ProposedStep, ...]:
    """An agent that writes reads the whole request, so a second step would do all of it again."""
    writers = {name for name, each in manifest.functions().items() if each.writes}
    last = {step.agent: step.id for step in steps if step.agent in writers}
    merged = {step.id: last.get(step.agent, step.id) for step in steps}

    def after(step: ProposedStep) -> tuple[str, ...]:
        same = [each for each in steps if each.agent == step.agent and step.agent in writers]
        waits = [merged.get(id, id) for each in same or [step] for id in each.after]
        return tuple(id for id in dict.fromkeys(waits) if not (same and id == step.id))

    return tuple(replace(s, after=after(s)) for s in steps if last.get(s.agent, s.id) == s.id)


def _step(step: ProposedStep, ids: dict[str, str], finished: dict[str, str]) -> Step:
    # Models reuse ids in each round, so a step that waits for its own id means the earlier round's
    # step.
    earlier = [n for n in step.after if n in finished and (n not in ids or n == step.id)]
    waits_for = [name for name in step.after if name not in earlier]
    if any(name not in ids for name in waits_for):
        raise BadPlanError("dangling after")
    return Step(
        ids[step.id],
        step.agent,
        step.request,
        Planned(step.id[:40] or ids[step.id]).stored(),
        after=tuple(ids[name] for name in waits_for),
        given=tuple(finished[name] for name in earlier),
        label=_label(step),
    )


def _check_request(step: ProposedStep, sent: list[Link]) -> None:
    if len(step.request) > MAX_REQUEST_CHARS:
        raise BadPlanError("request too long")
    if not step.request.strip() and step.agent not in ("planner", "github"):
        raise BadPlanError("empty request")
    check_links(step.request, sent)
    if step.agent == "content" and not links.split(step.request)[0]:
        raise BadPlanError("nothing to read")


def check_links(text: str, sent: list[Link]) -> None:
    if not vetting.only_sent_links(text, sent):
        raise BadPlanError("a link that the user did not send")


def _label(step: ProposedStep) -> str:
    found = links.split(step.request)[0]
    if step.agent == "content":
        return found[0].url
    return clip(step.title or re.split(r"[\n。]", step.request.strip())[0], LABEL_CHARS)
