"""A chat's conversation. Every change is keyed by turn, so a repeat changes nothing.

Rule numbers refer to docs/architecture.md.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from shared.base import codec
from shared.base.codec import Extensible, stored_as
from shared.conversation.parts import Entry, Epoch, Fragment, Heard, Mode, Parked
from shared.protocol.fan_in import TurnRecord
from shared.runtime.services import Services
from shared.storage.store import IndexFields, time_rank
from shared.turns import KEPT_SECONDS, Turn

MAX_SAID_CHARS = 5000
MAX_ANSWER_CHARS = 5000
MAX_HEARD = 30
MAX_HEARD_CHARS = 500
MAX_MARKS = 50
MAX_ERASURES = 1000
"""How many unsent messages, and how many epochs, a chat remembers."""
MAX_ENTRY_BYTES = 700_000
"""For all entries together. A session too large to store would block the chat's replies."""
OPEN_SECONDS = 6 * 3600
"""How long an epoch lasts if its erasure never finishes."""
GRACE_SECONDS = 3600
"""How long the document outlives the conversation, for the learner and for late messages."""
MAX_PARKED = 1000
JOINING_SECONDS = 15 * 60
"""How long a fragment outlives its conversation, for a step that has to run again."""


@dataclass(frozen=True)
class Session(Extensible):
    COLLECTION: ClassVar[str] = "sessions"
    idle_at: float = 0
    """When the conversation ends unless someone speaks."""
    entries: tuple[Entry, ...] = ()
    seen: tuple[str, ...] = ()
    """The latest turns to arrive, whether or not their entries are still here."""
    cleared_at: float = 0
    forgotten_at: float = 0
    unsent: tuple[str, ...] = ()
    """Message ids. An edited one is followed by `@` and the time of the edit."""
    heard: tuple[Heard, ...] = ()
    parked: tuple[Parked, ...] = ()
    fragments: tuple[Fragment, ...] = ()
    epochs: tuple[Epoch, ...] = stored_as("removals", ())
    erased_at: float = 0
    """When the latest erasure was. Its marks must outlast any message that is still on its way."""
    mode: Mode | None = None
    retried_turns: tuple[str, ...] = stored_as("sealed", ())
    """A retried turn may claim no more fragments, so that both its runs see one request."""
    forget_card: str = ""
    """The ids of the one /forget card that its user can still confirm."""

    def filing(self) -> IndexFields:
        parked = (each.until for each in self.parked)
        asked = (each.question.until for each in self.open_questions() if each.question)
        expires_at = max([self.idle_at + GRACE_SECONDS, self.erased_at + KEPT_SECONDS, *parked])
        expires_at = max([expires_at, self.mode.until if self.mode else 0, *asked])
        users = sorted({*(e.user for e in self.entries), *(f.user for f in self.fragments)} - {""})
        forgets = (tag for each in self.epochs if each.forgotten for tag in each.tags[:1])
        return IndexFields(expires_at, time_rank(self.idle_at), (*users, *forgets))

    @property
    def message_count(self) -> int:
        return sum(entry.message_count for entry in self.entries)

    def entry(self, turn_id: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.turn == turn_id), None)

    def open_questions(self) -> list[Entry]:
        return [e for e in self.entries if e.question and not e.is_answered_by(self.entries)]

    def erases(self, at: float, messages: tuple[str, ...]) -> bool:
        """Whether /clear or unsend covers a message, which may arrive after them (rule 9)."""
        return at < self.cleared_at or self.unsends(at, messages)

    def unsends(self, at: float, messages: tuple[str, ...]) -> bool:
        """Whether one of the messages has been unsent, or edited since this time."""
        return any(at < self._unsent_before.get(each, -math.inf) for each in messages)

    def voids(self, turn_id: str, received_at: float, answered_at: float) -> bool:
        return any(each.voids(turn_id, received_at, answered_at) for each in self.epochs)

    def voids_answer(self, record: TurnRecord) -> bool:
        """A reminder's firing is not working text: it repeats only its own record."""
        turn, answered_at = (
            record.turn,
            record.sends[-1].composed_at if record.composed else math.inf,
        )
        is_firing = turn.unprompted and not record.usage
        return not is_firing and self.voids(turn.id, record.received_at, answered_at)

    def spoken_at(self) -> set[float]:
        """The times of the messages whose words it holds."""
        return {*(e.at for e in self.entries if e.said), *(f.at for f in self.fragments)}

    def with_entry(self, entry: Entry, history_messages: int) -> "Session":
        """Add or complete a turn's entry. A finished entry is never changed."""
        known = self.entry(entry.turn)
        seen = self.seen if entry.turn in self.seen else (*self.seen, entry.turn)[-MAX_MARKS:]
        others = [each for each in self.entries if each.turn != entry.turn]
        if self.erases(entry.at, (entry.turn, *entry.messages)):
            # Drop any stored entry too: a photo set's lists only one photo at first, so the unsend
            # of another misses it.
            return replace(self, seen=seen, entries=tuple(others))
        # A finished entry may have been trimmed already. It must not come back as unfinished.
        is_gone = not known and entry.turn in self.seen
        if (known and known.done) or (is_gone and not entry.done):
            return replace(self, seen=seen)
        entry = self._unless_void(entry)
        # Keep the time at which it was first asked, when the reply window closed.
        if known and known.question and entry.question:
            entry = replace(
                entry, question=replace(entry.question, asked_at=known.question.asked_at)
            )
        entries = sorted([*others, entry], key=lambda each: (each.at, each.received_at))
        return replace(self, seen=seen, entries=_trimmed(entries, history_messages))

    def with_heard(self, heard: Heard) -> "Session":
        # Words said during a mode may be someone else's, so no facts are learned from them.
        if self.mode and self.mode.covers(heard.at):
            return self
        if self.erases(heard.at, heard.messages) or any(h.turn == heard.turn for h in self.heard):
            return self
        return replace(self, heard=(*self.heard, heard)[-MAX_HEARD:])

    def cleared(self, at: float) -> "Session":
        return replace(self, cleared_at=max(self.cleared_at, at))._swept()

    def forgotten(self, at: float) -> "Session":
        """The session after a /forget at `at`. What is newer stays, since /forget may run late."""
        if at <= self.forgotten_at:
            return self
        parked = tuple(each for each in self.parked if each.until > at + KEPT_SECONDS)
        mode = self.mode if self.mode and self.mode.changed_at > at else None
        return replace(self.cleared(at), forgotten_at=at, parked=parked, mode=mode)

    def without_user(self, user: str, before: float = math.inf) -> "Session":
        """The session without a user's entries and fragments.

        They are marked as erased by turn id, because a tap's message ids may be another user's.
        """
        gone = [entry for entry in self.entries if entry.user == user and entry.at < before]
        return replace(
            self,
            entries=tuple(entry for entry in self.entries if entry not in gone),
            fragments=tuple(f for f in self.fragments if f.user != user or f.at >= before),
            unsent=(*self.unsent, *(entry.turn for entry in gone))[-MAX_ERASURES:],
        )

    def without_message(self, message_id: str, before: float = math.inf) -> "Session":
        """`before` is the time of an edit, whose new wording stays."""
        if self._unsent_before.get(message_id, -math.inf) >= before:
            return self
        mark = message_id if before == math.inf else f"{message_id}@{before!r}"
        return replace(self, unsent=(*self.unsent, mark)[-MAX_ERASURES:])._swept()

    def with_epoch(
        self, tag: str, since: float, now: float, spares: str, forgotten: bool
    ) -> "Session":
        """Open an erasure's epoch, or open it again and widen it, and blank the void answers."""
        own = [each for each in self.epochs if tag in each.tags]
        others = [e for e in self.epochs if e not in own and e.until > now - KEPT_SECONDS]
        tags = dict.fromkeys(filter(None, [tag, *(each for e in own for each in e.tags), spares]))
        since = min([since, *(each.since for each in own)])
        epoch = Epoch(tuple(tags), since, now, now + OPEN_SECONDS, forgotten)
        session = replace(self, epochs=(*others, epoch)[-MAX_ERASURES:], erased_at=now)
        return replace(session, entries=tuple(map(session._unless_void, self.entries)))

    def with_epoch_closed(self, tag: str, now: float, spares: str) -> "Session":
        def closed(epoch: Epoch) -> Epoch:
            tags = tuple(dict.fromkeys(filter(None, [*epoch.tags, spares])))
            return replace(epoch, until=min(epoch.until, max(now, epoch.opened_at)), tags=tags)

        epochs = (closed(each) if tag in each.tags else each for each in self.epochs)
        return replace(self, epochs=tuple(epochs))

    def with_note(self, key: str, text: str, now: float) -> "Session":
        return self.keeping(Parked(f"note:{key}", now + KEPT_SECONDS, note=text))

    def keeping(self, new: Parked) -> "Session":
        """Park an answer. A repeat changes nothing."""
        known = any(each.data == new.data for each in self.parked)
        return self if known else replace(self, parked=(*self.parked, new)[-MAX_PARKED:])

    def with_late_taken(self, turn: Turn, limit: int) -> "Session":
        free = [p for p in self.parked if p.late_turn and p.taken_by in ("", turn.id)][:limit]
        parked = (replace(p, taken_by=turn.id) if p in free else p for p in self.parked)
        return replace(self, parked=tuple(parked))

    def without_parked(self, offered: tuple[str, ...]) -> "Session":
        return replace(self, parked=tuple(p for p in self.parked if p.data not in offered))

    @cached_property
    def _unsent_before(self) -> dict[str, float]:
        marks = (each.partition("@") for each in self.unsent)
        return dict(sorted((id, float(before or "inf")) for id, _, before in marks))

    def _unless_void(self, entry: Entry) -> Entry:
        # Release 1.1 did not note when it answered.
        answered_at = entry.answered_at or max(entry.at, entry.received_at)
        is_void = self.voids(entry.turn, entry.received_at, answered_at)
        return entry.without_answer() if is_void else entry

    def _swept(self) -> "Session":
        return replace(
            self,
            entries=tuple(e for e in self.entries if not self.erases(e.at, e.messages)),
            heard=tuple(h for h in self.heard if not self.erases(h.at, h.messages)),
            fragments=self._fragments_left(),
        )

    def _fragments_left(self) -> tuple[Fragment, ...]:
        """An erased fragment passes those that it had taken over to the turn that took it."""
        left = self.fragments
        for turn in [f.turn for f in left if self.erases(f.at, f.messages)]:
            heir = next(f.answered_by for f in left if f.turn == turn) or turn
            left = tuple(
                replace(f, answered_by=heir) if f.answered_by == turn else f
                for f in left
                if f.turn != turn
            )
        return left


def read(services: Services, chat: str) -> Session:
    return _current(services.documents.get(Session, chat), services.clock.now())


def update(services: Services, chat: str, change: Callable[[Session], Session]) -> Session:
    def apply(stored: Session | None) -> Session | None:
        before = _current(stored, services.clock.now())
        after = change(before)
        # An expired conversation is hidden from `change` but still stored. Write anyway, so that
        # an erasure really removes it.
        ended = stored and stored.entries != before.entries
        return after if after != before or ended else None

    return _current(services.documents.update(Session, chat, apply).value, services.clock.now())


def _current(stored: Session | None, now: float) -> Session:
    if stored is None:
        return Session(idle_at=now)
    parked = tuple(each for each in stored.parked if each.until > now)
    if stored.idle_at <= now:
        waiting = tuple(each for each in stored.fragments if each.until + JOINING_SECONDS > now)
        asked = tuple(_still_asked(stored, now))
        return replace(stored, idle_at=now, entries=asked, parked=parked, fragments=waiting)
    return replace(stored, parked=parked)


def _still_asked(ended: Session, now: float) -> Iterator[Entry]:
    """People answer hours later, so a question stays, with the words that led to it."""
    for entry in ended.open_questions():
        if entry.question and entry.question.until > now:
            question = None if entry.may_be_repeated_in(ended.entries) else entry.question
            yield replace(entry.without_answer(), question=question, place=None)


def _trimmed(entries: list[Entry], history_messages: int) -> tuple[Entry, ...]:
    """The latest messages. An older entry stays, emptied, for a user's last place or question."""
    kept: list[Entry] = []
    moved_on: set[str] = set()
    count = size = 0
    for entry in reversed(entries):
        count += entry.message_count if entry.done else 0
        size += 6 * len(entry.said + entry.answer)  # A character takes up to six bytes in JSON.
        size += len(codec.dumps(entry.question)) if entry.question else 0
        if size > MAX_ENTRY_BYTES:
            break
        located = entry.place and not any(k.place and k.user == entry.user for k in kept)
        # Until its turn has a record, only the entry tells an unsend when the message was sent.
        in_progress = entry.said and not entry.done
        if in_progress or (count <= history_messages and (entry.said or len(kept) < MAX_MARKS)):
            kept.append(entry)
        elif (question := None if entry.user in moved_on else entry.question) or located:
            emptied = replace(entry, said="", answer="", materials=(), titles=())
            kept.append(replace(emptied, question=question))
        if entry.agent and entry.done:
            moved_on.add(entry.user)
    return tuple(reversed(kept[: 2 * MAX_MARKS]))
