"""Emptying turn and step records. A stub of each stays, so a late duplicate is not answered."""

from dataclasses import replace
from datetime import datetime
from functools import partial

from shared.conversation import sessions
from shared.conversation.sessions import Session
from shared.outcomes import NOTHING
from shared.protocol.fan_in import Send, StepRecord, TurnRecord, show_data
from shared.runtime.services import Services
from shared.storage.documents import Documents
from shared.turns import Step, Turn

_EARLY_SECONDS = 5
"""How early the deadline that ends a doubt may come, by this machine's clock."""


def empty_turn(services: Services, record: TurnRecord, *, erased: bool) -> None:
    """Drop a turn's answer, and its own message too if that is what was `erased`.

    An open turn is only marked, and `reply` empties it once its answer has gone out.
    """
    documents = Documents(services.store, services.clock, delete_unreadable=True)
    id = record.turn.id

    def is_open(each: TurnRecord) -> bool:
        return not each.closed or services.clock.now() + _EARLY_SECONDS < each.in_doubt_until

    if is_open(record):
        marked = documents.update(TurnRecord, id, lambda r: r and replace(r, to_erase=True)).value
        if not marked or is_open(marked):
            return
        record = marked
    if any(send.state in ("parked", "presumed") for send in record.sends) and record.turn.chat:
        sessions.update(services, record.turn.chat, partial(_unparked, services, record, erased))
    # The turn comes last: once it is empty, a repeat would not find it.
    empty_steps(documents, id)
    documents.update(TurnRecord, id, partial(_emptied_turn, erased))


def empty_steps(documents: Documents, turn_id: str) -> None:
    for id, _ in documents.each_tagged(StepRecord, turn_id):
        documents.update(StepRecord, id, emptied_step)


def emptied_step(record: StepRecord | None) -> StepRecord | None:
    if record is None:
        return None
    turn = Turn(record.turn.id, "", "", record.turn.at, record.turn.received_at)
    step = Step(record.step.id, record.step.agent)
    return replace(record, turn=turn, step=step, outcome=NOTHING, unknown={})


def _unparked(services: Services, record: TurnRecord, erased: bool, session: Session) -> Session:
    """Whoever is still owed the answer is told that it was dropped."""
    turn = record.turn
    offers = tuple(show_data(turn.id, number) for number in range(len(record.sends)))
    left = session.without_parked(offers)
    if erased or left == session:  # If it has been offered, its button now says the same.
        return left
    # A tap that shows an answer is known to the user by the message that asked for it.
    asked_at = (turn.worded_at or turn.began) if turn.tap.startswith("show:") else turn.at
    at = datetime.fromtimestamp(asked_at, services.settings.zone)
    note = services.texts("notice.dropped_unsent", time=f"{at.month}/{at.day} {at:%H:%M}")
    return left.with_note(turn.id, note, services.clock.now())


def _emptied_turn(erased: bool, record: TurnRecord | None) -> TurnRecord | None:
    if record and record.erased:  # Another erasure, which saw it open, may have marked it since.
        return replace(record, to_erase=False)
    # A send that was presumed delivered can become due again, which reopens the turn.
    if record is None or not record.closed:
        return record and replace(record, to_erase=True)
    # With the ids that LINE gave its bubbles, a reply to one of them still calls the bot.
    sends = tuple(
        Send(
            (),
            each.state,
            each.composed_at,
            each.last,
            attempts=each.attempts,
            settled_at=each.settled_at,
            sent_ids=each.sent_ids,
        )
        for each in record.sends
    )
    turn = record.turn
    if erased:
        turn = Turn(turn.id, turn.chat if turn.in_group else "", "", turn.at, turn.received_at)
    elif turn.tap:  # Its text and its plan came from another answer.
        turn = replace(turn, text="")
    # Photo ids are kept to tell a duplicate event from a late photo, which needs an answer.
    return TurnRecord(
        turn,
        () if erased or turn.tap else record.plan,
        photos=record.photos,
        sends=sends,
        usage=record.usage,
        erased=erased,
        void=not erased,
    )
