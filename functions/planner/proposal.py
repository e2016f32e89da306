"""A model's plan, and the checks that it must pass before any of it runs."""

import json
import re
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal

from shared import codec, manifest
from shared.routing import LABEL_CHARS, links
from shared.routing.folding import clip
from shared.routing.links import Link
from shared.turns import Plan, Step

MAX_REQUEST_CHARS = 4000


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
    action: Literal["run", "answer", "ask", "refuse"]
    text: str = ""
    steps: tuple[ProposedStep, ...] = ()


def agents() -> dict[str, str]:
    return {name: each.purpose for name, each in manifest.functions().items() if each.plannable}


def schema() -> dict[str, Any]:
    text = {"type": "STRING"}
    step = {
        "type": "OBJECT",
        "properties": {
            "id": text,
            "agent": {**text, "enum": list(agents())},
            "request": text,
            "after": {"type": "ARRAY", "items": text},
            "title": text,
        },
        "required": ["id", "agent", "request", "after"],
    }
    return {
        "type": "OBJECT",
        "properties": {
            "action": {**text, "enum": ["run", "answer", "ask", "refuse"]},
            "text": text,
            "steps": {"type": "ARRAY", "items": step},
        },
        "required": ["action", "text", "steps"],
    }


def parse(text: str) -> Proposal:
    try:
        fields = json.loads(
            text, object_hook=lambda o: {k: v for k, v in o.items() if v is not None}
        )
        return codec.decode(Proposal, fields)
    except (ValueError, RecursionError):
        raise BadPlanError("not the schema's JSON") from None


def checked_steps(proposal: Proposal, sent: list[Link], finished: dict[str, str]) -> Plan:
    """`sent` holds the user's links, and `finished` earlier rounds' step keys by their names."""
    proposed = proposal.steps
    # A model's ids could be anything, and ours go into document names.
    ids = {step.id: str(number) for number, step in enumerate(proposed, 1)}
    if len(ids) < len(proposed):
        raise BadPlanError("repeated id")
    if any(step.agent not in agents() for step in proposed):
        raise BadPlanError("unknown agent")
    if any(name not in ids and name not in finished for step in proposed for name in step.after):
        raise BadPlanError("dangling after")
    reviews = sum(step.agent == "planner" for step in proposed)
    if reviews > 1 or reviews == len(proposed):
        raise BadPlanError("a review of nothing, or several")
    try:
        TopologicalSorter({step.id: step.after for step in proposed}).prepare()
    except CycleError:
        raise BadPlanError("cycle") from None
    for step in proposed:
        _check_request(step, sent)
    return tuple(
        Step(
            ids[step.id],
            step.agent,
            step.request,
            {"name": step.id[:40]},
            after=tuple(ids[name] for name in step.after if name in ids),
            given=tuple(finished[name] for name in step.after if name not in ids),
            label=_label(step),
        )
        for step in proposed
    )


def _check_request(step: ProposedStep, sent: list[Link]) -> None:
    if len(step.request) > MAX_REQUEST_CHARS:
        raise BadPlanError("request too long")
    if not step.request.strip() and step.agent not in ("planner", "github"):
        raise BadPlanError("empty request")
    known = {links.canonical(url) for link in sent for url in (link.url, link.other_reading) if url}
    found = links.split(step.request)[0]
    # Both readings: after a 404, the other one would be fetched.
    readings = [url for link in found for url in (link.url, link.other_reading) if url]
    if any(links.canonical(url) not in known for url in readings):
        raise BadPlanError("a link that the user did not send")
    if step.agent == "content" and not found:
        raise BadPlanError("nothing to read")


def _label(step: ProposedStep) -> str:
    found = links.split(step.request)[0]
    if step.agent == "content":
        return found[0].url
    return clip(step.title or re.split(r"[\n。]", step.request)[0], LABEL_CHARS)
