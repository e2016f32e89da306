"""What a document store must do. Firestore and the local SQLite store both do it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

MAX_BODY_BYTES = 1_000_000
"""Firestore's 1 MiB for a document, less room for its name and other fields."""
MAX_COMMIT_BYTES = 9_000_000
"""Firestore's 10 MiB for a request, less room for names and tags."""
MAX_COMMIT_WRITES = 3000
"""Firestore has no such limit. SQLite has one on a statement's values."""
MAX_TAGS_ASKED = 30
"""Firestore's limit for one query."""
LAST_RANK = "~"
"""Sorts after every rank in use."""


class UnavailableError(Exception):
    """The store or the queue failed. It is the only reason to have a queue message redelivered."""


class RefusedError(Exception):
    """The store will never take this write, usually for its size."""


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
    filing: IndexFields


@dataclass(frozen=True)
class Write:
    """One part of a commit. The row must be at `version`, or be absent if that is None."""

    collection: str
    id: str
    version: str | None
    action: Literal["put", "delete", "check"] = "put"
    """`check` changes nothing: the commit only depends on the row."""
    body: str = ""
    filing: IndexFields = IndexFields()


class Store(Protocol):
    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        """The rows that exist, expired or not, by id."""

    def put(
        self, collection: str, id: str, body: str, filing: IndexFields, version: str | None
    ) -> str:
        """Replace the row at `version`, or create it if that is None. Returns the new version."""

    def delete(self, collection: str, id: str) -> None: ...

    def commit(self, writes: Sequence[Write]) -> None:
        """Make all the writes, or none and raise `ConflictError`. Each is to a different row."""

    def add(self, collection: str, id: str, amounts: dict[str, float], expires_at: float) -> None:
        """Add to a row's sums, atomically and with no conflict. It is not safe to repeat."""

    def sums(self, collection: str, id: str) -> dict[str, float]: ...

    def tagged(self, collection: str, tag: str) -> list[Row]: ...

    def tagged_ids(self, collection: str, *tags: str) -> list[str]:
        """The ids of the rows that have any of the tags."""

    def ranked(
        self, collection: str, low: str, high: str, limit: int, rising: bool = False
    ) -> list[Row]:
        """Rows with `low <= rank < high`, highest first unless `rising`. `low` is never empty."""

    def scan(self, collection: str, after: str, limit: int) -> list[Row]:
        """The rows whose ids come next after `after`, which is empty to begin with."""


def time_rank(at: float) -> str:
    """A time as text that sorts as the time does."""
    return f"{round(at * 1000):015d}"
