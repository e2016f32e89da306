"""How much memory files may take, so that many at once cannot run an instance out of memory.

Each step has a Share. A download is admitted against it before its body is read, and a model
request before its attachments are encoded. A step with neither never waits here.
"""

import contextlib
import ctypes
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache

from shared import manifest
from shared.base.clock import Clock
from shared.capacity.pool import Pool
from shared.outcomes import StepError

MB = 2**20
DOWNLOADS_PART = 0.15
"""The fraction of a function's memory for downloads.

With SENDING_PART it makes 45%. Another 25% is left for code, and for decoding or parsing.
"""
SENDING_PART = 0.3
SENDING_COPIES = 5
"""Encoding an attachment for the model takes up to five times its size, besides the file itself."""
MAX_STEP_BYTES = 60 * MB
"""What one step may hold at once: three of the largest files."""
SMALL_BYTES = MB // 2
"""Each step may hold this much without waiting, which covers most pages, photos and voice notes."""
POLL_SECONDS = 0.05
WORK_SECONDS = 10
"""A step stops waiting when it has only this long left."""


@dataclass(frozen=True)
class Capacity:
    """An instance's two pools. A step always takes from `downloads` first, to avoid deadlock."""

    downloads: Pool
    sending: Pool

    @classmethod
    def of(cls, memory_mb: int) -> "Capacity":
        downloads = int(memory_mb * MB * DOWNLOADS_PART)
        sending = int(memory_mb * MB * SENDING_PART)
        return cls(Pool(downloads, min(MAX_STEP_BYTES, downloads)), Pool(sending))


class Share:
    """One step's part of its instance's capacity."""

    def __init__(self, capacity: Capacity, clock: Clock, deadline: float) -> None:
        self._capacity = capacity
        self._clock = clock
        self._deadline = deadline
        self._held = 0
        self.closed = False
        self._changing = threading.Lock()  # An agent may download on several threads.

    def use(self) -> None:
        """Make it the calling thread's `current` share."""
        _current.set(self)

    def try_take(self, size: int) -> bool:
        pool = self._capacity.downloads
        with self._changing:
            if (wanted := self._held + size) > pool.most:
                raise StepError("fetch.too_large", megabytes=pool.most // MB)
            if granted := wanted <= SMALL_BYTES or pool.grow(self, wanted):
                self._held = wanted
            return granted

    def take(self, size: int) -> None:
        self._wait_until(lambda: self.try_take(size), self._deadline)

    def give_back(self, size: int) -> None:
        with self._changing:
            self._held = max(self._held - size, 0)
            self._capacity.downloads.shrink(self, self._held)

    def close(self) -> None:
        self.closed = True
        self.give_back(self._held)

    @contextlib.contextmanager
    def sending(self, attached: int, deadline: float) -> Iterator[None]:
        pool, request = self._capacity.sending, object()
        if attached > SMALL_BYTES:
            size = min(attached * SENDING_COPIES, pool.size)
            self._wait_until(lambda: pool.grow(request, size), deadline)
        try:
            yield
        finally:
            pool.shrink(request)

    def _wait_until(self, admitted: Callable[[], bool], deadline: float) -> None:
        """By polling, because the clock may be a simulated one on a single thread."""
        while not admitted():
            if self._clock.now() + WORK_SECONDS > deadline:
                raise CrowdedError
            self._clock.sleep(POLL_SECONDS)


class CrowdedError(StepError):
    def __init__(self) -> None:
        super().__init__("media.crowded", retry=True)


_capacities: weakref.WeakKeyDictionary[object, dict[str, Capacity]] = weakref.WeakKeyDictionary()
"""By instance, then by function, since a simulation runs every function in one instance."""
_opening = threading.Lock()
_current: ContextVar[Share | None] = ContextVar("share", default=None)


def new_share(instance: object, agent: str, clock: Clock, deadline: float) -> Share:
    with _opening:
        _return_freed_memory()
        by_agent = _capacities.setdefault(instance, {})
        capacity = by_agent.setdefault(agent, Capacity.of(manifest.functions()[agent].memory_mb))
    return Share(capacity, clock, deadline)


@cache
def _return_freed_memory() -> None:
    """Left to itself, glibc keeps a freed file's memory for its thread, which doubles the peak.

    A block above the threshold is mapped on its own, and goes back to the system when freed.
    """
    m_mmap_threshold = -3
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(m_mmap_threshold, SMALL_BYTES)


def current() -> Share | None:
    """The running step's share, for code that is not given a Context.

    Outside a step, as in `fanline extract`, there is none and nothing is counted.
    """
    share = _current.get()
    return share if share and not share.closed else None


def sending(attached: int, deadline: float) -> contextlib.AbstractContextManager[None]:
    """Reserve the memory to encode this many bytes for the model, during one request."""
    share = current()
    return share.sending(attached, deadline) if share else contextlib.nullcontext()
