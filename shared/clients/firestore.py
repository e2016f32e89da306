"""The store, on Firestore."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from google.api_core import exceptions
from google.api_core.datetime_helpers import DatetimeWithNanoseconds
from google.api_core.retry import Retry
from google.auth.credentials import AnonymousCredentials
from google.auth.exceptions import GoogleAuthError
from google.cloud import firestore

from shared.clients.retrying import retried_once
from shared.storage.store import (
    ConflictError,
    IndexFields,
    RefusedError,
    Row,
    UnavailableError,
    Write,
)

TTL_FIELD = "expires_at"


class FirestoreStore:
    def __init__(self, project: str, database: str = "(default)", seconds: float = 10) -> None:
        # The SDK's own retries are off: a write that is retried blindly would conflict with itself.
        # Not `retry=None`, on which a query that fails part way raises AttributeError.
        self._call: dict[str, Any] = {"timeout": seconds, "retry": Retry(lambda error: False)}
        credentials = AnonymousCredentials() if os.getenv("FIRESTORE_EMULATOR_HOST") else None
        self._client = firestore.Client(project, credentials, database)

    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        references = [self._client.collection(collection).document(id) for id in ids]
        return {
            row.id: row for row in _read(lambda: self._client.get_all(references, **self._call))
        }

    def put(
        self, collection: str, id: str, body: str, filing: IndexFields, version: str | None
    ) -> str:
        reference = self._client.collection(collection).document(id)
        fields = _fields(body, filing)
        with _as_conflict(replacing=version is not None):
            if version is None:
                result = reference.create(fields, **self._call)
            else:
                result = reference.update(fields, self._at(version), **self._call)
        return _version(result.update_time)

    def commit(self, writes: Sequence[Write]) -> None:
        batch = self._client.batch()
        for write in writes:
            reference = self._client.collection(write.collection).document(write.id)
            if write.action == "put" and write.version is None:
                batch.create(reference, _fields(write.body, write.filing))
            elif write.action == "put":
                batch.update(reference, _fields(write.body, write.filing), self._at(write.version))
            elif write.action == "delete" or write.version is None:
                batch.delete(reference, self._at(write.version))
            else:
                # A commit has no pure check. Removing a field that is not there changes nothing.
                batch.update(reference, {"absent": firestore.DELETE_FIELD}, self._at(write.version))
        with _as_conflict(replacing=any(write.version for write in writes)):
            batch.commit(**self._call)

    def delete(self, collection: str, id: str) -> None:
        reference = self._client.collection(collection).document(id)
        with _as_unavailable():
            retried_once(lambda: reference.delete(**self._call))

    def add(self, collection: str, id: str, amounts: dict[str, float], expires_at: float) -> None:
        sums = {name: firestore.Increment(amount) for name, amount in amounts.items()}
        fields = {**_fields('{"v":1}', IndexFields(expires_at)), "sums": sums}
        with _as_unavailable():
            self._client.collection(collection).document(id).set(fields, merge=True, **self._call)

    def sums(self, collection: str, id: str) -> dict[str, float]:
        reference = self._client.collection(collection).document(id)
        with _as_unavailable():
            found = retried_once(lambda: reference.get(**self._call)).to_dict() or {}
        return dict(found.get("sums", {}))

    def tagged(self, collection: str, tag: str) -> list[Row]:
        return _read(lambda: self._with_tag(collection, tag).stream(**self._call))

    def tagged_ids(self, collection: str, *tags: str) -> list[str]:
        query = self._with_tag(collection, *tags).select(["__name__"])
        with _as_unavailable():
            return retried_once(lambda: [snapshot.id for snapshot in query.stream(**self._call)])

    def ranked(
        self, collection: str, low: str, high: str, limit: int, rising: bool = False
    ) -> list[Row]:
        direction = firestore.Query.ASCENDING if rising else firestore.Query.DESCENDING
        query = (
            self._client.collection(collection)
            .where(filter=firestore.FieldFilter("rank", ">=", low))
            .where(filter=firestore.FieldFilter("rank", "<", high))
            .order_by("rank", direction=direction)
            .limit(limit)
        )
        return _read(lambda: query.stream(**self._call))

    def scan(self, collection: str, after: str, limit: int) -> list[Row]:
        query = self._client.collection(collection).order_by("__name__").limit(limit)
        rest = query.start_after({"__name__": after}) if after else query
        return _read(lambda: rest.stream(**self._call))

    def _with_tag(self, collection: str, *tags: str) -> Any:
        has_tag = firestore.FieldFilter("tags", "array_contains_any", list(tags))
        return self._client.collection(collection).where(filter=has_tag)

    def _at(self, version: str | None) -> Any:
        """The precondition that a document is at this version, or absent."""
        if version is None:
            return self._client.write_option(exists=False)
        seen = DatetimeWithNanoseconds.from_rfc3339(version).timestamp_pb()
        return self._client.write_option(last_update_time=seen)


def _fields(body: str, filing: IndexFields) -> dict[str, object]:
    expiry = None if filing.expires_at is None else datetime.fromtimestamp(filing.expires_at, UTC)
    return {"body": body, "rank": filing.rank, "tags": list(filing.tags), TTL_FIELD: expiry}


def _read(stream: Callable[[], Iterable[Any]]) -> list[Row]:
    with _as_unavailable():
        return retried_once(lambda: _rows(stream()))


def _rows(snapshots: Iterable[Any]) -> list[Row]:
    return [
        Row(
            snapshot.id,
            snapshot.get("body"),
            _version(snapshot.update_time),
            IndexFields(
                expiry.timestamp() if (expiry := snapshot.get(TTL_FIELD)) else None,
                snapshot.get("rank"),
                tuple(snapshot.get("tags")),
            ),
        )
        for snapshot in snapshots
        if snapshot.exists
    ]


def _version(update_time: Any) -> str:
    return str(update_time.rfc3339())


@contextmanager
def _as_conflict(replacing: bool) -> Iterator[None]:
    with _as_unavailable():
        try:
            yield
        except (exceptions.Conflict, exceptions.FailedPrecondition) as error:
            raise ConflictError from error
        except exceptions.InvalidArgument as error:
            raise RefusedError from error
        except exceptions.NotFound as error:
            # On an update, the document was deleted. On a create, the database does not exist.
            if replacing:
                raise ConflictError from error
            raise


@contextmanager
def _as_unavailable() -> Iterator[None]:
    try:
        yield
    except (exceptions.GoogleAPIError, GoogleAuthError) as error:
        raise UnavailableError("Firestore failed") from error
