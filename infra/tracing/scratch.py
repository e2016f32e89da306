"""A store, a bucket and a queue that let a step run and leave nothing behind."""

import secrets
from collections.abc import Collection, Sequence

from shared.protocol.queue import QueueMessage
from shared.storage.bucket import Bucket
from shared.storage.store import ConflictError, IndexFields, Row, Store


class ScratchStore:
    """Reads through to `real`, except for the `hidden` collections. Writes stay in memory."""

    def __init__(self, real: Store, hidden: Collection[str] = ()) -> None:
        self._real = real
        self._hidden = hidden
        self._written: dict[str, dict[str, tuple[Row, IndexFields]]] = {}
        self._touched: set[tuple[str, str]] = set()

    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        rows = self._visible(collection, list(self._real.get(collection, ids).values()))
        rows += [row for row, _ in self._own(collection) if row.id in ids]
        return {row.id: row for row in rows}

    def put(
        self, collection: str, id: str, body: str, filing: IndexFields, version: str | None
    ) -> str:
        current = self.get(collection, [id]).get(id)
        if (current.version if current else None) != version:
            raise ConflictError
        row = Row(id, body, secrets.token_hex(8), filing.expires_at)
        self._touched.add((collection, id))
        self._written.setdefault(collection, {})[id] = (row, filing)
        return row.version

    def delete(self, collection: str, id: str) -> None:
        self._touched.add((collection, id))
        self._written.get(collection, {}).pop(id, None)

    def tagged(self, collection: str, tag: str) -> list[Row]:
        own = [row for row, filing in self._own(collection) if tag in filing.tags]
        return self._visible(collection, self._real.tagged(collection, tag)) + own

    def ranked(self, collection: str, low: str, high: str, limit: int) -> list[Row]:
        """Merges the rows in memory with the real ones. A real row does not carry its rank, so
        the real store is queried once for each gap between the ranks in memory."""
        own = [(f.rank, row) for row, f in self._own(collection) if low <= f.rank < high]
        enough = limit + len(self._touched)
        rows: list[Row] = []
        for rank, row in sorted(own, key=lambda pair: pair[0], reverse=True):
            rows += self._visible(collection, self._real.ranked(collection, rank, high, enough))
            rows.append(row)
            high = rank
        rows += self._visible(collection, self._real.ranked(collection, low, high, enough))
        return rows[:limit]

    def _own(self, collection: str) -> list[tuple[Row, IndexFields]]:
        return list(self._written.get(collection, {}).values())

    def _visible(self, collection: str, rows: list[Row]) -> list[Row]:
        if collection in self._hidden:
            return []
        return [row for row in rows if (collection, row.id) not in self._touched]


class ScratchBucket:
    """Reads through to `real`, if there is one. What is created stays in memory."""

    def __init__(self, real: Bucket | None) -> None:
        self._real = real
        self._created: dict[str, bytes] = {}

    def create(self, name: str, data: bytes) -> bool:
        return self._created.setdefault(name, data) is data

    def read(self, name: str) -> bytes | None:
        return self._created.get(name) or (self._real.read(name) if self._real else None)

    def delete(self, name: str) -> None:
        self._created.pop(name, None)


class DroppingQueue:
    def publish(self, parcels: Sequence[QueueMessage]) -> None:
        """Dropped, so that a replay starts no other step and sends nothing."""

    def schedule(self, parcel: QueueMessage, at: float, name: str) -> None:
        """Dropped, so that a replay sets no timer."""
