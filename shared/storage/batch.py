"""Writes that are gathered first, and then made together or not at all."""

from collections.abc import Sequence
from typing import Any

from shared.base import codec
from shared.outcomes import StepError
from shared.storage.documents import D, Documents, Versioned
from shared.storage.store import MAX_BODY_BYTES, MAX_COMMIT_BYTES, MAX_COMMIT_WRITES, Row, Write

_Key = tuple[str, str]
"""A collection and an id."""


class Batch:
    """Its reads see its own writes. It commits only if what it writes or holds is as it read it."""

    def __init__(self, documents: Documents) -> None:
        self.documents = documents
        self.staged: dict[_Key, Any] = {}
        """The documents to write. None deletes one."""
        self._read: dict[_Key, Versioned[Any]] = {}
        self._held: dict[_Key, None] = {}

    def get(self, kind: type[D], id: str) -> D | None:
        return self.get_all(kind, [id]).get(id)

    def get_all(self, kind: type[D], ids: Sequence[str]) -> dict[str, D]:
        keys = [(kind.COLLECTION, id) for id in ids]
        unread = [key[1] for key in keys if key not in self._read]
        for id, found in self.documents.load_all(kind, unread).items():
            self._read[kind.COLLECTION, id] = found
        values = {key[1]: self.staged.get(key, self._read[key].value) for key in keys}
        return {id: value for id, value in values.items() if value is not None}

    def hold(self, kind: type[D], id: str) -> D | None:
        """Read a document that must not change before the commit."""
        self._held[kind.COLLECTION, id] = None
        return self.get(kind, id)

    def put(self, kind: type[D], id: str, value: D | None) -> None:
        if self.get(kind, id) != value:
            self.staged[kind.COLLECTION, id] = value

    def drop(self, collection: str, row: Row) -> None:
        """Delete a row that was read from the store directly."""
        self._read[collection, row.id] = Versioned(None, row.version)
        self.staged[collection, row.id] = None

    def commit(self) -> None:
        """Raises `ConflictError` if someone else wrote first. A new batch may then try again."""
        writes = [self._write(key) for key in {**self.staged, **self._held}]
        sizes = [len(write.body.encode()) for write in writes]
        too_many = len(writes) > MAX_COMMIT_WRITES or sum(sizes) > MAX_COMMIT_BYTES
        if too_many or max(sizes, default=0) > MAX_BODY_BYTES:
            raise StepError("change.too_large")
        if self.staged:
            self.documents.store.commit(writes)

    def _write(self, key: _Key) -> Write:
        version = self._read[key].version
        if key not in self.staged:
            return Write(*key, version, "check")
        if (value := self.staged[key]) is None:
            return Write(*key, version, "delete")
        return Write(*key, version, "put", codec.dumps(value).decode(), value.filing())
