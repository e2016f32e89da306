"""The stored state of a turn: one record per step, and the fan-in record over them."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from shared.outcomes import Button, Outcome
from shared.protocol.plans import expand
from shared.runtime.prices import Usage
from shared.storage.documents import Documents
from shared.storage.store import IndexFields, time_rank
from shared.turns import KEPT_SECONDS, Plan, Step, Turn, digest, step_key

LineMessage = dict[str, Any]


def message_tag(chat: str, message_id: str) -> str:
    """Finds what was made from, or sent as, a LINE message, and only from within its chat."""
    return digest(chat, message_id)


def turn_tags(turn: Turn) -> tuple[str, ...]:
    made_from = tuple(message_tag(turn.chat, each) for each in turn.messages)
    return (turn.user, *made_from) if turn.user else made_from


@dataclass(frozen=True)
class StepRecord:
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
        return IndexFields(self.turn.received_at + KEPT_SECONDS, tags=turn_tags(self.turn))


@dataclass(frozen=True)
class Postback:
    label: str
    data: str


SendState = Literal["replying", "pushing", "parking", "replied", "presumed", "pushed", "parked"]


@dataclass(frozen=True)
class Send:
    """Rendered messages, stored before any call so that every attempt sends the same."""

    messages: tuple[LineMessage, ...]
    state: SendState
    """The first three are still due. `presumed` is a reply whose success is inferred."""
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
    """Calls, by the present means, that are worth repeating."""
    retry_at: float = 0
    settled_at: float = 0
    sent_ids: tuple[str, ...] = ()

    @property
    def due(self) -> bool:
        return self.state in ("replying", "pushing", "parking")


@dataclass(frozen=True)
class TurnRecord:
    """The fan-in record. Only `reply` writes it while the turn is open."""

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
    """Emptied by unsend or /forget. The shell stays, so that a late duplicate is ignored."""

    @property
    def composed(self) -> bool:
        return any(send.last for send in self.sends)

    @property
    def closed(self) -> bool:
        return self.composed and not any(send.due for send in self.sends)

    def filing(self) -> IndexFields:
        turn = self.turn
        sent = [message_tag(turn.chat, each) for send in self.sends for each in send.sent_ids]
        tags = () if self.erased else (*turn_tags(turn), *sent)
        return IndexFields(turn.received_at + KEPT_SECONDS, time_rank(turn.received_at), tags)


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
