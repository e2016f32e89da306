"""The chats as LINE would show them: what people sent, and what the simulator took or refused."""

import time
from dataclasses import dataclass, replace
from typing import Any

from functions.reply.sends import retry_key
from infra.playground import people
from infra.playground.actions import Action, ActionEvent, RefusedError
from infra.standins.line import Delivered, LineSimulator
from shared.turns import Turn

SHOWN = 200
LOADING_SECONDS = 60


@dataclass(frozen=True)
class Entry:
    id: str
    chat: str
    at: float
    message: dict[str, Any]
    member: str = ""
    """Empty for the bot and for LINE itself."""
    turn: str = ""
    via: str = ""
    is_message: bool = True
    """False for what has no id in LINE, such as a tapped button's text, so cannot be quoted."""


class Transcript:
    def __init__(self, line: LineSimulator) -> None:
        self._line = line
        self._sent: dict[str, Entry] = {}
        self._turns: dict[str, str] = {}
        """Turn ids by reply token and by retry key: a call to LINE names its turn no other way."""
        self._quoted: dict[str, str] = {}

    def expect(self, turn: Turn, reply_token: str = "") -> None:
        for key in (reply_token, retry_key(turn, 0), retry_key(turn, 1)):
            self._turns[key] = turn.id

    def add(self, action: Action, made: ActionEvent, turn: Turn) -> None:
        event, message = made.event, made.event.get("message", {})
        self.expect(turn, event.get("replyToken", ""))
        if "quoteToken" in message:
            self._quoted[message["quoteToken"]] = message["id"]
        if action.kind == "edit":
            old = self._sent[action.target]
            edited = {**old.message, **made.shown}
            self._sent[old.id] = replace(old, message=edited, turn=turn.id)
        elif made.shown:
            id, chat = message.get("id") or self._line.new_id(), people.CHATS[action.chat]
            self._sent[id] = Entry(
                id, chat, time.time(), made.shown, action.sender, turn.id, is_message=bool(message)
            )

    def take_back(self, action: Action) -> None:
        """For an unsend, or for an edit, whose new wording `add` then puts in the same place."""
        entry = self._sent.get(action.target)
        own = entry and (entry.chat, entry.member) == (people.CHATS[action.chat], action.sender)
        if not (entry and own and entry.is_message):
            raise RefusedError(f"People can {action.kind} only their own messages.")
        if action.kind == "unsend":
            notice = {"type": "notice", "text": f"{entry.member} unsent a message"}
            self._sent[entry.id] = replace(entry, message=notice, is_message=False)
        elif action.chat != "group" or entry.message["type"] != "text":
            raise RefusedError("LINE tells a bot only of edits to text in a group.")

    def entries(self, chat: str) -> list[Entry]:
        found = [entry for entry in list(self._sent.values()) if entry.chat == chat]
        with self._line.changed:
            for delivered in self._line.delivered:
                found += self._from_bot(delivered) if delivered.chat == chat else []
            for number, refused in enumerate(self._line.refused):
                # The chat of a used reply token is unknown, so its refusal shows in both chats.
                if refused.chat in (chat, ""):
                    call = refused.path.removeprefix("/v2/bot/").removeprefix("message/")
                    text = f"LINE refused a {call} call ({refused.status}): {refused.reason}"
                    message = {"type": "refused", "text": text}
                    found.append(Entry(f"r{number}", chat, refused.at, message, is_message=False))
        return sorted(found, key=lambda entry: entry.at)[-SHOWN:]

    def is_loading(self, chat: str, now: float) -> bool:
        """Any message from the bot ends the animation."""
        with self._line.changed:
            began = max((at for each, at in self._line.loading if each == chat), default=0)
            ended = max((each.at for each in self._line.delivered if each.chat == chat), default=0)
        return began > ended and now < began + LOADING_SECONDS

    def _from_bot(self, delivered: Delivered) -> list[Entry]:
        turn = self._turns.get(delivered.token, "")
        return [
            Entry(
                id,
                delivered.chat,
                delivered.at,
                {**message, "quotes": self._quoted.get(message.get("quoteToken", ""), "")},
                turn=turn,
                via=delivered.via,
            )
            for id, message in zip(delivered.ids, delivered.messages, strict=True)
        ]
