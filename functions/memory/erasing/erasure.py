"""What is being erased."""

import math
from dataclasses import dataclass

from shared.protocol.fan_in import message_tag
from shared.storage import bucket

_ALWAYS = 9e10
"""Stands for infinity in the name of a mark, which holds a time."""


@dataclass(frozen=True)
class Erasure:
    """Either one `message`, or all that a `user` said."""

    chat: str
    """Where the message was. For /forget, the user's 1:1 chat."""
    message: str = ""
    user: str = ""
    before: float = math.inf
    """Only what was said before this time. For a message, that is when it was edited."""
    spares: str = ""
    """The turn that asked for the erasure. Its own answer stands."""
    only_tag: str = ""
    """A restore, or a sweep that release 1.0 set, knows its message by tag alone."""

    def reaches(self, at: float, worded_at: float) -> bool:
        """Whether something with its tag is old enough. See `Turn.worded_at`."""
        return (at if self.user else worded_at or at) < self.before

    @property
    def tag(self) -> str:
        """The tag that finds the documents to erase. See `shared.protocol.fan_in.turn_tags`."""
        return self.user or self.only_tag or message_tag(self.chat, self.message)

    @property
    def mark(self) -> str:
        """The name of the empty file that keeps a restored backup from undoing it."""
        return bucket.mark_of(self.tag, min(self.before, _ALWAYS))
