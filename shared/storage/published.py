"""The record of a file in the bucket. It outlives its turn, so that erasing can find the file."""

from dataclasses import dataclass
from typing import ClassVar

from shared.base.codec import Extensible
from shared.storage.store import IndexFields, time_rank


@dataclass(frozen=True)
class Published(Extensible):
    COLLECTION: ClassVar[str] = "files"
    name: str
    chat: str
    at: float
    expires_at: float
    tags: tuple[str, ...] = ()
    """Its user, and the tags of the messages that asked for it."""
    worded_at: float = 0

    def filing(self) -> IndexFields:
        """Pictures and pages are ranked, so that a chat's can be listed."""
        rank = "" if self.name.endswith(".mp3") else f"{self.chat}/{time_rank(self.at)}{self.name}"
        return IndexFields(self.expires_at, rank, self.tags)
