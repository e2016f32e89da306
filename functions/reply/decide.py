"""What is due in a turn. Pure: it sees the records and the time, and nothing else."""

from dataclasses import dataclass, replace

from shared import plans
from shared.plans import Outcomes
from shared.records import TurnRecord
from shared.turns import Plan, Step

GATHER_SECONDS = 10
"""How long an incomplete photo set is waited for."""
STEP_ALLOWANCE_SECONDS = 420
"""Per step of the plan's longest chain: the slowest agent's deadline, and time to run it again."""


@dataclass(frozen=True)
class SealPhotos:
    """Stop waiting for the rest of a photo set."""


@dataclass(frozen=True)
class Dispatch:
    steps: Plan


@dataclass(frozen=True)
class Compose:
    last: bool


@dataclass(frozen=True)
class Deliver:
    number: int


@dataclass(frozen=True)
class SetDeadline:
    name: str
    at: float


Action = SealPhotos | Dispatch | Compose | Deliver | SetDeadline


def decide(record: TurnRecord, outcomes: Outcomes, now: float, window: float) -> Action | None:
    return (
        _delivery(record, now)
        or (None if record.composed else _progress(record, outcomes, now, window))
        or _missing_deadline(record, outcomes, now, window)
    )


def window_deadline(received_at: float, window: float) -> SetDeadline:
    return SetDeadline("window", received_at + window)


def _delivery(record: TurnRecord, now: float) -> Deliver | None:
    """A stored send stays due, to any wake, until its result is recorded (rule 4)."""
    due = (n for n, send in enumerate(record.sends) if send.due and send.retry_at <= now)
    return next(map(Deliver, due), None)


def _progress(record: TurnRecord, outcomes: Outcomes, now: float, window: float) -> Action | None:
    steps = plans.expand(record.plan, outcomes)
    if not plans.unfinished(steps, outcomes):
        return Compose(last=True)
    if gathering := _gathering(record):
        if len(record.photos) >= gathering.photos or now >= _gather_deadline(record).at:
            return SealPhotos()
    elif waiting := [s for s in plans.ready(steps, outcomes) if s.id not in record.dispatched]:
        turn_id = record.turn.id
        return Dispatch(
            tuple(plans.with_results(turn_id, s, plans.needs(s, steps)) for s in waiting)
        )
    if now >= _final_deadline(record, steps).at:
        return Compose(last=True)
    if not record.sends and now >= window_deadline(record.turn.received_at, window).at:
        return Compose(last=False)
    return None


def _missing_deadline(
    record: TurnRecord, outcomes: Outcomes, now: float, window: float
) -> SetDeadline | None:
    """Any wake sets the next deadlines, because `Opened` can be lost (rule 3).

    The final one is set only once the window has passed, so most turns cost one task.
    """
    wanted = [
        SetDeadline(f"retry-{number}-{send.state}-{send.failures}", send.retry_at)
        for number, send in enumerate(record.sends)
        if send.due
    ]
    if not record.composed:
        if _gathering(record):
            wanted.append(_gather_deadline(record))
        if record.sends:
            wanted.append(_final_deadline(record, plans.expand(record.plan, outcomes)))
        else:
            wanted.append(window_deadline(record.turn.received_at, window))
    return next((each for each in wanted if each.name not in record.deadlines), None)


def sealed(record: TurnRecord) -> TurnRecord:
    """The record with its photo step given the photos that came, in the order they were sent."""
    step = _gathering(record)
    if step is None:
        return record
    ids = tuple(record.photos[position] for position in sorted(record.photos, key=int))
    args = {"media": " ".join(ids), "expected": str(step.photos)}
    return replace(
        record, turn=replace(record.turn, messages=ids), plan=(replace(step, args=args, photos=0),)
    )


def _gathering(record: TurnRecord) -> Step | None:
    return next((step for step in record.plan if step.photos), None)


def _gather_deadline(record: TurnRecord) -> SetDeadline:
    return SetDeadline("gather", record.turn.received_at + GATHER_SECONDS)


def _final_deadline(record: TurnRecord, steps: Plan) -> SetDeadline:
    """It names unfinished steps as failed (rule 2), and moves out as the plan grows."""
    chain = plans.longest_chain(steps)
    return SetDeadline(f"final-{chain}", record.turn.received_at + chain * STEP_ALLOWANCE_SECONDS)
