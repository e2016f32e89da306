"""Who may spend a model call, and how many turns a day."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import ClassVar
from weakref import WeakKeyDictionary

from shared.outcomes import StepError
from shared.runtime.services import Services
from shared.storage.documents import ABSENT, Versioned
from shared.storage.store import IndexFields
from shared.turns import Turn

_REMEMBERED_TURNS = 500
_REMEMBERED_USERS = 1000


@dataclass(frozen=True)
class DailyUsage:
    COLLECTION: ClassVar[str] = "usage"
    expires_at: float
    count: int = 0
    turns: tuple[str, ...] = ()
    """The latest turns counted, so that another step or attempt of one is free."""

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at)


_last_seen: WeakKeyDictionary[Services, dict[str, Versioned[DailyUsage]]] = WeakKeyDictionary()
"""Each user's count as this instance last wrote it, cached to save a read."""


def used_today(services: Services, turn: Turn) -> int:
    usage = services.documents.get(DailyUsage, _usage_id(services, turn))
    return usage.count if usage else 0


def charge(services: Services, turn: Turn) -> None:
    """Count the turn against its user's day, or raise if it may not reach a model."""
    settings = services.settings
    if not settings.allows(turn.user, turn.chat):
        raise StepError("notice.not_allowed", id=turn.chat)
    if not turn.reply_token and not turn.unprompted:
        return  # The bot's own timer, which the user did not ask for.
    mark = turn.id[:16]

    def add(usage: DailyUsage | None) -> DailyUsage:
        usage = usage or DailyUsage(turn.received_at + 2 * 24 * 3600)
        if mark in usage.turns:
            return usage
        if usage.count >= settings.daily_limit:
            raise StepError("notice.daily_limit", limit=settings.daily_limit)
        return replace(
            usage, count=usage.count + 1, turns=(*usage.turns, mark)[-_REMEMBERED_TURNS:]
        )

    # The write is checked against the stored version, so a stale guess costs only a second try.
    id, last_seen = _usage_id(services, turn), _last_seen.setdefault(services, {})
    if len(last_seen) > _REMEMBERED_USERS:
        last_seen.clear()
    known = last_seen.pop(id, ABSENT)
    last_seen[id] = services.documents.update(DailyUsage, id, add, known)


def count(services: Services, turn: Turn, owner: str, limit: int) -> int | None:
    """Count the turn against another daily limit. Gives its number, or None past `limit`."""
    mark = turn.id[:16]

    def add(usage: DailyUsage | None) -> DailyUsage:
        usage = usage or DailyUsage(turn.received_at + 2 * 24 * 3600)
        if mark in usage.turns or usage.count >= limit:
            return usage
        return replace(usage, count=usage.count + 1, turns=(*usage.turns, mark))

    usage = services.documents.update(DailyUsage, _usage_id(services, turn, owner), add).value
    return usage.turns.index(mark) + 1 if usage and mark in usage.turns else None


def _usage_id(services: Services, turn: Turn, owner: str = "") -> str:
    """Group members with no user id share one daily limit."""
    day = datetime.fromtimestamp(turn.received_at, services.settings.zone).date()
    return f"{owner or turn.user or turn.chat}:{day}"
