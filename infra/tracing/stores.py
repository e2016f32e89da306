"""Opening the store that holds the turns, without creating anything."""

import contextlib
import json
import os
import sqlite3
from pathlib import Path

from infra import loopback
from infra.errors import OperatorError
from infra.local import emulators
from infra.local.backends import EMULATORS, Backend
from infra.local.sqlite_store import SqliteStore
from shared.storage.store import Store
from shared.turns import digest

CALL_SECONDS = 60
"""Longer than a function waits: an operator reads in bulk, and from further away."""


def local(data: Path) -> Store:
    """What `dev` or `serve` keeps in `data`, on either back end."""
    backend = Backend(EMULATORS, data.resolve(), 0)
    host = _own_emulator(data)
    if not host and not backend.store_path.is_file() and backend.queue_path.is_file():
        host = os.environ.get(emulators.FIRESTORE, "")
    if host:
        # Google's client finds the emulator only through the environment.
        os.environ[emulators.FIRESTORE] = host
        return firestore(f"fanline-{digest(str(backend.data))[:8]}", "(default)")
    if not backend.store_path.is_file():
        raise OperatorError(
            f"There are no turns in {data}. Run `fanline dev` first, or give --data or --project."
        )
    try:
        return SqliteStore(backend.store_path)
    except sqlite3.Error as error:
        raise OperatorError(f"Cannot read {backend.store_path}: {error}.") from None


def firestore(project: str, database: str) -> Store:
    from google.auth.exceptions import GoogleAuthError  # Slow to import, as is the client.

    from shared.clients.firestore import FirestoreStore

    try:
        return FirestoreStore(project, database, CALL_SECONDS)
    except GoogleAuthError:
        raise OperatorError(
            "There are no Google credentials. Run `gcloud auth application-default login`."
        ) from None


def _own_emulator(data: Path) -> str:
    with contextlib.suppress(OSError, ValueError, KeyError):
        port = json.loads((data / "emulators.json").read_text())[emulators.FIRESTORE]["port"]
        if loopback.is_listening(port):
            return f"{loopback.HOST}:{port}"
    return ""
