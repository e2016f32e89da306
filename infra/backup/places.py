"""The store and the bucket that a command's `--data` or `--project` names."""

import argparse
import contextlib
import os
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import replace

from infra.errors import OperatorError
from infra.local.backends import EMBEDDED, EMULATORS, Backend
from infra.local.sqlite_store import SqliteStore
from infra.tracing import stores
from shared.base import codec
from shared.protocol.queue import QueueMessage
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import Store, UnavailableError


class _NoTimers:
    """The tick arms whatever is coming."""

    def schedule(self, parcel: QueueMessage, at: float, name: str) -> None:
        pass


@contextlib.contextmanager
def opened(arguments: argparse.Namespace, *, create: bool) -> Iterator[Services]:
    settings = Settings.read(os.environ)
    if arguments.project is None:
        backend = Backend(EMBEDDED, arguments.data, 0)
        store = _local(backend, create)
        services = Services(
            settings, store=lambda: store, bucket=lambda: backend.bucket, scheduler=_NoTimers
        )
    elif re.fullmatch(r"[a-z][a-z0-9-]*", arguments.project):
        bucket = f"{arguments.project}-fanline-files"
        settings = replace(settings, project=arguments.project, bucket=bucket)
        store = stores.firestore(settings.project, settings.database)
        services = Services(settings, store=lambda: store, scheduler=_NoTimers)
    else:
        raise OperatorError("--project takes a project's id, such as my-bot-123.")
    try:
        yield services
    except UnavailableError as error:
        where = arguments.project or arguments.data
        raise OperatorError(
            f"Cannot use {where}: {error.__cause__ or error}. It is safe to run this again."
        ) from None
    except codec.NewerFormatError:
        raise OperatorError("A later release wrote the bot's data. Upgrade this one.") from None
    finally:
        if isinstance(store, SqliteStore):
            store.database.close()


def _local(backend: Backend, create: bool) -> Store:
    if backend.store_path.is_file() or replace(backend, kind=EMULATORS).queue_path.is_file():
        return stores.local(backend.data)
    if not create:
        raise OperatorError(f"There is no bot's data in {backend.data}. Give --data or --project.")
    try:
        backend.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        return SqliteStore(backend.store_path)
    except (OSError, sqlite3.Error) as error:
        raise OperatorError(f"Cannot use {backend.data} for data: {error}.") from None
