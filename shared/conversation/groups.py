"""A group's settings, in the one document that is read for each overheard message.

It also holds copies of the marks of unsend and /forget, which otherwise take two sessions. One
read therefore tells whether a message may be kept. Ordinary messages never write here.
"""

from dataclasses import dataclass, field, replace
from typing import ClassVar

from shared.base.codec import stored_as
from shared.storage.store import IndexFields
from shared.turns import KEPT_SECONDS, Turn, digest

LISTENING = "listening"
"""The tag of every group that has opted in."""
MAX_MARKS = 2000
EDITED = "@"
"""After a message's id, in the mark of its edit."""


@dataclass(frozen=True)
class Group:
    """Its id is the chat's."""

    COLLECTION: ClassVar[str] = "groups"
    listening: bool = False
    changed_at: float = 0
    """When `listening` was last set."""
    listening_id: str = stored_as("period", "")
    """Tags every message kept since /listen on, so that /listen off can erase them all."""
    has_mode: bool = False
    """Whether the session may hold a `Mode`, and so is worth reading."""
    erased: dict[str, float] = field(default_factory=dict)
    """The time of each unsend, edit and /forget, keyed by the `mark` of the message or user."""

    def filing(self) -> IndexFields:
        in_use = self.listening or self.has_mode
        expires_at = None if in_use else self.changed_at + KEPT_SECONDS
        return IndexFields(expires_at, tags=(LISTENING,) * self.listening)

    def keeps(self, turn: Turn) -> bool:
        """Whether the group was listening when the message was sent."""
        return self.listening and turn.at >= self.changed_at

    def erases(self, turn: Turn) -> bool:
        message = turn.messages[0]
        before = (self.erased.get(mark(turn.chat, e), 0) for e in (turn.user, message + EDITED))
        return turn.at < max(before) or mark(turn.chat, message) in self.erased

    def with_mark(self, key: str, at: float) -> "Group":
        if self.erased.get(key, 0) >= at:
            return self
        recent = [pair for pair in self.erased.items() if pair[1] > at - KEPT_SECONDS]
        return replace(self, erased={**dict(recent[-MAX_MARKS:]), key: at})


def mark(chat: str, message_or_user: str) -> str:
    return digest(chat, message_or_user)[:16]
