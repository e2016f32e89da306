"""Time, behind one object so that a simulation can supply its own."""

import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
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
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
        return future.result(seconds)
