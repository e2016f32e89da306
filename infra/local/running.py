"""How another process, such as `fanline doctor`, reaches the bot that runs in a data folder."""

import fcntl
import json
import os
from collections.abc import Mapping
from pathlib import Path

from infra.errors import OperatorError
from infra.local import emulators
from infra.local.backends import EMBEDDED, Backend
from shared.runtime.services import Services
from shared.settings import Settings

LOCK = "lock"
_RECORD = "running.json"


def announce(backend: Backend, environment: Mapping[str, str]) -> None:
    names = (emulators.FIRESTORE, emulators.PUBSUB, "FANLINE_PROJECT", "FANLINE_DATABASE")
    found = {name: environment.get(name, "") for name in names if backend.kind != EMBEDDED}
    record = {"kind": backend.kind, "bell_port": backend.bell_port, "environment": found}
    (backend.data / _RECORD).write_text(json.dumps(record))


def withdraw(data: Path) -> None:
    (data / _RECORD).unlink(missing_ok=True)


def services_in(data: Path) -> Services:
    try:
        with (data / LOCK).open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:  # The runner holds the lock for as long as it lives.
        try:
            record = json.loads((data / _RECORD).read_text())
        except (OSError, ValueError):
            raise OperatorError(f"The bot in {data} is still starting. Try again.") from None
        # Google's clients find the emulators only through the environment.
        os.environ.update(record["environment"])
        backend = Backend(record["kind"], data.resolve(), record["bell_port"])
        return backend.services(Settings.read(record["environment"]))
    except OSError:
        pass
    raise OperatorError(f"No bot is running in {data}. Start `fanline serve` or `fanline dev`.")
