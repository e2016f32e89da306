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
from shared.storage.store import ConflictError, IndexFields, Row, UnavailableError

TTL_FIELD = "expires_at"
# The SDK's own retries are off: a write that is retried blindly would conflict with itself.
# Not `retry=None`, on which a query that fails part way raises AttributeError.
_CALL: dict[str, Any] = {"timeout": 10, "retry": Retry(predicate=lambda error: False)}


class FirestoreStore:
    def __init__(self, project: str, database: str = "(default)") -> None:
        credentials = AnonymousCredentials() if os.getenv("FIRESTORE_EMULATOR_HOST") else None
        self._client = firestore.Client(project, credentials, database)

    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        references = [self._client.collection(collection).document(id) for id in ids]
        return {row.id: row for row in _read(lambda: self._client.get_all(references, **_CALL))}

    def put(
        self, collection: str, id: str, body: str, filing: IndexFields, version: str | None
    ) -> str:
        reference = self._client.collection(collection).document(id)
        expiry = filing.expires_at
        fields = {
            "body": body,
            "rank": filing.rank,
            "tags": list(filing.tags),
            TTL_FIELD: None if expiry is None else datetime.fromtimestamp(expiry, UTC),
        }
        with _as_unavailable():
            try:
                if version is None:
                    result = reference.create(fields, **_CALL)
                else:
                    seen = DatetimeWithNanoseconds.from_rfc3339(version).timestamp_pb()
                    precondition = self._client.write_option(last_update_time=seen)
                    result = reference.update(fields, precondition, **_CALL)
            except (exceptions.Conflict, exceptions.FailedPrecondition) as error:
                raise ConflictError from error
            except exceptions.NotFound as error:
                # On an update, the document was deleted. On a create, the database does not exist.
                if version is None:
                    raise
                raise ConflictError from error
        return _version(result.update_time)

    def delete(self, collection: str, id: str) -> None:
        reference = self._client.collection(collection).document(id)
        with _as_unavailable():
            retried_once(lambda: reference.delete(**_CALL))

    def tagged(self, collection: str, tag: str) -> list[Row]:
        return _read(lambda: self._with_tag(collection, tag).stream(**_CALL))

    def tagged_ids(self, collection: str, tag: str) -> list[str]:
        query = self._with_tag(collection, tag).select(["__name__"])
        with _as_unavailable():
            return retried_once(lambda: [snapshot.id for snapshot in query.stream(**_CALL)])

    def ranked(self, collection: str, low: str, high: str, limit: int) -> list[Row]:
        query = (
            self._client.collection(collection)
            .where(filter=firestore.FieldFilter("rank", ">=", low))
            .where(filter=firestore.FieldFilter("rank", "<", high))
            .order_by("rank", direction=firestore.Query.DESCENDING)
            .limit(limit)
        )
        return _read(lambda: query.stream(**_CALL))

    def _with_tag(self, collection: str, tag: str) -> Any:
        has_tag = firestore.FieldFilter("tags", "array_contains", tag)
        return self._client.collection(collection).where(filter=has_tag)


def _read(stream: Callable[[], Iterable[Any]]) -> list[Row]:
    with _as_unavailable():
        return retried_once(lambda: _rows(stream()))


def _rows(snapshots: Iterable[Any]) -> list[Row]:
    return [
        Row(
            snapshot.id,
            snapshot.get("body"),
            _version(snapshot.update_time),
            expiry.timestamp() if (expiry := snapshot.get(TTL_FIELD)) else None,
        )
        for snapshot in snapshots
        if snapshot.exists
    ]


def _version(update_time: Any) -> str:
    return str(update_time.rfc3339())


@contextmanager
def _as_unavailable() -> Iterator[None]:
    try:
        yield
    except (exceptions.GoogleAPIError, GoogleAuthError) as error:
        raise UnavailableError("Firestore failed") from error
