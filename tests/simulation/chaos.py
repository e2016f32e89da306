"""What goes wrong, and how often."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

from shared.storage.store import UnavailableError
from tests.simulation.kernel import Crash, Kernel


@dataclass(frozen=True)
class Weather:
    """The fault rates, each a probability from 0 to 1. By default nothing goes wrong."""

    crash: float = 0
    """Before, and again after, each store, queue and LINE call."""
    outage: float = 0
    """That a store or queue call fails, before or after taking effect."""
    stall: float = 0
    """That a call takes seconds, or a message up to 70 seconds."""
    duplicate: float = 0
    """That a queue message or a webhook event comes twice."""
    line_fault: float = 0
    dead_token: float = 0
    """That LINE refuses a reply token that is young and unused."""
    late_event: float = 0
    """That an event is first seen as a redelivery, up to 40 minutes on."""
    crash_at: int = 0
    """The one point, counted from 1, at which to crash."""

    @classmethod
    def stormy(cls, random: Random) -> "Weather":
        """Rates vary by world: one fault at a high rate can hide what another would expose."""
        return cls(
            crash=random.choice((0, 0.005, 0.02, 0.04)),
            outage=random.choice((0, 0.005, 0.02)),
            stall=random.choice((0, 0.02, 0.1)),
            duplicate=random.choice((0, 0, 0.1, 0.4)),
            line_fault=random.choices((0, 0.1, 0.4, 0.85), (6, 6, 3, 1))[0],
            dead_token=random.choice((0, 0, 0.1)),
            late_event=random.choice((0, 0.1)),
        )


class Chaos:
    def __init__(self, kernel: Kernel, random: Random, weather: Weather) -> None:
        self.kernel = kernel
        self.random = random
        self.weather = weather
        self.counts: Counter[str] = Counter()
        """Of calls by name, and of what was done to them."""
        self.points = 0

    def happens(self, rate: float) -> bool:
        return self.random.random() < rate

    def delay(self, usual: float, stalled: float) -> float:
        return self.random.random() * (stalled if self.happens(self.weather.stall) else usual)

    @contextmanager
    def call(self, name: str, *, can_fail: bool = True) -> Iterator[None]:
        """Wraps a call, to inject faults before and after it takes effect."""
        self.counts[name] += 1
        self._point("before", name, can_fail)
        yield
        self._point("after", name, can_fail)

    def _point(self, side: str, name: str, can_fail: bool) -> None:
        if (seconds := self.delay(0.03, 4)) > 0.03:
            self.kernel.process.stalls.append(seconds)
        self.kernel.sleep(seconds)
        self.points += 1
        if self.points == self.weather.crash_at or self.happens(self.weather.crash):
            self.counts[f"crash {side} {name}"] += 1
            raise Crash
        if can_fail and self.happens(self.weather.outage):
            self.counts[f"failure {side} {name}"] += 1
            raise UnavailableError(name)
