"""Finding turns in a store."""

import itertools
import re

from infra.errors import OperatorError
from infra.tracing import timeline
from infra.tracing.timeline import Trace
from shared.protocol.fan_in import StepRecord, TurnRecord, load_steps
from shared.storage.documents import Documents
from shared.storage.store import LAST_RANK, time_rank
from shared.turns import step_key

SEARCHED = 500
"""How many recent turns are searched for a shortened id. A whole id is looked up directly."""
_ID_LENGTH = 32


def recent(documents: Documents, count: int) -> list[TurnRecord]:
    """Newest first."""
    return list(documents.ranked(TurnRecord, time_rank(0), LAST_RANK, count).values())


def find(documents: Documents, typed: str) -> TurnRecord:
    start = typed.strip().lower()
    if not re.fullmatch(rf"[0-9a-f]{{1,{_ID_LENGTH}}}", start):
        raise OperatorError("TURN is a turn's id, or its start. `fanline trace` lists them.")
    if len(start) == _ID_LENGTH:
        record = documents.get(TurnRecord, start) or _from_steps(documents, start)
        found = [record] if record else []
    else:
        found = [each for each in recent(documents, SEARCHED) if each.turn.id.startswith(start)]
    if not found:
        raise OperatorError(
            f"No turn starts with {start}. Turns are kept for three days, and one that is "
            f"still running, or not among the last {SEARCHED}, needs its whole id."
        )
    if len(found) > 1:
        raise OperatorError(f"{len(found)} turns start with {start}. Give more of the id.")
    return found[0]


def traced(documents: Documents, record: TurnRecord, now: float) -> Trace:
    return timeline.trace(record, load_steps(documents, record.turn.id, record.plan), now)


def _from_steps(documents: Documents, turn_id: str) -> TurnRecord | None:
    """A turn has no record until a step finishes. Its steps can be found without one, because
    the webhook numbers them from 1."""
    numbered = (documents.get(StepRecord, step_key(turn_id, str(n))) for n in itertools.count(1))
    claimed = [each for each in itertools.takewhile(bool, numbered) if each]
    return TurnRecord(claimed[0].turn, tuple(each.step for each in claimed)) if claimed else None
