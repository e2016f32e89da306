"""LINE rations pushes by the month. This is the whole bot's account of who has them."""

import math
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import ClassVar

from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import IndexFields, time_rank
from shared.turns import Delivery

DUE = "due/"
"""How the rank of a document begins if a tick is to look at it. A time follows."""


@dataclass(frozen=True)
class Account:
    """One chat's pushes."""

    reserved: tuple[int, ...] = ()
    """Still to come: this month's, and then each later month's."""
    used: int = 0
    extra: int = 0
    """This month's pushes so far that were reserved, and those that were not."""

    def coming(self, month: int = 0) -> int:
        return sum(self.reserved[month : month + 1])

    def total(self, month: int = 0) -> int:
        return self.coming(month) + (0 if month else self.used + self.extra)


@dataclass(frozen=True)
class Quota:
    COLLECTION: ClassVar[str] = "derived"
    ID: ClassVar[str] = "pushes"
    month: int = 0
    limit: int | None = 200
    """The free plan's, until LINE says otherwise. None if there is no limit."""
    outside: int = 0
    """What LINE has counted that is in no account, such as pushes from its console."""
    shared: int = 0
    """How much of `share` has been used."""
    accounts: dict[str, Account] = field(default_factory=dict)
    spent_by: tuple[str, ...] = ()
    """The latest unreserved pushes, so that a repeat is not counted again."""
    warned: dict[str, float] = field(default_factory=dict)
    review_at: float = 0

    def filing(self) -> IndexFields:
        return IndexFields(rank=DUE + time_rank(self.review_at))

    @property
    def share(self) -> int:
        """Kept for the pushes that a reminder may lead to, such as a snooze."""
        return math.ceil((self.limit or 0) / 20)

    def at(self, now: float, settings: Settings) -> "Quota":
        """The same, in the month that it is now."""
        passed = month_of(now, settings) - self.month
        if passed <= 0:
            return self
        accounts = {c: Account(a.reserved[passed:]) for c, a in self.accounts.items() if a.reserved}
        return Quota(self.month + passed, self.limit, accounts=accounts, review_at=self.review_at)

    def seen(self, counted: tuple[int | None, int] | None) -> "Quota":
        """With LINE's limit and count. The count lags, so it can only raise `outside`."""
        if not counted:
            return self
        known = sum(each.used + each.extra for each in self.accounts.values())
        return replace(self, limit=counted[0], outside=max(counted[1] - known, self.outside))

    def free(self, month: int = 0) -> float:
        """What is neither used nor reserved, `share` included."""
        taken = sum(each.total(month) for each in self.accounts.values())
        return math.inf if self.limit is None else self.limit - taken - self.outside * (not month)

    def room(self, chat: str, settings: Settings, month: int = 0, in_share: bool = False) -> float:
        """How many more pushes a chat may have."""
        if self.limit is None:
            return math.inf
        held = max(self.share - self.shared * (not month), 0)
        in_use = any(each.reserved for each in self.accounts.values())
        room = self.free(month) - (held if in_use and not in_share else 0)
        if not (listed := {*settings.allow, *settings.admins}):
            cap, counted = (self.limit + self.share * in_share) * 2 // 3, {chat}
        elif chat not in listed:
            cap, counted = (self.limit + self.share * in_share) // 4, {*self.accounts} - listed
        else:
            return room
        return min(room, cap - sum(self.accounts.get(c, Account()).total(month) for c in counted))


def month_of(at: float, settings: Settings) -> int:
    local = datetime.fromtimestamp(at, settings.zone)
    return local.year * 12 + local.month - 1


def spend(services: Services, chat: str, payer: str, delivery: Delivery, key: str) -> bool:
    """Count a push that was not reserved. False if it would use up what is."""
    held, settings = services.documents.load(Quota, Quota.ID), services.settings
    if not held.value or held.value.limit is None:
        return True
    counted, cost = services.line.quota(), services.line.push_cost(chat) or 1

    def spent(stored: Quota | None) -> Quota:
        quota = (stored or Quota()).at(services.clock.now(), settings).seen(counted)
        if key in quota.spent_by or quota.room(payer, settings, 0, delivery == "share") < cost:
            return quota
        account = quota.accounts.get(payer, Account())
        return replace(
            quota,
            accounts={**quota.accounts, payer: replace(account, extra=account.extra + cost)},
            shared=quota.shared + cost * (quota.room(payer, settings) < cost),
            spent_by=(*quota.spent_by[-50:], key),
        )

    after = services.documents.update(Quota, Quota.ID, spent, held).value
    return bool(after and key in after.spent_by)
