"""Unsend and /forget. The session is marked first, so work in flight cannot bring data back."""

import math
from dataclasses import replace

from shared.context import Context
from shared.outcomes import NOTHING, Answer
from shared.protocol.records import StepRecord, TurnRecord, message_tag
from shared.runtime import timers
from shared.runtime.services import Services
from shared.storage import sessions
from shared.storage.lasting import Lasting
from shared.storage.overheard import Overheard
from shared.storage.sessions import Session
from shared.turns import Step, Turn

SWEEP_AFTER_SECONDS = 15 * 60
"""A turn that is still being answered cannot be emptied yet, so there is a second pass."""


def unsend(step: Step, context: Context) -> Answer:
    services, turn, message = context.services, context.turn, step.args["message"]
    tag = message_tag(turn.chat, message)
    sessions.update(services, turn.chat, lambda session: session.without_message(message))
    if facts := context.lasting.facts:
        facts.remove(lambda fact: message in fact.messages)
    services.documents.delete(Overheard, tag)
    _empty_now_and_later(services, turn, tag, math.inf)
    return NOTHING


def forget(step: Step, context: Context) -> Answer:
    services, turn, documents = context.services, context.turn, context.services.documents
    user = turn.user
    sessions.update(services, user, lambda session: session.forgotten(turn.at))
    for chat in documents.tagged(Session, user):
        if chat != user:
            sessions.update(services, chat, lambda session: session.without_user(user))
    own = Lasting(documents, replace(turn, chat=user))
    if own.facts:
        own.facts.erase()
    own.bookmarks.erase()
    own.lists.erase()
    _empty_now_and_later(services, turn, user, turn.at)
    return Answer(context.texts("forget.done"))


def sweep(step: Step, context: Context) -> Answer:
    _empty(context.services, step.args["tag"], float(step.args["before"]))
    return NOTHING


def _empty_now_and_later(services: Services, turn: Turn, tag: str, before: float) -> None:
    later = services.clock.now() + SWEEP_AFTER_SECONDS
    timers.later(services, turn, later, "sweep", tag=tag, before=str(before))
    _empty(services, tag, before)


def _empty(services: Services, tag: str, before: float) -> None:
    """Records are emptied, not deleted: their shells stop a late duplicate from being answered."""
    documents = services.documents
    for id, overheard in documents.tagged(Overheard, tag).items():
        if overheard.at < before:
            documents.delete(Overheard, id)
    for id, record in documents.tagged(TurnRecord, tag).items():
        if record.closed and record.turn.at < before:
            documents.update(TurnRecord, id, lambda stored: stored and _emptied_turn(stored))
    steps = documents.tagged(StepRecord, tag)
    turns = documents.get_all(TurnRecord, sorted({step.turn.id for step in steps.values()}))
    for id, step in steps.items():
        if step.turn.id in turns and turns[step.turn.id].erased:
            documents.update(StepRecord, id, lambda stored: stored and _emptied_step(stored))


def _emptied_turn(record: TurnRecord) -> TurnRecord:
    sends = tuple(
        replace(send, messages=(), quick=(), footer="", footer_buttons=(), sent_ids=())
        for send in record.sends
    )
    return TurnRecord(_shell(record.turn), (), sends=sends, usage=record.usage, erased=True)


def _emptied_step(record: StepRecord) -> StepRecord:
    step = Step(record.step.id, record.step.agent)
    return replace(record, turn=_shell(record.turn), step=step, outcome=NOTHING)


def _shell(turn: Turn) -> Turn:
    return Turn(turn.id, "", "", turn.at, turn.received_at)
