"""FANLINE_MONTHLY_BUDGET: counting what model calls cost, and refusing them once it is spent.

The month's total is spread over several documents, so that none is written by every turn. Each
instance keeps a copy of the total, and sets money aside for the calls that it has under way, so
that a crowd cannot all pass the check at once. Without a budget nothing is counted.
"""

import contextlib
import random
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import ClassVar
from weakref import WeakKeyDictionary

from shared import manifest
from shared.base import logs
from shared.costs import prices
from shared.costs.estimates import UnansweredError
from shared.costs.prices import Usage
from shared.outcomes import Answer, StepError
from shared.protocol.messages import RunStep
from shared.runtime.services import Services
from shared.storage.store import IndexFields, UnavailableError
from shared.turns import Step, Turn, digest

SHARDS = 16
"""Part of the stored format."""
FRESH_SECONDS = 10
"""How old an instance's copy of the total may be."""
WARN_AT = 0.8
KEPT_SECONDS = 100 * 24 * 3600
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Spending:
    """One shard of one month."""

    COLLECTION: ClassVar[str] = "spending"
    expires_at: float
    by_agent: dict[str, float] = field(default_factory=dict)
    """US dollars."""
    warned_of: float = 0
    """Only in the first shard: the budget for which the admins have had the 80% warning."""

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at)


@dataclass(frozen=True)
class Month:
    name: str = ""
    by_agent: dict[str, float] = field(default_factory=dict)
    warned_of: float = 0
    read_at: float = 0

    @property
    def total(self) -> float:
        return sum(self.by_agent.values())


def this_month(services: Services) -> Month:
    name, now = _month_name(services), services.clock.now()
    shards = services.documents.get_all(Spending, [f"{name}:{n}" for n in range(SHARDS)]).values()
    by_agent = _summed(*(shard.by_agent for shard in shards))
    return Month(name, by_agent, max((shard.warned_of for shard in shards), default=0), now)


def mark_warned(services: Services) -> None:
    def mark(stored: Spending | None) -> Spending:
        shard = stored or Spending(services.clock.now() + KEPT_SECONDS)
        return replace(shard, warned_of=services.settings.monthly_budget or 0)

    services.documents.update(Spending, f"{_month_name(services)}:0", mark)


class Meter:
    """One instance's view of the month. Get it with `meter`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._month = Month()
        self._since_read = 0.0
        """What this instance has spent that `_month` does not include."""
        self._unsaved: dict[str, float] = {}
        self._set_aside: list[float] = []
        self._last_cost: dict[tuple[str, str], float] = {}

    @contextlib.contextmanager
    def call(
        self, services: Services, agent: str, expected: Usage, deadline: float
    ) -> Iterator[list[Usage]]:
        """Around one model call. The caller adds what it used to the list.

        What is `expected` is set aside, unless the agent's last call cost more. A call that is
        never answered is counted at that amount.
        """
        estimate = max(prices.cost([expected]), self._last_cost.get((agent, expected.model), 0))
        while not self._admit(services, estimate):
            if services.clock.now() >= deadline:
                raise TimeoutError
            services.clock.sleep(_POLL_SECONDS)
        used: list[Usage] = []
        unreported = 0.0
        try:
            yield used
        except UnansweredError:
            unreported = estimate
            raise
        finally:
            cost = prices.cost(used) + unreported
            with self._lock:
                self._set_aside.remove(estimate)
                self._since_read += cost
                self._unsaved = _summed(self._unsaved, {agent: cost})
                self._last_cost[agent, expected.model] = prices.cost(used)

    def save(self, services: Services) -> None:
        """If the store is down, the amounts wait for this instance's next save."""
        with self._lock:
            amounts, self._unsaved = self._unsaved, {}
        if not amounts:
            return

        def add(stored: Spending | None) -> Spending:
            shard = stored or Spending(services.clock.now() + KEPT_SECONDS)
            return replace(shard, by_agent=_summed(shard.by_agent, amounts))

        id = f"{_month_name(services)}:{random.randrange(SHARDS)}"
        try:
            services.documents.update(Spending, id, add)
        except UnavailableError as error:
            logs.error("spending not saved", error)
            with self._lock:
                self._unsaved = _summed(self._unsaved, amounts)

    def warning_is_due(self, services: Services) -> bool:
        budget = services.settings.monthly_budget
        if not budget or self._month.warned_of == budget:
            return False
        if self._month.total + self._since_read < WARN_AT * budget:
            return False
        self._read(services)  # Another instance may have told them.
        return self._month.warned_of != budget

    def _admit(self, services: Services, estimate: float) -> bool:
        """Set money aside for a call. False if calls in progress could use up all that is left."""
        budget = services.settings.monthly_budget or 0
        # Other instances spend too, so read again once this one has spent its share of the rest.
        share = max(budget - self._month.total, 0) / _instances()
        old = services.clock.now() - self._month.read_at >= FRESH_SECONDS
        if old or self._month.name != _month_name(services) or self._since_read > share > 0:
            self._read(services)
        with self._lock:
            left = budget - self._month.total - self._since_read
            if left <= 0:
                raise StepError("notice.budget_spent")
            if sum(self._set_aside) >= left:
                return False
            self._set_aside.append(estimate)
            return True

    def _read(self, services: Services) -> None:
        self.save(services)
        before = self._since_read - sum(self._unsaved.values())
        month = this_month(services)
        with self._lock:
            self._month, self._since_read = month, max(self._since_read - before, 0)


_meters: WeakKeyDictionary[Services, Meter] = WeakKeyDictionary()


def meter(services: Services) -> Meter:
    return _meters.setdefault(services, Meter())


def warnings(services: Services) -> list[tuple[RunStep, Answer]]:
    """A warning turn for each admin. Its id is deterministic, so a repeat sends nothing more."""
    settings, now, month = services.settings, services.clock.now(), this_month(services)
    budget = settings.monthly_budget or 0
    logs.warning("budget nearly spent", spent=round(month.total, 2), budget=budget)
    answer = Answer(services.texts("notice.budget_warning", spent=month.total, budget=budget))
    step = Step("1", manifest.receiver("notice"))
    turns = (
        Turn(
            digest("budget", month.name, str(budget), admin),
            admin,
            admin,
            now,
            now,
            origin="operator",
        )
        for admin in settings.admins
    )
    return [(RunStep(turn, (step,), step), answer) for turn in turns]


def _summed(*amounts: dict[str, float]) -> dict[str, float]:
    agents = {agent for each in amounts for agent, dollars in each.items() if dollars}
    return {agent: sum(each.get(agent, 0) for each in amounts) for agent in sorted(agents)}


def _month_name(services: Services) -> str:
    return f"{datetime.fromtimestamp(services.clock.now(), services.settings.zone):%Y-%m}"


def _instances() -> int:
    return sum(f.max_instances for f in manifest.functions().values() if "model" in f.rights)
