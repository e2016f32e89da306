"""A chat's setting to have its voice notes answered aloud."""

from dataclasses import dataclass
from typing import ClassVar

from shared.runtime.services import Services
from shared.storage.store import IndexFields


@dataclass(frozen=True)
class Aloud:
    """Stored under the chat's id while the setting is on."""

    COLLECTION: ClassVar[str] = "aloud"
    chat: str
    at: float
    tags: tuple[str, ...] = ()

    def filing(self) -> IndexFields:
        return IndexFields(tags=self.tags)


def is_wanted(services: Services, chat: str) -> bool:
    return bool(services.settings.public_url and services.documents.get(Aloud, chat))
