"""What an answer was shown, so that erasing a message also erases the answers made from it.

Comparing texts cannot tell: an answer may repeat a secret in other words. So each step records
what it read, each erasure records what it removed, and `Removal.reached` compares the two.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

HISTORY = "sessions"
"""The collection that holds the conversation."""


@dataclass(frozen=True)
class Shown:
    started: float = 0
    ended: float = 0
    """The step read stored data between `started` and `ended`."""
    earliest: float = 0
    latest: float = 0
    """The times of the first and last earlier message behind what it read. Zero if none."""
    collections: tuple[str, ...] = ()
    """The collections in which it found something."""

    def __bool__(self) -> bool:
        return bool(self.latest or self.collections)


def combined(each: Iterable[Shown | None]) -> Shown:
    """The union of several records of what was shown."""
    parts = [part for part in each if part]
    return Shown(
        min((part.started for part in parts if part.started), default=0),
        max((part.ended for part in parts), default=0),
        min((part.earliest for part in parts if part.latest), default=0),
        max((part.latest for part in parts), default=0),
        tuple(sorted({name for part in parts for name in part.collections})),
    )


def through(at: float, its_own: Shown | None) -> Shown:
    """What a step is shown by reading an earlier turn: its message, and what its answer read."""
    inherited = (
        Shown(0, 0, its_own.earliest, its_own.latest, its_own.collections) if its_own else None
    )
    return combined([Shown(earliest=at, latest=at), inherited])


@dataclass(frozen=True)
class Removal:
    """What one erasure took out of one chat."""

    earliest: float
    latest: float
    """The times of the first and last erased message."""
    collections: tuple[str, ...]
    """Where they had left something."""
    finished: float
    forgotten: bool = False
    """Whether it was /forget, which also stops an answer that is on its way."""

    def extends(self, other: "Removal") -> bool:
        """Whether it is the same removal with a later end, which makes the other needless."""
        return self.finished >= other.finished and self == replace(other, finished=self.finished)

    def reached(self, shown: Shown | None) -> bool:
        """Whether an answer may have been made from what was removed."""
        if not shown or shown.started > self.finished:
            return False
        overlaps = shown.earliest <= self.latest and shown.latest >= self.earliest
        if HISTORY in self.collections and overlaps:
            return True
        return shown.ended >= self.earliest and bool({*shown.collections} & {*self.collections})


@dataclass(frozen=True)
class Found:
    """What an erasure has found in one collection of one chat.

    It is stored before anything is removed, so that a crash cannot hide what there was.
    """

    tag: str
    """The tag of the erasure that found it."""
    chat: str
    collection: str
    earliest: float
    latest: float
    finished: float = 0
    """When its pass ended. It then stays for the sweep, which looks again for what read it."""
