"""Emptying turn and step records. A stub of each stays, so a late duplicate is not answered."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from shared.erasure import Erasure, Removed, files
from shared.outcomes import NOTHING
from shared.protocol.fan_in import (
    Send,
    StepRecord,
    Trace,
    TurnRecord,
    hour_tag,
    trace_tag,
    turn_tags,
)
from shared.protocol.messages import STALE_SECONDS
from shared.runtime.services import Services
from shared.storage.documents import Documents
from shared.storage.exposure import HISTORY, Removal
from shared.turns import KEPT_SECONDS, Step, Turn


def erase_turns(erasure: Erasure, documents: Documents, services: Services) -> Iterator[Removed]:
    for id in services.store.tagged_ids(TurnRecord.COLLECTION, erasure.tag):
        if not (record := documents.get(TurnRecord, id)):  # It has expired, or was unreadable.
            empty_steps(documents, id)
        elif record.turn.at < erasure.before:
            # A turn with no text, such as a command, is in no history. It can still be quoted.
            yield Removed(record.turn.chat, record.turn.at, HISTORY if record.turn.text else "")
            erase_turn(documents, record)
    for id, shell in documents.each_tagged(TurnRecord, trace_tag(erasure.tag)):
        if shell.trace and shell.turn.at < erasure.before:
            yield Removed(shell.trace.chat, shell.turn.at, HISTORY)
            documents.update(TurnRecord, id, lambda r: r and replace(r, trace=None))


def erase_steps(erasure: Erasure, documents: Documents, services: Services) -> list[Removed]:
    """Empty the steps that `erase_turn` misses: those of release 1.0, or with no turn record."""
    for id, step in documents.each_tagged(StepRecord, erasure.tag):
        turn = documents.get(TurnRecord, step.turn.id)
        abandoned = services.clock.now() - step.turn.received_at > STALE_SECONDS
        if step.turn.at < erasure.before and (turn.erased if turn else abandoned):
            documents.update(StepRecord, id, _emptied_step)
    return []


def erase_answers(
    documents: Documents, services: Services, chat: str, removal: Removal, since: float = 0
) -> bool:
    """Erase the turns whose answers were shown what was removed, and their files.

    Answers that ended before `since` are left alone. Returns whether there were any to erase.
    """
    now, found = services.clock.now(), False
    first_hour = int(max(removal.earliest, now - KEPT_SECONDS, since) // 3600)
    for hour in range(first_hour, int(now // 3600) + 1):
        for _, record in documents.each_tagged(TurnRecord, hour_tag(chat, hour * 3600)):
            if record.shown and record.shown.ended >= since and removal.reached(record.shown):
                found = True
                files.erase_for_turn(services, record.turn.id)
                erase_turn(documents, record, leave_trace=True)
    files.erase_reached(services, chat, removal)
    return found


def erase_turn(documents: Documents, record: TurnRecord, *, leave_trace: bool = False) -> None:
    """Empty a closed turn. An open one is only marked, and `reply` empties it when it closes."""
    id = record.turn.id
    if not record.closed:
        marked = documents.update(TurnRecord, id, lambda r: r and replace(r, to_erase=True)).value
        if not marked or not marked.closed:
            return
    # The steps first: once the turn is empty it has no tags, and a repeat would not find it.
    empty_steps(documents, id)
    documents.update(TurnRecord, id, partial(_emptied_turn, leave_trace))


def empty_steps(documents: Documents, turn_id: str) -> None:
    for id, _ in documents.each_tagged(StepRecord, turn_id):
        documents.update(StepRecord, id, _emptied_step)


def _emptied_turn(leave_trace: bool, record: TurnRecord | None) -> TurnRecord | None:
    # Another erasure, which saw it open, may have set `to_erase` since.
    if record and record.erased:
        return replace(record, to_erase=False)
    # A send that was presumed delivered can become due again, which reopens the turn.
    if record is None or not record.closed:
        return record and replace(record, to_erase=True)
    sends = tuple(
        Send(
            (),
            send.state,
            send.composed_at,
            send.last,
            attempts=send.attempts,
            settled_at=send.settled_at,
        )
        for send in record.sends
    )
    turn = record.turn
    trace = Trace(turn.chat, tuple(map(trace_tag, turn_tags(turn))))
    # Photo ids are kept to tell a duplicate event from a late photo, which needs an answer.
    return TurnRecord(
        _shell(turn),
        (),
        photos=record.photos,
        sends=sends,
        usage=record.usage,
        erased=True,
        trace=trace if leave_trace and turn.text else None,
    )


def _emptied_step(record: StepRecord | None) -> StepRecord | None:
    if record is None:
        return None
    step = Step(record.step.id, record.step.agent)
    return replace(record, turn=_shell(record.turn), step=step, outcome=NOTHING, shown=None)


def _shell(turn: Turn) -> Turn:
    return Turn(turn.id, "", "", turn.at, turn.received_at)
