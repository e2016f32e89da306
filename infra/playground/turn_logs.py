"""The warnings and errors that the functions have logged, by turn."""

import contextlib
import json
import threading
from pathlib import Path
from typing import Any

_LEFT_OUT = ("turn", "timestamp", "logging.googleapis.com/trace")


class TurnLogs:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = path.stat().st_size
        self._lines: dict[str, list[dict[str, Any]]] = {}
        self._lock = threading.Lock()

    def of(self, turn_id: str) -> list[dict[str, Any]]:
        with self._lock, self._path.open("rb") as log:
            log.seek(self._offset)
            for line in log:
                if not line.endswith(b"\n"):
                    break  # Still being written.
                self._offset += len(line)
                self._keep(line)
            return list(self._lines.get(turn_id, ()))

    def _keep(self, line: bytes) -> None:
        with contextlib.suppress(ValueError, KeyError, TypeError):  # Someone's print().
            fields = json.loads(line)
            if fields["severity"] != "INFO":
                shown = {name: value for name, value in fields.items() if name not in _LEFT_OUT}
                self._lines.setdefault(fields["turn"], []).append(shown)
