"""The links of a group message that was not for the bot, kept in case someone quotes it."""

from dataclasses import dataclass
from typing import ClassVar

from shared.storage.store import IndexFields

KEPT_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Overheard:
    """Its id is the message's tag."""

    COLLECTION: ClassVar[str] = "overheard"
    user: str
    at: float
    received_at: float
    links: str
    chat: str = ""

    def filing(self) -> IndexFields:
        return IndexFields(self.received_at + KEPT_SECONDS, tags=(self.user,) if self.user else ())
