"""Chats take turns at the parser, so that one chat's slow files cannot hold up another's link."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from functions.content.isolation import MAX_IDLE_BYTES, MAX_MEMORY_BYTES
from shared.capacity import shares
from shared.capacity.shares import WORK_SECONDS, CrowdedError
from shared.context import Context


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


@contextmanager
def parsing(context: Context) -> Iterator[None]:
    """The chat's turn at the parser, counted against the sender and against the instance's memory.

    Any file may take the parser to its ceiling, so that much is reserved from the memory for
    sending attachments. What is left is enough to send one of the largest files.
    """
    context.use_memory_share()
    as_attachment = (MAX_MEMORY_BYTES - MAX_IDLE_BYTES) // shares.SENDING_COPIES
    with (
        parser.turn(context.turn.chat, context.seconds_left()),
        shares.sending(as_attachment, context.deadline),
        context.meter.working(),
    ):
        yield
