"""Warning of reserved pushes that will not be there, while a push can still say so."""

import math
from dataclasses import replace
from datetime import datetime

from functions.reminders.kinds import agenda, reserving
from functions.reminders.kinds.agenda import Agenda, Alarm, Role
from functions.reminders.kinds.reserving import DAY_SECONDS
from shared.runtime.pushes import Quota
from shared.runtime.services import Services
from shared.storage.batch import Batch

DAYTIME = range(9, 21)
URGENT_SECONDS = 2 * DAY_SECONDS
"""Unless the pushes run out this soon, a warning waits for the daytime."""


def warn(batch: Batch, services: Services) -> None:
    """Each chat is told once a month, and again only if the pushes will run out sooner."""
    quota, now = reserving.read(batch, services), services.clock.now()
    local, admins = datetime.fromtimestamp(now, services.settings.zone), services.settings.admins
    if local.day == 1 and local.hour < 12:  # LINE's month may not have begun yet.
        return
    holders = [Agenda.id_in(chat) for chat, each in quota.accounts.items() if each.reserved]
    agendas = list(batch.get_all(Agenda, holders).values())
    missed = _first_missed(quota, agendas, 0, services)
    if local.hour not in DAYTIME and min(missed.values(), default=math.inf) > now + URGENT_SECONDS:
        return
    warned = dict(quota.warned)

    def tell(chat: str, role: Role, notice: str, at: float) -> None:
        if at < warned.get(key := f"{chat} {notice}", math.inf):
            warned[key] = at
            agenda.notify(batch, chat, Alarm(role, notice, now, about=at))

    if any(at < warned.get(f"{chat} shortfall", math.inf) for chat, at in missed.items()):
        # The times named allow for the warnings' own pushes, or each round would call for another.
        costs = dict.fromkeys(admins, 1) | {e.chat: e.cost for e in agendas if e.due}
        named = _first_missed(quota, agendas, sum(costs.values()), services)
        for chat, at in named.items():
            tell(chat, "shortfall", "shortfall", at)
        for chat in admins:
            tell(chat, "shortfall", "shortfall_admin", min(named.values()))
    elif not missed:
        relying = [e.chat for e in agendas if e.watching or e.watchers or _has_condition(e)]
        for chat in (*relying, *(admins if relying else ())):
            tell(chat, "notice", "share_low", 0)
    batch.put(Quota, Quota.ID, replace(quota, warned=warned))


def _first_missed(
    quota: Quota, agendas: list[Agenda], allowance: int, services: Services
) -> dict[str, float]:
    """For each chat that will miss any this month, its first firing with no push left."""
    settings = services.settings
    end = reserving.month_start(quota.month + 1, settings)
    firings = sorted(
        (at, each.cost, each.chat)
        for each in agendas
        for at in reserving.moments(each.alarms.values(), quota.month, settings)
        if at < end
    )
    left = quota.free() + sum(each.coming() for each in quota.accounts.values()) - allowance
    missed: dict[str, float] = {}
    for at, cost, chat in firings:
        left -= cost
        if left < 0:
            missed.setdefault(chat, at)
    return missed


def _has_condition(planned: Agenda) -> bool:
    return any(each.role == "conditional" and each.next for each in planned.alarms.values())
