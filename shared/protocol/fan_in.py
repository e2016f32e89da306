"""The stored state of a turn: one record per step, and the fan-in record over them."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal

from shared.base import codec
from shared.base.codec import Extensible
from shared.costs.prices import Usage
from shared.outcomes import Button, Failure, Outcome
from shared.protocol.plans import expand
from shared.storage.documents import Documents
from shared.storage.store import IndexFields, time_rank
from shared.turns import KEPT_SECONDS, LATE_KEPT_SECONDS, Plan, Step, Turn, digest, step_key

LineMessage = dict[str, Any]

DOUBT_SECONDS = 60
"""More than an attempt to reply, and the write of its result, should take."""
FLAGGED_TAG = "flagged"


def message_tag(chat: str, message_id: str) -> str:
    """The tag on documents made from, or sent as, a LINE message. It is specific to the chat."""
    return digest(chat, message_id)


def hour_tag(chat: str, at: float) -> str:
    """The tag on a chat's answers of one hour."""
    return digest(chat, "hour", str(int(at // 3600)))


def show_data(turn_id: str, number: int, start: int = 0) -> str:
    """The data of a button that shows a stored send, from one of its messages on."""
    return f"show:{turn_id}:{number}" + (f":{start}" if start else "")


def turn_tags(turn: Turn) -> tuple[str, ...]:
    made_from = tuple(message_tag(turn.chat, each) for each in turn.messages)
    return (*filter(None, [turn.user]), *turn.authors, *made_from)


@dataclass(frozen=True)
class StepRecord(Extensible):
    COLLECTION: ClassVar[str] = "steps"
    turn: Turn
    step: Step
    owner: str
    """The id of the queue message that claimed the step."""
    attempts: tuple[float, ...]
    """When each attempt started."""
    cold: bool = False
    """Whether the last attempt was its process's first step."""
    outcome: Outcome | None = None
    finished_at: float = 0
    usage: tuple[Usage, ...] = ()

    def filing(self) -> IndexFields:
        tags = (self.turn.id, *turn_tags(self.turn)) if self.turn.chat else ()
        return IndexFields(self.turn.received_at + KEPT_SECONDS, tags=tags)

    @classmethod
    def salvaged(cls, body: str) -> "StepRecord":
        """Release 1.0 saved outcomes unchecked. One that does not decode reads as a failure."""
        failure = Failure("", retry=True, detail="The saved outcome is malformed.")
        return replace(codec.decode(cls, {**json.loads(body), "outcome": None}), outcome=failure)


@dataclass(frozen=True)
class Postback:
    label: str
    data: str


SendState = Literal["replying", "pushing", "parking", "replied", "presumed", "pushed", "parked"]


@dataclass(frozen=True)
class Send(Extensible):
    """Rendered messages, stored before any call so that every attempt sends the same."""

    messages: tuple[LineMessage, ...]
    state: SendState
    """The first three states still need work. `presumed` is a reply whose success is inferred."""
    composed_at: float
    last: bool = True
    """False for the interim answer at the reply window."""
    parts: tuple[str, ...] = ()
    """The steps that it shows."""
    quick: tuple[LineMessage, ...] = ()
    footer: str = ""
    footer_buttons: tuple[Postback, ...] = ()
    """Lasting buttons, under `footer`, on the first page of messages."""
    unparks: tuple[str, ...] = ()
    """The parked answers that this send offers or shows."""
    plain: bool = False
    """Whether it has fallen back to text alone."""
    attempts: int = 0
    """Reply calls begun."""
    refusals: int = 0
    """Reply calls known to have delivered nothing."""
    token_refused: bool = False
    failures: int = 0
    """Retryable failures so far; reset when a reply falls back to a push."""
    retry_at: float = 0
    settled_at: float = 0
    sent_ids: tuple[str, ...] = ()
    origins: tuple[tuple[str, ...], ...] = ()
    """For each of `messages`, the keys of the steps that it shows. Used when it is quoted."""
    joined_to: str = ""
    """The later turn that answers this one too. Such a send is empty, and never goes out."""
    carried_tags: tuple[str, ...] = ()
    """The tags of the turns whose late messages it includes. Erasing those erases it too."""

    @property
    def due(self) -> bool:
        return self.state in ("replying", "pushing", "parking")


@dataclass(frozen=True)
class TurnRecord(Extensible):
    """The fan-in record. While the turn is open, only `reply` and an erasure write it."""

    COLLECTION: ClassVar[str] = "turns"
    turn: Turn
    plan: Plan
    dispatched: tuple[str, ...] = ()
    deadlines: tuple[str, ...] = ()
    photos: dict[str, str] = field(default_factory=dict)
    """A photo set's message ids so far, by position."""
    sends: tuple[Send, ...] = ()
    buttons: dict[str, Button] = field(default_factory=dict)
    """What each button sent in this turn does. A postback carries only the key."""
    usage: tuple[Usage, ...] = ()
    erased: bool = False
    """Emptied by unsend or /forget. The record stays, so that a late duplicate is ignored."""
    to_erase: bool = False
    """Erased while it was open. `reply` empties it once the answer has gone out."""
    void: bool = False
    """Its answer was emptied, since it may have repeated another message that was erased."""
    used_buttons: dict[str, str] = field(default_factory=dict)
    """For each button or choice that works only once, the turn of the tap that used it."""
    flagged: bool = False
    """A user has reported its answer as wrong."""
    reported_in: str = ""
    """The turn in which they did, which says who it was and why."""
    tapped: Button | None = None
    """For a tap, the button without its steps. A retry button inherits its restrictions."""
    first_received_at: float | None = None
    """Set if `turn` is from LINE's second delivery of the event, and a step ran for the first."""

    @property
    def received_at(self) -> float:
        return self.first_received_at or self.turn.received_at

    @property
    def composed(self) -> bool:
        return any(send.last for send in self.sends)

    @property
    def closed(self) -> bool:
        return self.composed and not any(send.due for send in self.sends)

    @property
    def in_doubt_until(self) -> float:
        """A send that was presumed delivered is due again if an attempt under way is refused."""
        presumed = (send.settled_at for send in self.sends if send.state == "presumed")
        return max((at + DOUBT_SECONDS for at in presumed), default=0)

    def filing(self) -> IndexFields:
        turn = self.turn
        sent = [message_tag(turn.chat, each) for send in self.sends for each in send.sent_ids]
        by_hour = [hour_tag(turn.chat, s.composed_at) for s in self.sends[-1:] if not self.void]
        flagged = [FLAGGED_TAG] if self.flagged else []
        carried = sorted({tag for send in self.sends for tag in send.carried_tags} - {turn.user})
        tags = (
            tuple(sent) if self.erased else (*turn_tags(turn), *sent, *by_hour, *flagged, *carried)
        )
        late = turn.unprompted and any(s.last and s.state == "parked" for s in self.sends)
        kept = LATE_KEPT_SECONDS if late else KEPT_SECONDS
        return IndexFields(turn.received_at + kept, time_rank(turn.received_at), tags)


def is_sent_by_bot(documents: Documents, chat: str, message_id: str) -> bool:
    records = documents.tagged(TurnRecord, message_tag(chat, message_id)).values()
    return any(message_id in send.sent_ids for record in records for send in record.sends)


def load_steps(
    documents: Documents, turn_id: str, plan: Plan, known: dict[str, StepRecord] | None = None
) -> dict[str, StepRecord]:
    """The records of a plan's steps and of all that they delegated, by step id.

    A saved outcome never changes, so the finished ones in `known` are not read again.
    """
    records = {id: record for id, record in (known or {}).items() if record.outcome}
    asked = set(records)
    while missing := [s.id for s in expand(plan, outcomes_of(records)) if s.id not in asked]:
        asked.update(missing)
        found = documents.get_all(StepRecord, [step_key(turn_id, id) for id in missing])
        records |= {record.step.id: record for record in found.values()}
    return records


def outcomes_of(records: dict[str, StepRecord]) -> dict[str, Outcome]:
    return {id: record.outcome for id, record in records.items() if record.outcome}
