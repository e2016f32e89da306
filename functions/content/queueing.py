"""Chats take turns at the parser, so that one chat's slow files cannot hold up another's link."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from shared.capacity.shares import WORK_SECONDS, CrowdedError


class Queue:
    """Next is the chat that has had the least time since the queue was last empty."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: dict[object, str] = {}
        """Each file's chat, in the order of arrival."""
        self._seconds_had: defaultdict[str, float] = defaultdict(float)
        self._is_taken = False

    @contextmanager
    def turn(self, chat: str, seconds_left: float) -> Iterator[None]:
        ticket = object()
        with self._changed:
            self._waiting[ticket] = chat
            came = self._changed.wait_for(
                lambda: not self._is_taken and self._next() is ticket, seconds_left - WORK_SECONDS
            )
            del self._waiting[ticket]
            if not came:
                raise CrowdedError
            self._is_taken = True
        started = time.monotonic()
        try:
            yield
        finally:
            with self._changed:
                self._seconds_had[chat] += time.monotonic() - started
                if not self._waiting:
                    self._seconds_had.clear()
                self._is_taken = False
                self._changed.notify_all()

    def _next(self) -> object:
        return min(self._waiting, key=lambda ticket: self._seconds_had[self._waiting[ticket]])


parser = Queue()
