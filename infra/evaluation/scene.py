"""One case, set up in a scratch store as the bot would find it when the message arrives."""

import re
import time
import uuid
from dataclasses import dataclass, replace
from datetime import datetime

from infra.evaluation.cases import PLACEHOLDER, Case, Exchange
from shared import manifest, routing
from shared.arguments import Common
from shared.base.clock import Clock
from shared.conversation import sessions
from shared.conversation.parts import Entry, Fragment, Question
from shared.conversation.sessions import Session
from shared.routing import commands
from shared.runtime.services import Services
from shared.turns import Place, Step, Turn

SHARED_PLACE = Place(25.0478, 121.517, "台北車站")
"""Where `LOC` is."""
_MENTION = re.compile(r"^@\S+\s+")


class CaseClock(Clock):
    """Runs from whatever time it is set to. Sleeping moves it on, and takes no time."""

    def __init__(self) -> None:
        self._ahead = 0.0

    def set(self, now: float) -> None:
        self._ahead = now - time.time()

    def now(self) -> float:
        return time.time() + self._ahead

    def sleep(self, seconds: float) -> None:
        self._ahead += seconds


@dataclass(frozen=True)
class Scratch:
    services: Services
    clock: CaseClock

    def turn_for(self, case: Case) -> Turn:
        """In a new chat, whose conversation is the case's."""
        self.clock.set(self._time_of(case))
        now, name = self.clock.now(), uuid.uuid4().hex
        in_group = case.group or words(case.text) != case.text
        # With no reply token, the turn does not count against a daily limit.
        turn = Turn(name, f"C{name}" if in_group else name, name, now, now, text=words(case.text))
        sessions.update(self.services, turn.chat, lambda _: self._session(case, turn))
        return turn

    def _time_of(self, case: Case) -> float:
        if not case.today:
            return time.time()
        stated = datetime.fromisoformat(case.today)
        if len(case.today) <= len("YYYY-MM-DD"):
            stated = stated.replace(hour=10)
        return stated.replace(tzinfo=stated.tzinfo or self.services.settings.zone).timestamp()

    def _session(self, case: Case, turn: Turn) -> Session:
        session = Session(idle_at=turn.at + 600)
        ids = [*(f"{turn.id}-{number}" for number in range(len(case.before))), turn.id]
        for number, exchange in enumerate(case.before):
            at = turn.at - len(case.before) + number
            entry = _entry(exchange, Entry(ids[number], turn.user, at, at))
            command = routing.command_step(words(exchange.text))
            if command and Common.of(command).command == "clear":
                session = session.cleared(at)
            session = session.with_entry(entry, self.services.settings.history_messages)
            if exchange.waiting:
                fragment = Fragment(entry.turn, turn.user, at, (), entry.said, at, ids[number + 1])
                session = replace(session, fragments=(*session.fragments, fragment))
        return session


def words(text: str) -> str:
    """Without the mention that a message in a group starts with. A command may start with @."""
    return text if commands.parse(text) else _MENTION.sub("", text)


def _entry(exchange: Exchange, blank: Entry) -> Entry:
    text = words(exchange.text)
    agent = exchange.by or exchange.asked_by or manifest.receiver("text")
    entry = replace(blank, done=True, answer=exchange.answer, agent=agent)
    placeholder = PLACEHOLDER.fullmatch(text)
    if not placeholder:
        entry = replace(entry, said="" if routing.command_step(text) else text)
    elif placeholder[1] in ("PHOTO", "FILE"):
        kind: manifest.Input = "image" if placeholder[1] == "PHOTO" else "file"
        entry = replace(entry, said=f"[{kind}]", attachment=kind, agent=manifest.receiver(kind))
    elif placeholder[1] == "LOC":
        entry = replace(entry, said=f"[location] {SHARED_PLACE.name}", place=SHARED_PLACE)
    if not exchange.asked_by:
        return entry
    asking = (Step("1", exchange.asked_by, text),)
    return replace(entry, question=Question(entry.at + 0.5, asking, text=exchange.answer))
