"""What is due in a turn. Pure: it sees the records and the time, and nothing else.

Rule numbers refer to docs/architecture.md.
"""

from dataclasses import dataclass, replace

from shared.arguments import MediaArguments
from shared.protocol import plans
from shared.protocol.fan_in import TurnRecord
from shared.protocol.plans import Outcomes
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

    @property
    def key(self) -> str:
        """The deadline's name and time.

        Two copies of an event are received at different times. Without the time in the key, the
        earlier copy's task would take the place of the later copy's, and wake it too soon.
        """
        return f"{self.name}@{self.at!r}"


@dataclass(frozen=True)
class Empty:
    """The turn was erased while it was open, and now its answer has gone out."""


Action = SealPhotos | Dispatch | Compose | Deliver | SetDeadline | Empty


def decide(record: TurnRecord, outcomes: Outcomes, now: float, window: float) -> Action | None:
    if delivery := _delivery(record, now):
        return delivery
    if record.to_erase and record.closed and now >= record.in_doubt_until:
        return Empty()
    if record.composed:
        doubt = SetDeadline("doubt", record.in_doubt_until)  # An erasure waits for this wake.
        is_emptied = record.erased or record.void
        if now < doubt.at and doubt.key not in record.deadlines and not is_emptied:
            return doubt
        return _missing_deadline(record, (), window)
    steps = plans.expand(record.plan, outcomes)
    # Compose before dispatching, so a topic that keeps failing cannot silence the turn.
    if due := _sealing(record, outcomes, now) or _composing(record, steps, outcomes, now, window):
        return due
    dispatch = _dispatch(record, steps, outcomes)
    deadline = _missing_deadline(record, steps, window)
    # For the same reason the final deadline goes first. The window's is usually set by `Opened`.
    return (deadline or dispatch) if record.sends else (dispatch or deadline)


def window_deadline(received_at: float, window: float) -> SetDeadline:
    return SetDeadline("window", received_at + window)


def _delivery(record: TurnRecord, now: float) -> Deliver | None:
    """A stored send stays due, to any wake, until its result is recorded (rule 4)."""
    due = (n for n, send in enumerate(record.sends) if send.due and send.retry_at <= now)
    return next(map(Deliver, due), None)


def _sealing(record: TurnRecord, outcomes: Outcomes, now: float) -> SealPhotos | None:
    step = _gathering(record)
    if step is None:
        return None
    # If the step has run, this copy of the record is stale and lacks photos. Sealing rereads it.
    stale = step.id in outcomes
    if stale or len(record.photos) >= step.photos or now >= _gather_deadline(record).at:
        return SealPhotos()
    return None


def _composing(
    record: TurnRecord, steps: Plan, outcomes: Outcomes, now: float, window: float
) -> Compose | None:
    if not plans.unfinished(steps, outcomes):
        return Compose(last=True)
    if now >= _next_deadline(record, steps, window).at:
        return Compose(last=bool(record.sends))
    return None


def _dispatch(record: TurnRecord, steps: Plan, outcomes: Outcomes) -> Dispatch | None:
    waiting = tuple(
        plans.with_results(record.turn.id, step, plans.needs(step, steps))
        for step in plans.ready(steps, outcomes)
        if step.id not in record.dispatched and not step.photos
    )
    return Dispatch(waiting) if waiting else None


def _missing_deadline(record: TurnRecord, steps: Plan, window: float) -> SetDeadline | None:
    """Any wake sets the next deadlines, because `Opened` can be lost (rule 3)."""
    wanted = [SetDeadline("retry", send.retry_at) for send in record.sends if send.due]
    if not record.composed:
        if _gathering(record):
            wanted.append(_gather_deadline(record))
        wanted.append(_next_deadline(record, steps, window))
    return next((each for each in wanted if each.key not in record.deadlines), None)


def sealed(record: TurnRecord) -> TurnRecord:
    """The record with its photo set closed: the step gets the photos that came, in order."""
    step = _gathering(record)
    if step is None:
        return record
    ids = tuple(record.photos[position] for position in sorted(record.photos, key=int))
    args = MediaArguments(ids, expected_photos=step.photos).stored()
    return replace(
        record, turn=replace(record.turn, messages=ids), plan=(replace(step, args=args, photos=0),)
    )


def _gathering(record: TurnRecord) -> Step | None:
    return next((step for step in record.plan if step.photos), None)


def _gather_deadline(record: TurnRecord) -> SetDeadline:
    return SetDeadline("gather", record.turn.received_at + GATHER_SECONDS)


def _next_deadline(record: TurnRecord, steps: Plan, window: float) -> SetDeadline:
    """The reply window, and only then the final deadline, so most turns cost one task (rule 2).

    The final deadline moves later as the plan grows. It counts from when the window was seen to
    close, so that steps held in the queue by an outage still get their time.
    """
    if not record.sends:
        return window_deadline(record.turn.received_at, window)
    allowance = plans.longest_chain(steps) * STEP_ALLOWANCE_SECONDS
    return SetDeadline("final", record.sends[0].composed_at + allowance)
