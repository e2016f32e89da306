"""The limits on what people may spend: checked before a model call, and added to after it.

A call under way has no cost yet. So that a crowd cannot all pass the check at once, it holds the
most that it can cost until it ends (docs/operating.md, "The budget").
"""

import contextlib
import itertools
import math
import random
import secrets
import threading
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from shared.base import codec, logs
from shared.costs import prices
from shared.outcomes import StepError
from shared.runtime.daily_limit import DailyUsage, usage_id
from shared.runtime.services import Services
from shared.storage.documents import ABSENT, Versioned
from shared.storage.store import IndexFields, UnavailableError
from shared.turns import Turn

PERSONS_DAY, EVERYONES_DAY, ADMINS_PART = 0.1, 0.2, 0.2
"""Parts of the month's budget."""
WORK_SECONDS = 600
"""One person's day of fetching, parsing and storing."""
DEAR_STEP = 0.3
"""One person may have a step under way for each such amount that is left of their day."""
CROWDED_PART = 1 / 6
"""It is a crowd when the calls under way hold this much of what is left."""
FAR_DOLLARS, FRESH_SECONDS = 2, 5
"""With this much to spare, or half a day's if that is less, a reading is used for this long."""
MOMENT_SECONDS = 0.2
"""Nearer a limit it is used for this long, so that a crowd shares it. A hold always reads anew."""
KEPT_SECONDS = 100 * 24 * 3600
_WORTH_A_WRITE = 0.0001
_PERIOD_SECONDS, _CALL_SECONDS = 600, 180
"""Holds are summed by the period of their start, so that a dead instance's are forgotten."""
_MILLS = 1000
"""Holds are in whole thousandths of a dollar, so that giving them back leaves exactly 0."""


@dataclass(frozen=True)
class Spending:
    """One of the 16 parts in which release 1.1 kept a month. Now a month is one row of sums."""

    COLLECTION: ClassVar[str] = "spending"
    expires_at: float = 0
    by_agent: dict[str, float] = field(default_factory=dict)
    warned_of: float = 0

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at)


@dataclass(frozen=True)
class Month:
    name: str
    sums: dict[str, float]
    """Dollars by `agent:NAME`, and again by `admins` or others' `day:N`; and `held:PERIOD`."""

    def under(self, kind: str) -> dict[str, float]:
        return {k.partition(":")[2]: v for k, v in self.sums.items() if k.startswith(f"{kind}:")}

    @property
    def total(self) -> float:
        return sum(self.under("agent").values()) + max(self.under("before").values(), default=0)

    def add(self, services: Services, amounts: dict[str, float]) -> None:
        expires_at = services.clock.now() + KEPT_SECONDS
        services.store.add(Spending.COLLECTION, self.name, amounts, expires_at)


def this_month(services: Services) -> Month:
    name = f"{_today(services):%Y-%m}"
    month = Month(name, services.store.sums(Spending.COLLECTION, name))
    if not month.under("before"):
        rows = services.store.scan(Spending.COLLECTION, f"{name}:", 16)
        parts = (codec.loads(Spending, row.body) for row in rows if row.id.startswith(name))
        # Several instances may do this at once. Each uses its own name, and only one is counted.
        before = {f"before:{secrets.token_hex(4)}": sum(sum(p.by_agent.values()) for p in parts)}
        month.add(services, before)
        month.sums.update(before)
    return month


@dataclass
class _Instance:
    month: Month | None = None
    read_at: float = 0
    written_at: float = 0
    is_far: bool = False
    under_way: list["Meter"] = field(default_factory=list)
    unsaved: Any = field(default_factory=Counter)
    """What it has yet to add to the month."""
    lock: threading.RLock = field(default_factory=threading.RLock)


_instances: WeakKeyDictionary[Services, _Instance] = WeakKeyDictionary()


class Meter:
    """One step's spending. Outside the worker, `check` before a call and `charge` after it."""

    def __init__(self, services: Services, turn: Turn, agent: str, asked: bool = True) -> None:
        """What nobody `asked` for, such as learning facts, is not held against the person."""
        self._services, self._turn, self._agent = services, turn, agent
        self._instance = _instances.setdefault(services, _Instance())
        self._budget = services.settings.monthly_budget
        self._is_admin = turn.user in services.settings.admins
        self._is_personal = asked and not self._is_admin
        self._id, self._mark = usage_id(services, turn), turn.id[:16]
        self._held: Versioned[DailyUsage] = ABSENT
        self._read_at = -math.inf
        self._owed: Any = Counter()
        self._spare, self._on_hold = math.inf, 0.0
        """What everyone's limits leave beside the calls under way, and what those hold."""

    @property
    def used(self) -> DailyUsage:
        """The person's day."""
        now = self._services.clock.now()
        if self._is_personal and now - self._read_at > FRESH_SECONDS:
            self._held, self._read_at = self._services.documents.load(DailyUsage, self._id), now
        return self._held.value or DailyUsage.unused(self._turn)

    def left(self) -> dict[str, float]:
        """Dollars under each limit, the longest first, by the catalogue's text for its refusal."""
        services, instance, budget = self._services, self._instance, self._budget
        if budget is None:
            return {}
        now, today, month = services.clock.now(), _today(services), instance.month
        is_fresh = now - instance.read_at <= (FRESH_SECONDS if instance.is_far else MOMENT_SECONDS)
        if not (month and is_fresh and month.name == f"{today:%Y-%m}"):
            month = instance.month = this_month(services)
            instance.read_at = now
        with instance.lock:
            month = Month(month.name, Counter(month.sums) + instance.unsaved)
        open_part = 1 - ADMINS_PART * bool(services.settings.admins)
        left = {
            "notice.budget_spent": budget * open_part - month.total,
            "notice.day_spent": budget * EVERYONES_DAY - month.sums.get(f"day:{today.day}", 0),
        }
        periods = {_period(now), _period(now - _CALL_SECONDS)}
        self._on_hold = sum(month.sums.get(each, 0) for each in periods) / _MILLS
        self._spare = min(left.values()) - self._on_hold
        instance.is_far = self._spare > min(FAR_DOLLARS, budget * EVERYONES_DAY / 2)
        if self._is_admin:  # Their part is theirs even if the others have overshot.
            own_part = budget * ADMINS_PART - month.sums.get("admins", 0)
            return {"notice.budget_spent": max(budget - month.total, own_part)}
        if self._is_personal:
            left["notice.own_day_spent"] = budget * PERSONS_DAY - self.used.dollars
        return left

    def check(self) -> dict[str, float]:
        """Raise a StepError that says when to try again, unless a model may be called."""
        settings, turn = self._services.settings, self._turn
        if not settings.allows(turn.user, turn.chat):
            raise StepError("notice.not_allowed", id=turn.chat)
        left = self.left()
        if refusal := next((key for key, dollars in left.items() if dollars <= 0), None):
            raise StepError(refusal)
        if self._is_personal and not self.used.admits(self._mark, settings.daily_limit):
            raise StepError("notice.daily_limit", limit=settings.daily_limit)
        return left

    def is_crowded(self, others: int) -> bool:
        """Whether a dear call would take room that the cheap calls of many others need.

        `others` are calling on this instance, or about to. In a burst they hold nothing yet.
        """
        self.left()
        wanted = max(self._on_hold, others * DEAR_STEP / 2)
        return not self._is_admin and wanted > CROWDED_PART * (self._spare + self._on_hold)

    def charge(self, dollars: float, save: bool = True) -> None:
        """Add what a model call cost. The turn counts once towards FANLINE_DAILY_LIMIT."""
        self._owe(dollars=dollars, calls=1)
        if save:
            self.save()

    @contextlib.contextmanager
    def calling(self, deadline: float, dollars: float) -> Iterator[None]:
        """`check`, and wait for room for a call that may cost this much. An admin never waits."""
        clock, instance = self._services.clock, self._instance
        give_up_at = (clock.now() + deadline) / 2  # A later call might be paid for and not finish.
        for tries in itertools.count(1):
            own = self.check().get("notice.own_day_spent", math.inf)
            if self._is_admin or self._budget is None:
                yield
                return
            steps = {each for each in [*instance.under_way] if each._id == self._id} - {self}
            if self._spare > 0 and len(steps) * DEAR_STEP < own:
                with self._under_way(math.ceil(dollars * _MILLS)) as has_room:
                    if has_room:
                        yield
                        return
            if clock.now() > give_up_at:
                raise StepError("model.busy", retry=True)
            clock.sleep(random.uniform(0.05, 0.25) * min(1 + tries / 10, 20))

    def free_a_hold(self) -> None:
        """For a step that runs again: its last run may have died during a call."""
        if self._budget is not None and not self._is_admin:
            sums, now = this_month(self._services).sums, self._services.clock.now()
            period = max(_period(now - _CALL_SECONDS), _period(now), key=lambda p: sums.get(p, 0))
            if (mills := min(sums.get(period, 0), DEAR_STEP / 2 * _MILLS)) > 0:
                with self._instance.lock:
                    self._instance.unsaved[period] -= mills
                self._write()

    def work(self, seconds: float) -> None:
        """Count work that calls no model and is about to be done, or refuse it."""
        if self._is_personal and self.used.seconds + self._owed["seconds"] >= WORK_SECONDS:
            raise StepError("notice.work_limit")
        self._owe(seconds=seconds)

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        """Around a fetch or a parse, which counts for its own time and half a second."""
        self.work(0.5)
        started = time.monotonic()
        try:
            yield
        finally:
            self._owe(seconds=time.monotonic() - started)

    def save(self) -> None:
        """It never raises, since a step that ran again would pay again."""
        instance = self._instance
        with instance.lock:
            owed, self._owed = self._owed, Counter()
            dollars = owed["dollars"] + owed["seconds"] * prices.SECOND_PRICE
            if self._budget is not None:
                whose = "admins" if self._is_admin else f"day:{_today(self._services).day}"
                instance.unsaved.update({f"agent:{self._agent}": dollars, whose: dollars})
            is_tiny = all(abs(each) < _WORTH_A_WRITE for each in instance.unsaved.values())
        # A call under way will write this too. Till then, an ended call keeps its hold.
        is_busy = self._services.clock.now() - instance.written_at < MOMENT_SECONDS
        if not (is_tiny or (instance.under_way and (instance.is_far or is_busy))):
            self._write()

        def add(stored: DailyUsage | None) -> DailyUsage:
            was = stored or DailyUsage.unused(self._turn)
            seconds = was.seconds + owed["seconds"]
            sums = replace(was, dollars=was.dollars + dollars, seconds=seconds)
            return sums.counting(self._mark) if owed["calls"] else sums

        if owed and self._is_personal:
            with _logged():
                self._held = self._services.documents.update(DailyUsage, self._id, add, self._held)

    @contextlib.contextmanager
    def _under_way(self, mills: int) -> Iterator[bool]:
        """Hold this much for a call, and say whether there is room for it.

        Far from the limits, an instance's only call is not written. A second one writes both.
        """
        instance, period = self._instance, _period(self._services.clock.now())
        with instance.lock:
            is_alone = instance.is_far and not instance.under_way
            instance.under_way.append(self)
            instance.unsaved[period] += mills
        try:
            if not is_alone:
                self._write()
                self.check()
            yield is_alone or self._spare + mills / _MILLS > 0
        finally:
            with instance.lock:
                instance.under_way.remove(self)
                instance.unsaved[period] -= mills
            self.save()

    def _owe(self, **amounts: float) -> None:
        with self._instance.lock:  # An agent may work on several threads.
            self._owed.update(amounts)

    def _write(self) -> None:
        """What cannot be written goes with the instance's next write."""
        services, instance = self._services, self._instance
        with instance.lock:
            amounts = {name: amount for name, amount in instance.unsaved.items() if amount}
            instance.unsaved = Counter()
        if amounts:
            with _logged():
                Month(f"{_today(services):%Y-%m}", {}).add(services, amounts)
                instance.month, instance.written_at, amounts = None, services.clock.now(), {}
            with instance.lock:
                instance.unsaved.update(amounts)


@contextlib.contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except UnavailableError as error:
        logs.error("spending not saved", error)


def _period(at: float) -> str:
    return f"held:{int(at // _PERIOD_SECONDS)}"


def _today(services: Services) -> datetime:
    return datetime.fromtimestamp(services.clock.now(), services.settings.zone)
