"""What one person or group has used in a day. Every daily limit is counted here."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import ClassVar

from shared.runtime.services import Services
from shared.storage.store import IndexFields
from shared.turns import Turn

_REMEMBERED = 500


@dataclass(frozen=True)
class DailyUsage:
    COLLECTION: ClassVar[str] = "usage"
    expires_at: float
    count: int = 0
    turns: tuple[str, ...] = ()
    """Marks of the latest things counted, so that another step or attempt of one is free."""
    dollars: float = 0
    seconds: float = 0
    """Of work that calls no model."""

    @classmethod
    def unused(cls, turn: Turn) -> "DailyUsage":
        return cls(turn.received_at + 2 * 24 * 3600)

    def admits(self, mark: str, limit: int) -> bool:
        return mark in self.turns or self.count < limit

    def counting(self, mark: str) -> "DailyUsage":
        if mark in self.turns:
            return self
        return replace(self, count=self.count + 1, turns=(*self.turns, mark)[-_REMEMBERED:])

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at)


def usage_id(services: Services, turn: Turn, owner: str = "", of: str = "") -> str:
    """Group members with no user id share one day."""
    day = datetime.fromtimestamp(turn.received_at, services.settings.zone).date()
    return f"{owner or turn.user or turn.chat}:{day}" + (of and f":{of}")


def take(services: Services, turn: Turn, id: str, mark: str, limit: int) -> int | None:
    """Count one thing, once however often it is asked. Gives its number, or None past `limit`."""

    def add(stored: DailyUsage | None) -> DailyUsage | None:
        usage = stored or DailyUsage.unused(turn)
        return usage.counting(mark) if usage.admits(mark, limit) else None

    usage = services.documents.update(DailyUsage, id, add).value
    return usage.turns.index(mark) + 1 if usage and mark in usage.turns else None
