"""Reading turns and steps so that one unreadable record hides none of the others."""

import contextlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from shared.base import codec
from shared.base.clock import Clock
from shared.outcomes import Failure
from shared.protocol.fan_in import StepRecord, TurnRecord
from shared.storage.documents import D, Documents
from shared.storage.store import Row, Store
from shared.turns import KEPT_SECONDS, Step, Turn

UNKNOWN_AGENT = "(unknown)"
_SHOWN_CHARS = 2000


@dataclass(frozen=True)
class UnreadableTurn(TurnRecord):
    reason: str = ""


class Records(Documents):
    """For display only: what does not decode is replaced by a record that says so."""

    def __init__(self, store: Store) -> None:
        self.store, self.clock = store, Clock()
        super().__init__(store, self.clock)

    def get(self, kind: type[D], id: str) -> D | None:
        return self.get_all(kind, [id]).get(id)

    def get_all(self, kind: type[D], ids: Sequence[str]) -> dict[str, D]:
        return self._decode_all(kind, self.store.get(kind.COLLECTION, ids).values())

    def ranked(self, kind: type[D], low: str, high: str, limit: int) -> dict[str, D]:
        return self._decode_all(kind, self.store.ranked(kind.COLLECTION, low, high, limit))

    def _decode_all(self, kind: type[D], rows: Iterable[Row]) -> dict[str, D]:
        now = self.clock.now()
        return {row.id: _decode(kind, row) for row in rows if (row.filing.expires_at or now) >= now}


def _decode(kind: Any, row: Row) -> Any:
    try:
        return codec.loads(kind, row.body)
    except codec.NewerFormatError as error:
        reason = f"A later release wrote this record ({error}). Trace it with that release."
    except codec.MalformedError:
        reason = "The stored record cannot be read."
    return (
        _step(row, reason) if kind is StepRecord else UnreadableTurn(_turn(row), (), reason=reason)
    )


def _step(row: Row, reason: str) -> StepRecord:
    """Usually only the outcome is at fault, and the rest is enough to replay the step."""
    with contextlib.suppress(ValueError, TypeError, KeyError, codec.NewerFormatError):
        fields = json.loads(row.body)
        record = codec.loads(StepRecord, json.dumps({**fields, "outcome": None}))
        stored = json.dumps(fields["outcome"], ensure_ascii=False)
        shown = stored if len(stored) <= _SHOWN_CHARS else f"{stored[:_SHOWN_CHARS]}…"
        detail = f"The agent returned a value of the wrong type. It was stored as:\n{shown}"
        return replace(record, outcome=Failure("The stored outcome cannot be read.", detail=detail))
    turn = _turn(row)
    step = Step(row.id.partition(":")[2], UNKNOWN_AGENT)
    return StepRecord(turn, step, "", (), outcome=Failure(reason), finished_at=turn.received_at)


def _turn(row: Row) -> Turn:
    """A placeholder for an unreadable turn, made from the row's id and expiry."""
    received_at = row.filing.expires_at - KEPT_SECONDS if row.filing.expires_at else 0
    return Turn(row.id.partition(":")[0], "", "", received_at, received_at)
