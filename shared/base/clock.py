"""Time, behind one object so that a simulation can supply its own."""

import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

T = TypeVar("T")


class Clock:
    def now(self) -> float:
        return time.time()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def within(self, seconds: float, work: Callable[[], T]) -> T:
        """Run `work`, raising TimeoutError after `seconds`.

        A thread cannot be stopped, so late work is abandoned and ends on its own timeouts.
        """
        return self.start(work).result(seconds)

    def start(self, work: Callable[[], T]) -> Future[T]:
        """Run `work` beside the caller, who waits for it with `sleep`."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        self._beside(partial(contextvars.copy_context().run, run))
        return future

    def _beside(self, work: Callable[[], None]) -> None:
        threading.Thread(target=work, daemon=True).start()
