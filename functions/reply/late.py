"""Adding to the next reply the scheduled messages that could not be pushed."""

from dataclasses import replace
from datetime import datetime

from functions.reply import flex
from functions.reply.pages import show_data
from shared.base import codec
from shared.conversation import sessions
from shared.conversation.sessions import Parked
from shared.protocol.fan_in import Send, TurnRecord, turn_tags
from shared.runtime.services import Services
from shared.turns import KEPT_SECONDS, LATE_KEPT_SECONDS, Turn

MAX_CARRIED = 5
"""In one reply. The rest wait for the one after."""
MAX_BYTES = 20_000
"""A larger send is offered behind a button, as any parked answer is."""


def as_parked(record: TurnRecord, number: int) -> Parked:
    turn, data = record.turn, show_data(record.turn.id, number)
    if not turn.unprompted:
        return Parked(data, turn.received_at + KEPT_SECONDS)
    small = len(codec.dumps(record.sends[number])) <= MAX_BYTES
    until = turn.received_at + LATE_KEPT_SECONDS
    return Parked(data, until, turn.series, late_turn=turn.id if small else "")


def added_to(send: Send, services: Services, turn: Turn) -> Send:
    """The turn's reply, followed by the chat's late messages.

    They are claimed in the session first, so two replies made at once do not both show them.
    """
    session = sessions.update(services, turn.chat, lambda s: s.with_late_taken(turn, MAX_CARRIED))
    taken = [each for each in session.parked if each.taken_by == turn.id]
    records = services.documents.get_all(TurnRecord, [each.late_turn for each in taken])
    found = [record for record in records.values() if not record.erased and not record.to_erase]
    send = replace(send, unparks=(*send.unparks, *(each.data for each in taken)))
    if not found:
        return send
    texts, zone = services.texts, services.settings.zone
    times = (datetime.fromtimestamp(record.turn.at, zone) for record in found)
    due = texts("common.comma").join(f"{at.month}/{at.day} {at:%H:%M}" for at in times)
    heading = flex.text_messages(texts("reply.late", times=due))
    late = [record.sends[-1] for record in found]
    return replace(
        send,
        messages=(*send.messages, *heading, *(m for each in late for m in each.messages)),
        origins=(*send.origins, (), *(origin for each in late for origin in each.origins)),
        carried_tags=tuple(tag for record in found for tag in turn_tags(record.turn)),
    )
