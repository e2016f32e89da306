"""A store, a bucket and a queue that let a step run and leave nothing behind."""

import secrets
from collections.abc import Collection, Iterable, Sequence

from shared.protocol.queue import QueueMessage
from shared.storage.bucket import Bucket
from shared.storage.store import ConflictError, IndexFields, Row, Store, Write


class ScratchStore:
    """Reads through to `real`, except for the `hidden` collections. Writes stay in memory."""

    def __init__(self, real: Store, hidden: Collection[str] = ()) -> None:
        self._real = real
        self._hidden = hidden
        self._written: dict[tuple[str, str], Row | None] = {}
        """None for a row that was deleted."""

    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        rows = self._merged(collection, self._real.get(collection, ids).values())
        return {row.id: row for row in rows if row.id in ids}

    def put(
        self, collection: str, id: str, body: str, filing: IndexFields, version: str | None
    ) -> str:
        self.commit([Write(collection, id, version, "put", body, filing)])
        return self.get(collection, [id])[id].version

    def delete(self, collection: str, id: str) -> None:
        self._written[collection, id] = None

    def commit(self, writes: Sequence[Write]) -> None:
        for write in writes:
            current = self.get(write.collection, [write.id]).get(write.id)
            if (current.version if current else None) != write.version:
                raise ConflictError
        for write in writes:
            if write.action != "check":
                row = Row(write.id, write.body, secrets.token_hex(8), write.filing)
                self._written[write.collection, write.id] = row if write.action == "put" else None

    def add(self, collection: str, id: str, amounts: dict[str, float], expires_at: float) -> None:
        """Dropped. The bot's budget neither pays for a replay nor stops it."""

    def sums(self, collection: str, id: str) -> dict[str, float]:
        return {}

    def tagged(self, collection: str, tag: str) -> list[Row]:
        rows = self._merged(collection, self._real.tagged(collection, tag))
        return [row for row in rows if tag in row.filing.tags]

    def tagged_ids(self, collection: str, *tags: str) -> list[str]:
        return list({row.id: None for tag in tags for row in self.tagged(collection, tag)})

    def ranked(
        self, collection: str, low: str, high: str, limit: int, rising: bool = False
    ) -> list[Row]:
        real = self._real.ranked(collection, low, high, limit + len(self._written), rising)
        rows = [row for row in self._merged(collection, real) if low <= row.filing.rank < high]
        return sorted(rows, key=lambda row: row.filing.rank, reverse=not rising)[:limit]

    def scan(self, collection: str, after: str, limit: int) -> list[Row]:
        real = self._real.scan(collection, after, limit + len(self._written))
        rows = [row for row in self._merged(collection, real) if row.id > after]
        return sorted(rows, key=lambda row: row.id)[:limit]

    def _merged(self, collection: str, real: Iterable[Row]) -> list[Row]:
        """The real rows that still stand, and all of the collection's rows in memory."""
        shown = () if collection in self._hidden else real
        own = [row for (name, _), row in self._written.items() if row and name == collection]
        return [row for row in shown if (collection, row.id) not in self._written] + own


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
