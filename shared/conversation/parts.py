"""The things that a session holds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from shared.arguments import Common, Tap
from shared.base.codec import Extensible, stored_as
from shared.turns import Place, Plan, Step, digest


@dataclass(frozen=True)
class Question:
    """A question put to the user, and the rest of the plan that waits for their answer."""

    asked_at: float
    asking: Plan
    later: Plan = ()
    wants_place: bool = False
    text: str = ""
    until: float = 0
    """How long it stays open. With 0, the user's next request ends it."""

    @property
    def is_card(self) -> bool:
        """Whether it asks to confirm a change, and not for a detail."""
        return all(Tap.of(step).action for step in self.asking)

    @property
    def proposals(self) -> list[str]:
        """The ids of those that it asks to confirm."""
        return [tap.ids[0] for tap in map(Tap.of, self.asking) if tap.action == "reply"]

    def resumed(self, answer: str) -> Plan:
        """The steps that go on, now that the user has answered."""
        return (*(Common(answer=answer).added_to(step) for step in self.asking), *self.later)


def requests_of(steps: Plan) -> tuple[str, ...]:
    """The ids of the earlier messages and proposals that these steps go on with."""
    taps = map(Tap.of, steps)
    return tuple(dict.fromkeys(id for tap in taps for id in (*tap.asked_in, *tap.ids[:1])))


@dataclass(frozen=True)
class Entry(Extensible):
    """One turn. A command leaves an entry too, though with no text."""

    turn: str
    user: str
    at: float
    received_at: float
    messages: tuple[str, ...] = ()
    said: str = ""
    agent: str = ""
    """Empty for a turn that asked for nothing, such as a sticker."""
    place: Place | None = None
    done: bool = False
    answer: str = ""
    materials: tuple[str, ...] = ()
    """Keys of the steps that hold what the answer was made from."""
    question: Question | None = None
    attachment: str = ""
    """As in `Turn`."""
    titles: tuple[str, ...] = ()
    """A short name for each of `materials`."""
    outside: bool = False
    """Whether the answer was made from a page, file, photo or search, which anyone can write."""
    answered_at: float = 0
    tapped: bool = False
    """Whether `said` is a button's words, which come from an earlier answer."""
    continues: tuple[str, ...] = ()
    """`requests_of` its steps, and the turn that it quotes. They tell what it has answered."""

    @property
    def message_count(self) -> int:
        return bool(self.said) + bool(self.answer)

    def followed_by(self, entries: Sequence["Entry"]) -> list["Entry"]:
        """What its user has asked for since its question."""
        asked_at = self.question.asked_at if self.question else math.inf
        return [e for e in entries if e.user == self.user and e.agent and e.received_at >= asked_at]

    def is_answered_by(self, entries: Sequence["Entry"]) -> bool:
        """Whether its question has had an answer, or may be getting one now."""
        if not self.question:
            return False
        asked, is_card = {*requests_of(self.question.asking)}, self.question.is_card
        for_them = (e for e in entries if e.user != self.user and self.turn in e.continues)
        return (not is_card and any(for_them)) or any(
            not (later.done and self.question.until)
            or asked & {*later.continues}
            or (later.tapped and {*self.messages} & {*later.messages})
            for later in self.followed_by(entries)
        )

    def may_be_repeated_in(self, entries: Sequence["Entry"]) -> bool:
        """People often answer by saying it all again. Resuming would then do it twice."""
        since = (each for each in self.followed_by(entries) if each.said and not each.question)
        is_card = self.question and self.question.is_card
        return not is_card and any(each.agent == self.agent for each in since)

    def without_answer(self) -> "Entry":
        """The user's own message, and nothing that the bot made of it."""
        said = "" if self.tapped else self.said
        return replace(
            self, said=said, answer="", materials=(), titles=(), question=None, outside=False
        )


@dataclass(frozen=True)
class Epoch:
    """The span in which something now erased could be read. Answers made in it are void."""

    tags: tuple[str, ...] = stored_as("collections", ("",))
    """Its erasure's `epoch_tag`, then the turns that asked for the erasure, which it spares."""
    since: float = stored_as("earliest", -1)
    opened_at: float = stored_as("latest", -1)
    until: float = stored_as("finished", -1)
    forgotten: bool = False
    """Whether it is for /forget, which also stops an answer that is on its way."""

    def voids(self, turn_id: str, received_at: float, answered_at: float) -> bool:
        return self.since <= answered_at and received_at <= self.until and turn_id not in self.tags


def epoch_tag(erased: str) -> str:
    return digest(erased, "epoch")


@dataclass(frozen=True)
class Fragment:
    """A message that is only the start of a request. See `shared.conversation.fragments`."""

    turn: str
    user: str
    at: float
    messages: tuple[str, ...]
    text: str
    until: float
    """A message received by this time may take it over."""
    answered_by: str = ""
    """The turn that owes its answer: a later one, or its own if nothing followed."""


@dataclass(frozen=True)
class Heard:
    """Words of the user's own that facts have not been drawn from yet."""

    turn: str
    at: float
    messages: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Parked(Extensible):
    """An answer that could not be delivered, waiting behind the button with this data."""

    data: str
    until: float
    late_turn: str = ""
    """Its turn, if it is to be shown in full in the next reply, with no button."""
    taken_by: str = ""
    """The turn whose reply shows it."""
    note: str = ""
    """Words of our own to add to the next reply, in place of an answer."""


@dataclass(frozen=True)
class Mode:
    """See `shared.modes`."""

    step: Step
    changed_at: float
    until: float
    idle_seconds: float
    """How far each message moves `until`. Zero once it has been stopped."""

    def covers(self, at: float) -> bool:
        return self.changed_at < at < self.until
