"""The two local back ends, as a function's process or a tool sees them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from infra.local.folder_bucket import FolderBucket
from infra.local.sqlite_queue import SqliteQueue
from infra.local.sqlite_store import SqliteStore
from shared.runtime.services import Services
from shared.settings import Settings

EMBEDDED = "embedded"
EMULATORS = "emulators"


@dataclass(frozen=True)
class Backend:
    kind: str
    data: Path
    bell_port: int

    @property
    def store_path(self) -> Path:
        return self.data / "store.db"

    @property
    def queue_path(self) -> Path:
        """Cloud Tasks has no emulator, so on the emulators the local queue holds the delays."""
        return self.data / ("queue.db" if self.kind == EMBEDDED else "delays.db")

    @property
    def bucket(self) -> FolderBucket:
        return FolderBucket(self.data / "files")

    def services(self, settings: Settings) -> Services:
        """The production clients find the emulators by their usual environment variables."""
        queue = cache(lambda: SqliteQueue(self.queue_path, self.bell_port))
        instead: dict[str, Callable[[], object]] = {
            "scheduler": queue,
            "bucket": lambda: self.bucket,
        }
        if self.kind == EMBEDDED:
            instead |= {"publisher": queue, "store": lambda: SqliteStore(self.store_path)}
        return Services(settings, None, **instead)
