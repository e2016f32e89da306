"""A child process with a ceiling on its memory and CPU time, for parsing what strangers wrote.

A thread would not do: it cannot be stopped, and a file that exhausted the memory or crashed a C
library would take down every other step on the instance. Calls run one at a time, which costs
nothing on one CPU and means that the ceiling holds for the whole function.
"""

import atexit
import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from shared.outcomes import StepError

MAX_MEMORY_BYTES = 340 * 2**20
MAX_IDLE_BYTES = 135 * 2**20
"""A child that holds more than this after a file is replaced."""
MAX_CPU_SECONDS = 15.0
_OVER_THE_CEILING = ("SIGPROF", "SIGABRT", "SIGSEGV", "SIGTRAP", "SIGILL")
"""The timer's signal, and those with which native code gives up when it is refused memory."""


class ParserError(Exception):
    """The child failed for a reason other than its ceiling or the file's own faults."""


class Isolated:
    """Calls the function that `module`, run as a program, passes to `serve`."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._lock = threading.RLock()
        self._child: subprocess.Popen[bytes] | None = None
        atexit.register(self.stop)

    def __call__(self, argument: object) -> Any:
        with self._lock:
            child = self._running()
            assert child.stdin and child.stdout
            try:
                pickle.dump((argument, MAX_CPU_SECONDS), child.stdin)
                child.stdin.flush()
                result = pickle.load(child.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                result = _error_for_exit(child.wait())
            was_refused = isinstance(result, StepError) and result.key == "content.too_complex"
            if was_refused or _resident_bytes(child.pid) > MAX_IDLE_BYTES:
                self.stop()  # Its memory may be too full for the next file.
        if isinstance(result, Exception):
            raise result
        return result

    def warm(self) -> None:
        """Let the child do its imports while the caller waits for a download."""
        if self._lock.acquire(blocking=False):
            try:
                self._running()
            finally:
                self._lock.release()

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            child.wait()
            with contextlib.suppress(OSError), child:
                pass  # Closes its pipes.

    def _running(self) -> subprocess.Popen[bytes]:
        if self._child is None or self._child.poll() is not None:
            self.stop()
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", self._module],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # Libraries' warnings quote the user's file.
                env={
                    **os.environ,
                    "PYTHONPATH": os.pathsep.join(sys.path),
                    # Each further arena would count 64 MB against the ceiling.
                    "MALLOC_ARENA_MAX": "1",
                },
            )
        return self._child


def serve(work: Callable[[Any], object]) -> None:
    """The child's main loop. It returns when the pipe closes, so the child ends with its parent."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not mix with the answers.
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        pickle.dump(_attempt(work, *pickle.load(sys.stdin.buffer)), answers)
        answers.flush()


def _attempt(work: Callable[[Any], object], argument: object, cpu_seconds: float) -> object:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)  # Unhandled, its signal ends the process.
    try:
        return work(argument)
    except StepError as error:
        return error
    except (MemoryError, RecursionError):
        return StepError("content.too_complex")
    except Exception as error:
        where = "".join(traceback.format_tb(error.__traceback__))
        return ParserError(f"{type(error).__name__} while parsing:\n{where}")


def _resident_bytes(pid: int) -> int:
    """0 if it has ended, or this is not Linux."""
    with contextlib.suppress(OSError):
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return 0


def _error_for_exit(status: int) -> Exception:
    if any(-status == getattr(signal, name, None) for name in _OVER_THE_CEILING):
        return StepError("content.too_complex")
    return ParserError(f"The parser ended with status {status}.")
