"""From a turn's records to its trace. Pure. Times are seconds since the webhook received it."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from functions.reply.plain import words
from infra.tracing.records import UnreadableTurn
from shared.arguments import Common
from shared.base import codec
from shared.costs import prices
from shared.costs.prices import Usage
from shared.protocol import plans
from shared.protocol.fan_in import Send, StepRecord, TurnRecord, outcomes_of
from shared.turns import Plan, Step

_DELIVERY = {
    "replying": "being sent with the reply token",
    "pushing": "being pushed",
    "parking": "being parked",
    "replied": "sent with the reply token, free",
    "presumed": "presumed delivered: the token was young and already used",
    "pushed": "pushed, which counts against the monthly quota",
    "parked": "parked: it waits behind a button",
}


@dataclass(frozen=True)
class Span:
    kind: Literal["wait", "queue", "earlier", "run", "send"]
    """`wait`: for other steps. `queue`: for an instance. `earlier`: an attempt that did not
    finish. `run`: the last attempt. `send`: delivery to LINE."""
    start: float
    end: float


@dataclass(frozen=True)
class StepTrace:
    id: str
    agent: str
    label: str
    state: str
    """An outcome's type, or else waiting, queued, running, suspended or unfinished."""
    waited_for: list[str]
    spans: list[Span]
    attempts: int
    cold: bool
    calls: list[Usage]
    tokens: int
    cost: float
    input: dict[str, Any]
    outcome: dict[str, Any] | None


@dataclass(frozen=True)
class SendTrace:
    name: str
    state: str
    how: str
    spans: list[Span]
    attempts: int
    refusals: int
    parts: list[str]
    text: str
    messages: list[dict[str, Any]]


@dataclass(frozen=True)
class Summary:
    id: str
    received_at: float
    group: bool
    text: str
    routed_to: list[str]
    state: str
    """How the last send ended, or else running, erased or unreadable."""
    seconds: float
    tokens: int
    cost: float
    started_by: str = "webhook"
    """The turn's origin. For a turn that no user started, `schedule` or `operator`."""


@dataclass(frozen=True)
class Trace:
    """Built field by field, never from a whole record, so that it holds no reply token."""

    turn: Summary
    steps: list[StepTrace]
    sends: list[SendTrace]


def summary(record: TurnRecord, now: float, usage: list[Usage] | None = None) -> Summary:
    turn, calls = record.turn, record.usage if usage is None else usage
    if isinstance(record, UnreadableTurn):
        return Summary(turn.id, turn.received_at, False, record.reason, [], "unreadable", 0, 0, 0)
    ended = max(send.settled_at for send in record.sends) if record.closed else now
    state = record.sends[-1].state if record.closed else "running"
    return Summary(
        turn.id,
        turn.received_at,
        turn.in_group,
        _title(record),
        [step.agent for step in record.plan],
        "erased" if record.erased else state,
        0 if record.erased else _since(turn.received_at, ended),
        prices.tokens(calls),
        prices.cost(calls),
        turn.origin if turn.unprompted else "webhook",
    )


def trace(record: TurnRecord, records: Mapping[str, StepRecord], now: float) -> Trace:
    steps = plans.expand(record.plan, outcomes_of(dict(records)))
    usage = [call for each in records.values() for call in each.usage]
    return Trace(
        summary(record, now, usage or None),
        [_step(step, steps, record, records, now) for step in steps],
        [_send(send, record.turn.received_at, now) for send in record.sends],
    )


def _title(record: TurnRecord) -> str:
    """Commands and taps stay out of history, so they have no text of their own."""
    if record.erased:
        return "[erased]"
    if record.turn.text:
        return record.turn.text
    if words := [
        s.request for s in record.plan if Common.of(s).command == "overhear" and s.request
    ]:
        return f"[overheard] {words[0]}"
    named = " ".join(
        step.label or f"[{Common.of(step).command or step.agent}]" for step in record.plan
    )
    return f"[button] {named}".strip() if record.turn.tap else named


def _step(
    step: Step, steps: Plan, turn: TurnRecord, records: Mapping[str, StepRecord], now: float
) -> StepTrace:
    record = records.get(step.id)
    state = _state(step, steps, turn, records)
    # An unfinished step's bar ends when the answer was composed without it.
    until = turn.sends[-1].composed_at if turn.composed else now
    origin = turn.turn.received_at
    spans = _step_spans(step, steps, records, origin, until) if state != "suspended" else []
    calls = list(record.usage) if record else []
    return StepTrace(
        step.id,
        step.agent,
        step.label,
        state,
        plans.needs(step, steps),
        spans,
        len(record.attempts) if record else 0,
        bool(record and record.cold),
        calls,
        prices.tokens(calls),
        prices.cost(calls),
        codec.encode(record.step if record else step),
        codec.encode(record.outcome) if record else None,
    )


def _state(step: Step, steps: Plan, turn: TurnRecord, records: Mapping[str, StepRecord]) -> str:
    outcomes = outcomes_of(dict(records))
    if step.id in outcomes:
        return outcomes[step.id].TYPE
    if step in plans.suspended(steps, outcomes):
        return "suspended"
    if turn.composed:
        return "unfinished"
    if step.id in records:
        return "running"
    return "queued" if step in plans.ready(steps, outcomes) and not step.photos else "waiting"


def _step_spans(
    step: Step, steps: Plan, records: Mapping[str, StepRecord], origin: float, until: float
) -> list[Span]:
    def finished(id: str) -> float:
        return (records[id].finished_at if id in records else 0) or until

    parent = step.id.rpartition(".")[0]
    known = finished(parent) if parent else origin
    ready = max([known, *map(finished, plans.needs(step, steps))])
    starts = sorted(records[step.id].attempts) if step.id in records else []
    edges = [_since(origin, at) for at in (known, ready, *starts, finished(step.id))]
    wait, queue, *attempts = pairwise(edges)
    spans = [Span("wait", *wait), Span("queue", *queue)]
    spans = [span for span in spans if span.end > span.start]
    spans += [Span("earlier", *each) for each in attempts[:-1]]
    return spans + [Span("run", start, max(start, end)) for start, end in attempts[-1:]]


def _send(send: Send, origin: float, now: float) -> SendTrace:
    ended = now if send.due else send.settled_at
    remarks = {
        "the reply token was refused": send.token_refused and send.state != "presumed",
        "as plain text, since LINE refused a card": send.plain,
    }
    texts = [words(message, buttons=False) for message in send.messages]
    return SendTrace(
        "answer" if send.last else "interim",
        send.state,
        "; ".join([_DELIVERY[send.state], *(text for text, holds in remarks.items() if holds)]),
        [Span("send", _since(origin, send.composed_at), _since(origin, ended))],
        send.attempts,
        send.refusals,
        list(send.parts),
        "\n\n".join(filter(None, [*texts, send.footer])),
        list(send.messages),
    )


def _since(origin: float, at: float) -> float:
    """Never negative, though the times come from several machines' clocks."""
    return round(max(at - origin, 0), 3)
