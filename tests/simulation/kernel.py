"""Simulated time, and processes that take turns in it. A seed fixes every interleaving."""

import heapq
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from greenlet import greenlet

from shared.base.clock import Clock
from shared.turns import Turn

T = TypeVar("T")

START = 1_800_000_000.0


class Crash(BaseException):
    """The process is gone. No `except Exception` in the product can see it."""


@dataclass(eq=False)
class Process:
    """One invocation of a function."""

    function: str
    turn: Turn | None = None
    deadline: float = math.inf
    stalls: list[float] = field(default_factory=list)
    """How long each of its slow calls took."""
    on_write: Callable[[], None] | None = None
    """Called once, when it next writes a turn's record."""


class Kernel(Clock):
    """Also the product's clock: whoever sleeps lets the others run."""

    def __init__(self, start: float = START) -> None:
        self.process = Process("")
        """The one that is running."""
        self._time = start
        self._stop_at = math.inf
        self._agenda: list[tuple[float, int, Callable[[], object]]] = []
        self._order = itertools.count()
        self._main: Any = greenlet.getcurrent()

    def now(self) -> float:
        return self._time

    def sleep(self, seconds: float) -> None:
        process, wake_at = self.process, self._time + seconds
        until = min(wake_at, process.deadline)
        in_a_process = greenlet.getcurrent() is not self._main
        if in_a_process and min(self.next_at, self._stop_at) <= until:
            self.at(until, greenlet.getcurrent().switch)
            self._main.switch()
            self.process = process
        else:
            self._time = max(self._time, until)
        if until < wake_at:
            raise TimeoutError

    def within(self, seconds: float, work: Callable[[], T]) -> T:
        process, outer = self.process, self.process.deadline
        process.deadline = min(outer, self._time + seconds)
        try:
            return work()
        finally:
            process.deadline = outer

    def _beside(self, work: Callable[[], None]) -> None:
        self.spawn(self._time, replace(self.process), work)

    def at(self, time: float, action: Callable[[], object]) -> None:
        """`action` must not sleep."""
        heapq.heappush(self._agenda, (time, next(self._order), action))

    def spawn(self, time: float, process: Process, work: Callable[[], None]) -> None:
        def start() -> None:
            self.process = process
            greenlet(work).switch()

        self.at(time, start)

    @property
    def next_at(self) -> float:
        return self._agenda[0][0] if self._agenda else math.inf

    def run(self, until: float = math.inf) -> None:
        """Until that time, or until nothing is left to happen."""
        self._stop_at = until
        while self._agenda and self.next_at <= until:
            time, _, action = heapq.heappop(self._agenda)
            self._time = max(self._time, time)
            action()
        if until != math.inf:
            self._time = max(self._time, until)
        self.process = Process("")
