"""Warning of reserved pushes that will not be there, while a push can still say so."""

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
    runs_out, affected = _running_out(quota, agendas, services)
    if local.hour not in DAYTIME and not 0 < runs_out < now + URGENT_SECONDS:
        return
    warned = dict(quota.warned)

    def tell(chat: str, role: Role, notice: str, at: float) -> None:
        if at < warned.get(key := f"{chat} {notice}", at + 1):
            warned[key] = at
            agenda.notify(batch, chat, Alarm(role, notice, now, about=at))

    for chat in admins if runs_out else ():
        tell(chat, "shortfall", "shortfall_admin", runs_out)
    for chat, first_missed in affected.items():
        tell(chat, "shortfall", "shortfall", first_missed)
    if not runs_out:
        relying = [e.chat for e in agendas if e.watching or e.watchers or _has_condition(e)]
        for chat in (*relying, *(admins if relying else ())):
            tell(chat, "notice", "share_low", 0)
    batch.put(Quota, Quota.ID, replace(quota, warned=warned))


def _running_out(
    quota: Quota, agendas: list[Agenda], services: Services
) -> tuple[float, dict[str, float]]:
    """When the first push will be refused, and each chat's first firing from then on."""
    settings = services.settings
    end = reserving.month_start(quota.month + 1, settings)
    firings = sorted(
        (at, each.cost, each.chat)
        for each in agendas
        for at in reserving.moments(each.alarms.values(), quota.month, settings)
        if at < end
    )
    # An account lags its agenda by up to a tick, and LINE may have counted those pushes already.
    left = quota.free() + sum(each.coming() for each in quota.accounts.values())
    if sum(cost for _, cost, _ in firings) <= left:
        return 0, {}
    costs = {each.chat: each.cost for each in agendas} | dict.fromkeys(settings.admins, 1)
    told = {key.split()[0] for key in quota.warned if "shortfall" in key}
    left -= sum(cost for chat, cost in costs.items() if chat not in told)  # For the warnings.
    affected: dict[str, float] = {}
    for at, cost, chat in firings:
        left -= cost
        if left < 0:
            affected.setdefault(chat, at)
    return min(affected.values()), affected


def _has_condition(planned: Agenda) -> bool:
    return any(each.role == "conditional" and each.next for each in planned.alarms.values())
