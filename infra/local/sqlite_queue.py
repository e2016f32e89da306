"""The queue, on SQLite: a message stays in the file until it is acknowledged."""

import contextlib
import secrets
import socket
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from infra.local.database import Database
from infra.loopback import HOST
from shared.protocol.queue import QueueMessage

_SCHEMA = """
CREATE TABLE IF NOT EXISTS messages (
    id TEXT PRIMARY KEY, name TEXT UNIQUE, due_at REAL, failures INTEGER, function TEXT, data BLOB);
CREATE INDEX IF NOT EXISTS by_due ON messages (due_at);
"""
_ROWS_PER_INSERT = 1000


@dataclass(frozen=True)
class Delivery:
    id: str
    parcel: QueueMessage
    failures: int = 0


class SqliteQueue:
    def __init__(self, path: Path, bell_port: int) -> None:
        """A datagram to `bell_port` tells the dispatcher to look, so that it need not poll fast."""
        self.database = Database(path, _SCHEMA)
        self._bell = (HOST, bell_port)

    def publish(self, parcels: Sequence[QueueMessage]) -> None:
        self._insert([(None, time.time(), each) for each in parcels])
        self.ring()

    def schedule(self, parcel: QueueMessage, at: float, name: str) -> None:
        self._insert([(name, at, parcel)])

    def ring(self) -> None:
        """Wake the dispatcher."""
        with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as bell:
            bell.sendto(b"!", self._bell)

    def due(self) -> list[str]:
        query = "SELECT id FROM messages WHERE due_at <= ? ORDER BY due_at, rowid"
        return [id for (id,) in self.database.run(query, time.time())]

    def take(self, id: str) -> Delivery | None:
        query = "SELECT function, data, failures FROM messages WHERE id = ? AND due_at <= ?"
        for function, data, failures in self.database.run(query, id, time.time()):
            return Delivery(id, QueueMessage(function, data), failures)
        return None

    def acknowledge(self, id: str) -> None:
        self.database.run("DELETE FROM messages WHERE id = ?", id)

    def retry(self, id: str, seconds: float) -> None:
        query = "UPDATE messages SET due_at = ?, failures = failures + 1 WHERE id = ?"
        self.database.run(query, time.time() + seconds, id)

    def _insert(self, rows: list[tuple[str | None, float, QueueMessage]]) -> None:
        for start in range(0, len(rows), _ROWS_PER_INSERT):
            batch = rows[start : start + _ROWS_PER_INSERT]
            blanks = ", ".join(["(?, ?, ?, 0, ?, ?)"] * len(batch))
            values = [(secrets.token_hex(8), name, at, p.function, p.data) for name, at, p in batch]
            self.database.run(f"INSERT OR IGNORE INTO messages VALUES {blanks}", *chain(*values))
