"""The conversation as one turn sees it: what was said before it, and what is pending."""

from collections.abc import Callable
from dataclasses import dataclass

from shared import manifest
from shared.conversation import sessions
from shared.conversation.parts import Entry, Question
from shared.conversation.sessions import Session
from shared.routing import commands
from shared.runtime.services import Services
from shared.text import links
from shared.turns import Place, Turn

MAX_WAIT_SECONDS = 25
"""For a link, photo or search that is still being worked on."""
SHORT_WAIT_SECONDS = 3
"""For an earlier chat answer, or for an earlier turn to reach the session at all."""
JUST_ASKED_SECONDS = 30 * 60
TRIAGE_SECONDS = 1.5
"""About as long as triage takes to find that a message is only a beginning."""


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

    def own_words(self, entry: Entry) -> str:
        """An earlier message, if this turn's user wrote all of it for the bot. Otherwise empty.

        Words beside a link are often its title, a command's are often forwarded, a mode's are for
        someone else, and a placeholder in brackets holds the name of a file, place or button.
        """
        mode, said, command = self.session.mode, entry.said, commands.parse(entry.said)
        in_mode = mode and mode.step.agent == entry.agent
        forwarded = command and not manifest.functions()[command[0].agent].writes
        if entry.user != self.turn.user or not entry.agent or in_mode or forwarded:
            return ""
        return "" if said.startswith("[") or links.split(said)[0] else said

    def with_speakers(self, known: dict[str, str] | None = None) -> list[tuple[Entry, str]]:
        """The earlier messages, each with a name for its sender unless that is this turn's user.

        `known` has display names by user. Anyone else gets a number.
        """
        entries = [entry for entry in self.earlier if entry.said]
        others = dict.fromkeys(entry.user for entry in entries if entry.user != self.turn.user)
        names = {
            user: (known or {}).get(user, f"group member {number}")
            for number, user in enumerate(others, 1)
        }
        return [(entry, names.get(entry.user, "")) for entry in entries]

    @property
    def place(self) -> Place | None:
        """The location that this user shared last."""
        shared = [entry.place for entry in self.earlier if entry.user == self.turn.user]
        return self.turn.place or next((place for place in reversed(shared) if place), None)

    @property
    def question(self) -> Question | None:
        """What this user has just been asked, unless they have asked for something else since."""
        for entry in self.unanswered[-1:]:
            is_recent = self.turn.received_at - entry.received_at < JUST_ASKED_SECONDS
            if is_recent and not entry.followed_by(self._unjoined):
                return entry.question
        return None

    @property
    def unanswered(self) -> list[Entry]:
        """The exchanges whose questions this user can still answer, the oldest first."""
        turn, entries = self.turn, self._unjoined

        def is_open(entry: Entry, asked: Question) -> bool:
            until = max(asked.until, asked.asked_at + JUST_ASKED_SECONDS)
            is_over = entry.is_answered_by(entries) or entry.may_be_repeated_in(entries)
            return asked.asked_at <= turn.received_at < until and not is_over

        own = [] if turn.unprompted else [each for each in entries if each.user == turn.user]
        return [each for each in own if each.question and is_open(each, each.question)]

    @property
    def pending(self) -> list[Entry]:
        """Earlier messages that are still being answered."""
        return [each for each in self._unjoined if each.said and not each.done]

    @property
    def _unjoined(self) -> list[Entry]:
        """Without the fragments that wait for, or have become part of, a later message."""
        joined = {each.turn for each in self.session.fragments if each.answered_by != each.turn}
        return [each for each in self.earlier if each.turn not in joined]

    @property
    def previous_is_missing(self) -> bool:
        """Whether the webhook saw a message just before this one that is not in the session yet."""
        known = {*self.session.seen, *(each.turn for each in self.session.fragments)}
        return bool(self.turn.follows) and self.turn.follows not in known

    def patience(self) -> float:
        """How long this turn should wait for earlier ones (docs/architecture.md, rule 10)."""
        pending = self.pending
        own = [_follow_ups_wait(entry) for entry in pending if entry.user == self.turn.user]
        if "sender" in own or any(_follow_ups_wait(entry) == "everyone" for entry in pending):
            return MAX_WAIT_SECONDS
        if not own and not self.previous_is_missing:
            return 0
        # Fragments sent in a burst are triaged one after another, so each adds to the wait.
        burst = [f for f in self.session.fragments if f.until >= self.turn.received_at]
        return SHORT_WAIT_SECONDS * (1 + sum(each.user == self.turn.user for each in burst))

    def time_for_triage(self) -> float:
        """How long a photo or link waits to learn whether the words just before it introduce it."""
        own = [entry for entry in self.pending if entry.user == self.turn.user]
        recent = own and self.turn.received_at - own[-1].received_at < TRIAGE_SECONDS
        untriaged = recent and own[-1].agent == manifest.receiver("text")
        return TRIAGE_SECONDS if untriaged or self.previous_is_missing else 0

    def settled(self, services: Services) -> "Conversation":
        """People send a link and then ask about it, so wait a while for earlier answers."""
        limit = services.settings.reply_window_seconds / 2
        return self.after_waiting(services, lambda latest: min(latest.patience(), limit))

    def after_waiting(
        self, services: Services, seconds: Callable[["Conversation"], float]
    ) -> "Conversation":
        """Poll the session until the wait is over. `seconds` gives the wait for each reading."""
        conversation, pause = self, 0.05
        started = services.clock.now()
        while services.clock.now() - started < seconds(conversation):
            services.clock.sleep(pause)
            pause = min(pause * 1.5, 0.5)
            conversation = Conversation(self.turn, sessions.read(services, self.turn.chat))
        return conversation


def _follow_ups_wait(entry: Entry) -> str:
    function = manifest.functions().get(entry.agent)
    return function.follow_ups_wait if function else "sender"
