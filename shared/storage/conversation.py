"""The conversation as one turn sees it: what was said before it, and what is pending."""

from dataclasses import dataclass

from shared import manifest
from shared.runtime.services import Services
from shared.storage import sessions
from shared.storage.sessions import Entry, Question, Session
from shared.turns import Place, Turn

MAX_WAIT_SECONDS = 25
"""For a link, photo or search that is still being worked on."""
SHORT_WAIT_SECONDS = 3
"""For an earlier chat answer, or for an earlier turn to reach the session at all."""


@dataclass(frozen=True)
class Conversation:
    turn: Turn
    session: Session

    @property
    def earlier(self) -> list[Entry]:
        now = (self.turn.at, self.turn.received_at)
        return [
            entry
            for entry in self.session.entries
            if entry.turn != self.turn.id and (entry.at, entry.received_at) <= now
        ]

    @property
    def place(self) -> Place | None:
        """The location that this user shared last."""
        shared = [entry.place for entry in self.earlier if entry.user == self.turn.user]
        return self.turn.place or next((place for place in reversed(shared) if place), None)

    @property
    def question(self) -> Question | None:
        """What this user was asked, unless they have asked for something else since."""
        own = [entry for entry in self.earlier if entry.user == self.turn.user]
        question = next((entry.question for entry in reversed(own) if entry.question), None)
        if question is None or self.turn.received_at < question.asked_at:
            return None
        since = (entry.agent for entry in own if entry.received_at > question.asked_at)
        return None if any(since) else question

    def patience(self) -> float:
        """How long after its arrival this turn should wait for earlier ones (rule 10)."""
        pending = [entry for entry in self.earlier if entry.said and not entry.done]
        own = [_follow_ups_wait(entry) for entry in pending if entry.user == self.turn.user]
        if "sender" in own or any(_follow_ups_wait(entry) == "everyone" for entry in pending):
            return MAX_WAIT_SECONDS
        unseen = self.turn.follows and self.turn.follows not in self.session.seen
        return SHORT_WAIT_SECONDS if own or unseen else 0

    def settled(self, services: Services) -> "Conversation":
        """People send a link and then ask about it, so wait a while for earlier answers."""
        conversation, pause = self, 0.05
        started = services.clock.now()
        limit = services.settings.reply_window_seconds / 2
        while services.clock.now() - started < min(conversation.patience(), limit):
            services.clock.sleep(pause)
            pause = min(pause * 1.5, 1)
            conversation = Conversation(self.turn, sessions.read(services, self.turn.chat))
        return conversation


def _follow_ups_wait(entry: Entry) -> str:
    function = manifest.functions().get(entry.agent)
    return function.follow_ups_wait if function else "sender"
