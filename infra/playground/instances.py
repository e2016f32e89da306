"""A function's process, started before its message to time the start or show why it failed."""

import threading
from pathlib import Path

from infra.local.fleet import FunctionProcess
from infra.loopback import Request

SHOWN_LINES = 12


class Instance:
    def __init__(self, name: str, process: FunctionProcess, log: Path) -> None:
        self.name = name
        self.process = process
        self.problem = ""
        """What its last start printed, if that failed."""
        self._log = log
        self._ready_pid: int | None = None
        self._retired = False
        self._lock = threading.Lock()

    @property
    def is_ready(self) -> bool:
        return self._ready_pid is not None and self._ready_pid == self.process.pid

    def start(self) -> bool:
        """Whether it is ready now."""
        with self._lock:
            if not self.is_ready:
                logged = self._log.stat().st_size
                if self._warm():
                    self._ready_pid, self.problem = self.process.pid, ""
                elif not self._retired:
                    self.process.kill()
                    self.problem = self._explained(logged)
            return self.is_ready

    def stop(self) -> None:
        """Waits for any start in progress, which would otherwise be reported as failed."""
        with self._lock:
            self.process.kill()

    def retire(self) -> None:
        """The fleet is about to close, so a start that fails now needs no explaining."""
        self._retired = True

    def _warm(self) -> bool:
        try:
            return self.process.call(Request("GET", "/warm")).status < 300
        except OSError:
            return False

    def _explained(self, log_offset: int) -> str:
        with self._log.open("rb") as log:
            log.seek(log_offset)
            printed = _last_lines(log.read())
        return printed or f"It printed nothing; see {self._log}."


def _last_lines(output: bytes) -> str:
    lines = output.decode(errors="replace").splitlines()
    # Running functions write JSON to the same file, and importlib's own frames are noise.
    told = [line for line in lines if not line.startswith("{") and "<frozen " not in line]
    return "\n".join(told[-SHOWN_LINES:])
