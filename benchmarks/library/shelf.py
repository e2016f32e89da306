"""A library in a scratch store, used through the product's own classes."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from benchmarks.speed.counting import CountingStore
from functions.bookmarks.kinds import Document
from functions.bookmarks.kinds.library import Library
from infra.local.sqlite_store import SqliteStore
from shared.records.draft import Draft
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import Row
from shared.turns import Turn


class WeighingStore(CountingStore):
    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        rows = super().get(collection, ids)
        self.counts["bytes"] += sum(len(row.body.encode()) for row in rows.values())
        return rows


class Shelf:
    def __init__(self, path: Path) -> None:
        self.store = WeighingStore(SqliteStore(path))
        self._services = Services(Settings.read({}), store=lambda: self.store)
        self._turns = itertools.count()

    def library(self) -> Library:
        """As a new step would open it."""
        id, now = str(next(self._turns)), self._services.clock.now()
        return Library(Draft(self._services, Turn(id, "U1", "U1", now, now), id))

    def keep(self, documents: Sequence[tuple[str, str]]) -> list[str]:
        """Each is a title and a text. Returns their ids."""
        ids = []
        for start in range(0, len(documents), 20):
            library = self.library()
            for title, text in documents[start : start + 20]:
                ids.append(library.keep(Document(title, source="file"), text).id)
            library.draft.commit()
        return ids
