"""The record of a file in the bucket. It outlives its turn, so that erasing can find the file."""

from dataclasses import dataclass
from typing import ClassVar

from shared.storage.exposure import Shown
from shared.storage.store import IndexFields
from shared.turns import digest


@dataclass(frozen=True)
class Published:
    COLLECTION: ClassVar[str] = "files"
    name: str
    chat: str
    at: float
    expires_at: float
    tags: tuple[str, ...] = ()
    """Its turn's id and tags."""
    shown: Shown | None = None

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at, tags=(*self.tags, chat_tag(self.chat)))


def chat_tag(chat: str) -> str:
    return digest(chat, "files")
