"""A SQLite file that several processes share."""

import sqlite3
import threading
from pathlib import Path
from typing import Any

from shared.storage.store import ConflictError, UnavailableError


class Database:
    def __init__(self, path: Path, schema: str) -> None:
        self._lock = threading.Lock()
        self._connection = sqlite3.connect(
            path, timeout=10, isolation_level=None, check_same_thread=False
        )
        # NORMAL survives a killed process, though not a power cut. Deleted text is overwritten.
        self._connection.executescript(
            f"PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON; {schema}"
        )

    def run(self, sql: str, *values: object) -> list[Any]:
        """Every change is one statement. A longer transaction would hold the file's lock while
        its thread queued for the interpreter's, and stall the other processes."""
        try:
            with self._lock:
                return self._connection.execute(sql, values).fetchall()
        except sqlite3.IntegrityError as error:
            raise ConflictError from error
        except sqlite3.Error as error:
            raise UnavailableError("SQLite failed") from error

    def flush(self) -> None:
        """Empty the write-ahead log, which still holds what was deleted."""
        self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._connection.close()
