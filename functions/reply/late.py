"""Adding to the next reply the scheduled messages that could not be pushed."""

from dataclasses import replace
from datetime import datetime

from functions.reply import flex, limits
from functions.reply.plain import words
from shared.base import codec
from shared.conversation import sessions
from shared.conversation.parts import Parked
from shared.conversation.sessions import Session
from shared.protocol.fan_in import LineMessage, Send, TurnRecord, show_data, turn_tags
from shared.runtime.services import Services
from shared.turns import KEPT_SECONDS, LATE_KEPT_SECONDS, Turn

MAX_CARRIED = 30
"""In one reply. The rest wait for the one after."""
MAX_IN_FULL = 3
"""The earlier ones come as text alone, since nobody wants a week's buttons."""
MAX_BYTES = 20_000
"""A larger send is offered behind a button, as any parked answer is."""


def as_parked(record: TurnRecord, number: int) -> Parked:
    turn, data = record.turn, show_data(record.turn.id, number)
    if not turn.unprompted:
        return Parked(data, turn.received_at + KEPT_SECONDS)
    small = len(codec.dumps(record.sends[number])) <= MAX_BYTES
    until = turn.received_at + LATE_KEPT_SECONDS
    return Parked(data, until, late_turn=turn.id if small else "")


def _is_erased(record: TurnRecord, session: Session) -> bool:
    return record.erased or record.void or record.to_erase or session.voids_answer(record)


def added_to(send: Send, services: Services, turn: Turn) -> Send:
    """The turn's reply, followed by the chat's late messages.

    They are claimed in the session first, so two replies made at once do not both show them.
    """
    session = sessions.update(services, turn.chat, lambda s: s.with_late_taken(turn, MAX_CARRIED))
    taken = [each for each in session.parked if each.taken_by == turn.id]
    records = services.documents.get_all(TurnRecord, [each.late_turn for each in taken])
    found = [record for record in records.values() if not _is_erased(record, session)]
    send = replace(send, unparks=(*send.unparks, *(each.data for each in taken)))
    if not found:
        return send
    earlier, late = found[:-MAX_IN_FULL], [record.sends[-1] for record in found[-MAX_IN_FULL:]]
    texts, times = services.texts, (_due(record.turn, services) for record in found)
    lines = [texts("reply.late", times=texts("common.comma").join(times))]
    lines += [words(m, buttons=False) for record in earlier for m in record.sends[-1].messages]
    heading = flex.text_messages("\n\n".join(lines))
    return replace(
        send,
        messages=(*send.messages, *heading, *(m for each in late for m in each.messages)),
        origins=(*send.origins, *[()] * len(heading), *(o for each in late for o in each.origins)),
        carried_tags=tuple(tag for record in found for tag in turn_tags(record.turn)),
    )


def marked(page: list[LineMessage], turn: Turn, services: Services) -> list[LineMessage]:
    """A push that LINE would not take in time. A full one still shows when it was due."""
    mark = flex.text_messages(services.texts("reply.held_up", time=_due(turn, services)))
    return [*mark, *page] if len(page) < limits.MESSAGES else page


def _due(turn: Turn, services: Services) -> str:
    at = datetime.fromtimestamp(turn.at, services.settings.zone)
    return f"{at.month}/{at.day} {at:%H:%M}"
