"""A tap on a button is a turn of its own. Its data only points into the record that sent it."""

import re
from dataclasses import replace

from functions.reply import forgetting
from shared import manifest, routing
from shared.arguments import Tap
from shared.conversation.marks import read_marks
from shared.outcomes import Button
from shared.protocol.fan_in import Postback, Send, TurnRecord, show_data
from shared.routing import commands
from shared.runtime.services import Services
from shared.turns import Turn

_DATA = re.compile(r"(show|do):([0-9a-f]{32}):([\w-]{1,12})(?::([0-9]{1,4}))?", re.ASCII)
_ON_RECORDS = re.compile(r"on:(\w+):(\w+):([\w-]*):(.*)", re.ASCII)


def resolve(services: Services, turn: Turn) -> TurnRecord:
    """The record that the tap's turn starts from."""
    if (own := _ON_RECORDS.fullmatch(turn.tap)) and own[1] in manifest.subscribers():
        tap = Tap(action=own[2], language=own[3], ids=tuple(own[4].split()))
        if own[1] == manifest.receiver("unsend") and tap.action in ("forget", "keep"):
            if _is_nameless(turn):
                return _notice(turn, "type_instead", data=turn.tap)
            return TurnRecord(turn, (forgetting.tapped(services, turn, tap),))
        return TurnRecord(turn, (tap.step(own[1]),))
    data = _DATA.fullmatch(turn.tap)
    origin = services.documents.get(TurnRecord, data[2]) if data else None
    if not data or not origin or origin.erased or origin.turn.chat != turn.chat:
        return _notice(turn, "button_expired")
    button = origin.buttons.get(data[3]) if data[1] == "do" else None
    if button and button.only_for and _is_nameless(turn):
        return _notice(turn, "type_instead", data=turn.tap)
    # An erasure leaves its marks first, and may not have emptied this turn yet.
    marks = read_marks(services, origin.turn)
    if marks.erased:
        return _notice(turn, "button_expired")
    # The tap shows or acts on the origin turn's content, so erasing that must erase it too.
    asked = origin.turn
    if asked.user == turn.user:
        turn = replace(turn, messages=asked.messages, since=asked.began, worded_at=asked.worded_at)
    else:
        turn = replace(turn, messages=asked.messages, worded_at=asked.worded_at or asked.began)
    if origin.void or marks.session.voids_answer(origin):
        return _notice(turn, "dropped")
    if data[1] == "show" and data[3] in ("0", "1"):
        return _show(services, turn, origin, int(data[3]), int(data[4] or 0))
    return _do(services, turn, origin, data[3] if data[1] == "do" else "")


def _do(services: Services, turn: Turn, origin: TurnRecord, key: str) -> TurnRecord:
    button = origin.buttons.get(key)
    if button is None or 0 < button.expires_at <= turn.at:
        return _notice(turn, "button_expired")
    if button.only_for and button.only_for != turn.user:
        return _notice(turn, "button_not_yours")
    refusal = _works_once(button) and _claim_button(services, turn, origin, button.choice or key)
    if refusal:
        return _notice(turn, refusal)
    # As when typed, commands stay out of history.
    if any(map(commands.in_history, button.steps)):
        labels = " ".join(step.label for step in button.steps)
        turn = replace(turn, text=f"[{button.label}] {labels}")
    restricted = Button("", only_for=button.only_for, expires_at=button.expires_at)
    return TurnRecord(turn, button.steps, tapped=restricted if restricted != Button("") else None)


def _is_nameless(turn: Turn) -> bool:
    """LINE promises to say who sent a message in a group, but not who tapped."""
    return not turn.user and not turn.messages


def _works_once(button: Button) -> bool:
    if button.once is not None:
        return button.once
    writers = {name for name, function in manifest.functions().items() if function.writes}
    return bool(button.choice) or any(step.agent in writers for step in button.steps)


def _claim_button(services: Services, turn: Turn, origin: TurnRecord, key: str) -> str:
    """Claim a single-use button. Returns the notice that refuses the tap.

    That is empty for the first tap, and for a redelivery of that tap.
    """

    def claim(stored: TurnRecord | None) -> TurnRecord | None:
        if stored is None or stored.erased or stored.void:
            return None
        return replace(stored, used_buttons={key: turn.id, **stored.used_buttons})

    record = services.documents.update(TurnRecord, origin.turn.id, claim).value
    if record is None or record.erased or record.void:
        return "button_expired"
    return "" if record.used_buttons.get(key) == turn.id else "button_used"


def _show(
    services: Services, turn: Turn, origin: TurnRecord, number: int, start: int
) -> TurnRecord:
    """What is stored, or the button again if the answer is not ready."""
    now, texts = services.clock.now(), services.texts
    data = show_data(origin.turn.id, number)
    if number >= len(origin.sends):
        if origin.composed:
            return _notice(turn, "button_expired")
        again = (Postback(texts("button.see_result"), data),)
        send = Send((), "replying", now, footer=texts("reply.not_yet"), footer_buttons=again)
        return TurnRecord(turn, (), sends=(send,))
    stored = origin.sends[number]
    if stored.joined_to:
        return _notice(turn, "joined")
    if start and start >= len(stored.messages):
        return _notice(turn, "button_expired")
    send = Send(
        stored.messages[start:],
        "replying",
        now,
        quick=stored.quick,
        footer="" if start else stored.footer,
        footer_buttons=() if start else stored.footer_buttons,
        unparks=(data,),
        plain=stored.plain,
        origins=stored.origins[start:],
    )
    return TurnRecord(turn, (), sends=(send,))


def _notice(turn: Turn, name: str, **values: str) -> TurnRecord:
    return TurnRecord(turn, (routing.notice(name, **values),))
