"""Counting the pushes that a chat's reminders will need, and whether it may have that many."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from functions.reminders.kinds import rules
from functions.reminders.kinds.agenda import Agenda, Alarm
from shared.outcomes import StepError
from shared.runtime.pushes import Account, Quota, month_of
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.batch import Batch

MONTHS = 13
"""How many months are reserved, counting this one. Each new month reserves one more."""
DAY_SECONDS = 24 * 3600


class NoRoomError(StepError):
    def __init__(self, month: int, needed: int, room: int, a_day: float) -> None:
        """`a_day` is how many firings a day would fit."""
        super().__init__("quota.no_room", month=month % 12 + 1, needed=needed, room=room)
        self.a_day = a_day


def month_start(month: int, settings: Settings) -> float:
    return datetime(month // 12, month % 12 + 1, 1, tzinfo=settings.zone).timestamp()


def moments(alarms: Iterable[Alarm], month: int, settings: Settings) -> list[float]:
    """When the reserved pushes are. Reminders that are due together share one."""
    end = month_start(month + MONTHS, settings)
    series = (each for each in alarms if each.role == "reminder" and each.next and each.rule)
    return sorted({at for a in series for at in _firings(a.rule, a.next, end, settings.zone)})


@lru_cache(maxsize=64)
def _firings(rule: rules.Rule, first: float, end: float, zone: ZoneInfo) -> "array[float]":
    return array("d", rules.between(rule, first - 1, end - 1, zone))


def by_month(alarms: Iterable[Alarm], month: int, settings: Settings) -> list[int]:
    found = moments(alarms, month, settings)
    ends = [bisect_right(found, month_start(month + n + 1, settings) - 1) for n in range(MONTHS)]
    return [end - start for start, end in zip([0, *ends], ends, strict=False)]


def read(batch: Batch, services: Services) -> Quota:
    return (batch.get(Quota, Quota.ID) or Quota()).at(services.clock.now(), services.settings)


def reserve(batch: Batch, services: Services, agenda: Agenda) -> None:
    """Bring the chat's account up to date. It never refuses."""
    quota, settings = read(batch, services), services.settings
    if quota.limit is None:
        return
    active = agenda.watching or any(a.next and a.role != "request" for a in agenda.alarms.values())
    counts = by_month(agenda.alarms.values(), quota.month, settings) if active else []
    account = Account(
        tuple(count * agenda.cost for count in counts),
        agenda.used if agenda.month == quota.month else 0,
        quota.accounts.get(agenda.chat, Account()).extra,
    )
    accounts = {c: a for c, a in {**quota.accounts, agenda.chat: account}.items() if a != Account()}
    batch.put(Quota, Quota.ID, replace(quota, accounts=accounts))


def check(batch: Batch, services: Services, agenda: Agenda) -> None:
    """Refuse a change that takes more in any month than there is room for."""
    quota, settings, chat = read(batch, services), services.settings, agenda.chat
    short = [month for month in range(MONTHS) if quota.room(chat, settings, month) < 0]
    if not short:
        return
    now = services.clock.now()
    stored = (services.documents.get(Quota, Quota.ID) or Quota()).at(now, settings)
    old, new = (each.accounts.get(chat, Account()) for each in (stored, quota))
    needed = {m: more for m in range(MONTHS) if (more := new.total(m) - old.total(m)) > 0}
    if month := next((each + 1 for each in short if each in needed), 0):
        room = {m: max(int(quota.room(chat, settings, m)) + needed[m], 0) for m in needed}
        a_day = min(room[m] / _days_left(quota.month + m, now, settings) for m in needed)
        month -= 1
        raise NoRoomError(quota.month + month, needed[month], room[month], a_day / agenda.cost)


def _days_left(month: int, now: float, settings: Settings) -> int:
    seconds = month_start(month + 1, settings) - max(month_start(month, settings), now)
    return int(-(-seconds // DAY_SECONDS))


def with_used(agenda: Agenda, now: float, settings: Settings) -> Agenda:
    """One more reserved push has begun."""
    month = month_of(now, settings)
    return replace(agenda, month=month, used=agenda.used * (agenda.month == month) + agenda.cost)
