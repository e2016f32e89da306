"""Unsend and /forget: erasing every collection, and fencing off late writes.

An agent that owns a collection gives it an `Eraser` in its package's `erasers.py`:

    ERASERS = {"scores": by_tag(Score)}
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from shared.protocol.fan_in import message_tag
from shared.runtime.services import Services
from shared.storage.documents import Documents


@dataclass(frozen=True)
class Erasure:
    """Either one unsent `message`, or all that a `user` said before a time."""

    chat: str
    """Where the message was. For /forget, the user's 1:1 chat."""
    message: str = ""
    user: str = ""
    before: float = math.inf
    only_tag: str = ""
    """Set only for a sweep scheduled by release 1.0, which identifies its message by tag alone."""

    @property
    def tag(self) -> str:
        """The tag that finds the documents to erase. See `shared.protocol.fan_in.turn_tags`."""
        return self.user or self.only_tag or message_tag(self.chat, self.message)

    def covers(self, at: float, messages: tuple[str, ...]) -> bool:
        """Whether this erasure applies to something in `chat`, given its time and messages."""
        return at < self.before if self.user else self.message in messages


@dataclass(frozen=True)
class Removed:
    """The chat and time of something erased, used to find and erase the answers that read it."""

    chat: str
    at: float
    collection: str = ""
    """Where answers read it, if that is not the eraser's own collection."""


Eraser = Callable[[Erasure, Documents, Services], Iterable[Removed]]
"""Removes what an erasure covers from one collection. It runs again in every sweep.

It yields each `Removed` before deleting the thing itself. Otherwise a crash in between would leave
no way to find the answers that read it.
"""


def by_tag(kind: Any) -> Eraser:
    """For documents that have a `chat` and an `at`, and are filed under their turn's tags."""

    def erase(erasure: Erasure, documents: Documents, services: Services) -> Iterator[Removed]:
        for id, document in documents.each_tagged(kind, erasure.tag):
            if document.at < erasure.before:
                yield Removed(document.chat, document.at)
                documents.delete(kind, id)

    return erase


def nothing_to_erase(reason: str) -> Eraser:
    """For a collection that holds nothing that a user said, or that another eraser covers."""

    def erase(erasure: Erasure, documents: Documents, services: Services) -> Iterable[Removed]:
        return ()

    erase.__doc__ = reason
    return erase
