"""Lasting facts about a user, such as what they do not eat."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from shared.conversation.sessions import Session
from shared.outcomes import StepError
from shared.storage.documents import Documents
from shared.storage.ids import fact_id
from shared.storage.store import IndexFields

MAX_FACTS = 30
MAX_FACT_CHARS = 200


@dataclass(frozen=True)
class Fact:
    text: str
    at: float
    messages: tuple[str, ...] = ()
    """The LINE messages that it was drawn from. Unsending one removes it."""
    source: str = ""
    """The step that added it, so that a second run of that step adds nothing."""
    learned: bool = False
    """Drawn from conversation, not dictated. Only these make way for newer facts."""

    @property
    def id(self) -> str:
        return fact_id(self.text)


@dataclass(frozen=True)
class Profile:
    COLLECTION: ClassVar[str] = "facts"
    facts: tuple[Fact, ...] = ()
    learning: bool = True
    learn_after: float = 0
    """Words up to this time were learned from already, or said while learning was off."""

    def filing(self) -> IndexFields:
        return IndexFields()


class Facts:
    def __init__(self, documents: Documents, user: str) -> None:
        self._documents = documents
        self._user = user

    def profile(self) -> Profile:
        return self._documents.get(Profile, self._user) or Profile()

    def add(self, facts: Sequence[Fact], replacing: Collection[str] = ()) -> None:
        """Store what the user dictated in one step, or raise if it does not fit.

        `replacing` has the ids of the facts that these correct.
        """
        if any(len(fact.text) > MAX_FACT_CHARS for fact in facts):
            raise StepError("memory.too_long", limit=MAX_FACT_CHARS)
        sources = {fact.source for fact in facts}

        def change(profile: Profile) -> Profile:
            if any(fact.source in sources for fact in profile.facts):
                return profile
            new = {fact.id: fact for fact in facts}
            kept = (f for f in profile.facts if f.id not in new and f.id not in replacing)
            merged = _within_limit([*kept, *new.values()])
            if len(merged) > MAX_FACTS:
                raise StepError("memory.full", limit=MAX_FACTS)
            return replace(profile, facts=merged)

        self._update(change)
        self._drop_erased()

    def learn(self, facts: Sequence[Fact], replacing: Collection[str], up_to: float) -> None:
        """Store what was drawn from the user's words up to a time, unless that was done."""

        def change(profile: Profile) -> Profile:
            if not profile.learning or profile.learn_after >= up_to:
                return profile
            kept = {fact.id: fact for fact in profile.facts if fact.id not in replacing}
            for fact in facts:
                kept.setdefault(fact.id, fact)
            return replace(profile, facts=_within_limit(list(kept.values())), learn_after=up_to)

        self._update(change)
        self._drop_erased()

    def remove(self, unwanted: Callable[[Fact], bool]) -> None:
        self._update(lambda p: replace(p, facts=tuple(f for f in p.facts if not unwanted(f))))

    def set_learning(self, learning: bool, at: float) -> None:
        self._update(
            lambda p: p if p.learning == learning else replace(p, learning=learning, learn_after=at)
        )

    def erase(self) -> None:
        """Delete the user's facts. If they turned learning off, that setting stays."""
        if self.profile().learning:
            self._documents.delete(Profile, self._user)
        else:
            self._update(lambda _: Profile(learning=False))

    def _drop_erased(self) -> None:
        """Unsend and /forget mark the session and then remove facts. We store facts and then read
        the session. So if they race, whichever comes second removes what must go."""
        session = self._documents.get(Session, self._user)
        if session and (session.unsent or session.forgotten_at):
            unsent = set(session.unsent)
            self.remove(lambda f: f.at < session.forgotten_at or not unsent.isdisjoint(f.messages))

    def _update(self, change: Callable[[Profile], Profile]) -> None:
        def apply(stored: Profile | None) -> Profile | None:
            before = stored or Profile()
            return None if (after := change(before)) == before else after

        self._documents.update(Profile, self._user, apply)


def _within_limit(facts: list[Fact]) -> tuple[Fact, ...]:
    """Past the limit, the oldest learned facts go. A dictated one never does."""
    spare = [fact for fact in facts if fact.learned][: max(len(facts) - MAX_FACTS, 0)]
    return tuple(fact for fact in facts if fact not in spare)
