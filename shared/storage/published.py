"""The record of a file in the bucket. It outlives its turn, so that erasing can find the file."""

from dataclasses import dataclass
from typing import ClassVar

from shared.base.codec import Extensible
from shared.storage.store import IndexFields


@dataclass(frozen=True)
class Published(Extensible):
    COLLECTION: ClassVar[str] = "files"
    name: str
    chat: str
    at: float
    expires_at: float
    tags: tuple[str, ...] = ()
    """Its user, and the tags of the messages that asked for it."""

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at, tags=self.tags)
