"""What a document store must do. Firestore and the local SQLite store both do it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

MAX_BODY_BYTES = 1_000_000
"""Firestore's 1 MiB for a document, less room for its name and other fields."""
LAST_RANK = "~"
"""Sorts after every rank in use."""


class UnavailableError(Exception):
    """The store or the queue failed. It is the only reason to have a queue message redelivered."""


class ConflictError(Exception):
    """The document is not at the version that the write expected. Read it again."""


@dataclass(frozen=True)
class IndexFields:
    """All that the store knows of a document besides its opaque body.

    A query uses either one tag or a range of ranks, so none needs a composite index.
    """

    expires_at: float | None = None
    rank: str = ""
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Row:
    id: str
    body: str
    version: str
    expires_at: float | None


class Store(Protocol):
    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        """The rows that exist, expired or not, by id."""

    def put(
        self, collection: str, id: str, body: str, filing: IndexFields, version: str | None
    ) -> str:
        """Replace the row at `version`, or create it if that is None. Returns the new version."""

    def delete(self, collection: str, id: str) -> None: ...

    def tagged(self, collection: str, tag: str) -> list[Row]: ...

    def ranked(self, collection: str, low: str, high: str, limit: int) -> list[Row]:
        """Rows with `low <= rank < high`, highest first. `low` is never empty."""


def tagged_ids(store: Store, collection: str, tag: str) -> list[str]:
    """Only the ids. A store that has a `tagged_ids` method finds them without loading bodies."""
    if lean := getattr(store, "tagged_ids", None):
        return list(lean(collection, tag))
    return [row.id for row in store.tagged(collection, tag)]


def time_rank(at: float) -> str:
    """A time as text that sorts as the time does."""
    return f"{round(at * 1000):015d}"
