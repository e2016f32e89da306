"""Typed documents over a store: versioned, expiring, and changed under a precondition."""

import contextlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from shared.base import codec
from shared.base.clock import Clock
from shared.storage.store import ConflictError, IndexFields, Row, Store, UnavailableError

MAX_CONFLICTS = 60
PAGE_SIZE = 20


class Document(Protocol):
    COLLECTION: ClassVar[str]

    def filing(self) -> IndexFields: ...


D = TypeVar("D", bound=Document)


@dataclass(frozen=True)
class Versioned(Generic[D]):
    """A document as last seen. An expired one has no value but keeps its version."""

    value: D | None = None
    version: str | None = None


ABSENT: Versioned[Any] = Versioned()
"""Pass as `known` to skip the read before creating a document that probably does not exist."""


class Documents:
    def __init__(self, store: Store, clock: Clock, delete_unreadable: bool = False) -> None:
        """An erasure sets `delete_unreadable`, so that one bad record cannot stop it."""
        self._delete_unreadable = delete_unreadable
        self.store = store
        self._clock = clock

    def load(self, kind: type[D], id: str) -> Versioned[D]:
        return self.load_all(kind, [id])[id]

    def load_all(self, kind: type[D], ids: Sequence[str]) -> dict[str, Versioned[D]]:
        rows = self.store.get(kind.COLLECTION, ids) if ids else {}
        return {id: self._open(kind, rows[id]) if id in rows else ABSENT for id in ids}

    def get(self, kind: type[D], id: str) -> D | None:
        return self.load(kind, id).value

    def get_all(self, kind: type[D], ids: Sequence[str]) -> dict[str, D]:
        rows = self.store.get(kind.COLLECTION, ids) if ids else {}
        return self.opened(kind, [rows[id] for id in ids if id in rows])

    def tagged(self, kind: type[D], tag: str) -> dict[str, D]:
        return self.opened(kind, self.store.tagged(kind.COLLECTION, tag))

    def each_tagged(self, kind: type[D], *tags: str) -> Iterator[tuple[str, D]]:
        """Like `tagged`, but with only a few documents in memory at a time."""
        found = self.each(kind, self.store.tagged_ids(kind.COLLECTION, *tags))
        yield from ((id, value) for id, value in found if value is not None)

    def each(self, kind: type[D], ids: Sequence[str]) -> Iterator[tuple[str, D | None]]:
        """Like `get` for each id, but read a page at a time."""
        for start in range(0, len(ids), PAGE_SIZE):
            page = self.get_all(kind, some := ids[start : start + PAGE_SIZE])
            yield from ((id, page.get(id)) for id in some)

    def ranked(self, kind: type[D], low: str, high: str, limit: int) -> dict[str, D]:
        return self.opened(kind, self.store.ranked(kind.COLLECTION, low, high, limit))

    def ranked_ids(self, kind: type[D], low: str, high: str, limit: int) -> list[str]:
        """Like `ranked`, but it also finds documents that are expired or unreadable."""
        return [row.id for row in self.store.ranked(kind.COLLECTION, low, high, limit)]

    def delete(self, kind: type[D], id: str) -> None:
        self.store.delete(kind.COLLECTION, id)

    def update(
        self,
        kind: type[D],
        id: str,
        change: Callable[[D | None], D | None],
        known: Versioned[D] | None = None,
    ) -> Versioned[D]:
        """Store `change(current)`, unless it is None or the same, and return what is stored.

        `change` runs again on a fresh read whenever someone else wrote first, so it must be
        safe to repeat (docs/architecture.md, rule 1). Transactions would do the same, but stall
        when contended.
        """
        held = known or self.load(kind, id)
        for conflicts in range(MAX_CONFLICTS):
            value = change(held.value)
            if value is None or value == held.value:
                return held
            body = codec.dumps(value).decode()
            try:
                return Versioned(
                    value, self.store.put(kind.COLLECTION, id, body, value.filing(), held.version)
                )
            except ConflictError:
                self._clock.sleep(random.uniform(0, 0.005 * conflicts))
                held = self.load(kind, id)
        raise UnavailableError(f"{kind.COLLECTION} is too contended")

    def _open(self, kind: type[D], row: Row) -> Versioned[D]:
        # TTL deletion lags by up to a day, so expiry is checked on every read (rule 13).
        if (expiry := row.filing.expires_at) is not None and expiry <= self._clock.now():
            return Versioned(None, row.version)
        try:
            return Versioned(codec.loads(kind, row.body), row.version)
        except codec.MalformedError:
            if salvage := getattr(kind, "salvaged", None):
                with contextlib.suppress(ValueError, TypeError):
                    return Versioned(salvage(row.body), row.version)
            if not self._delete_unreadable:
                raise
        self.store.delete(kind.COLLECTION, row.id)
        return ABSENT

    def opened(self, kind: type[D], rows: list[Row]) -> dict[str, D]:
        """The documents in rows, less those that have expired."""
        opened = {row.id: self._open(kind, row).value for row in rows}
        return {id: value for id, value in opened.items() if value is not None}
