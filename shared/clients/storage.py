"""The bucket on Cloud Storage."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import requests
from google.api_core.exceptions import GoogleAPIError, NotFound, PreconditionFailed
from google.auth.credentials import Credentials
from google.auth.exceptions import GoogleAuthError
from google.cloud.storage import Client
from google.cloud.storage.retry import DEFAULT_RETRY

from shared.storage.bucket import MARK_PREFIX, content_type, is_mark
from shared.storage.store import UnavailableError

SECONDS = 10
_PATIENCE = {"timeout": SECONDS, "retry": DEFAULT_RETRY.with_timeout(SECONDS)}


class CloudBucket:
    def __init__(
        self, project: str, name: str, credentials: Credentials | None = None, url: str = ""
    ) -> None:
        options = {"api_endpoint": url} if url else None
        with _reaching():
            self._bucket = Client(project, credentials, client_options=options).bucket(name)

    def create(self, name: str, data: bytes) -> bool:
        with _reaching(), suppress(PreconditionFailed):
            self._bucket.blob(name).upload_from_string(
                data, content_type(name), if_generation_match=0, **_PATIENCE
            )
            return True
        return False

    def read(self, name: str) -> bytes | None:
        with _reaching(), suppress(NotFound):
            return bytes(self._bucket.blob(name).download_as_bytes(**_PATIENCE))
        return None

    def delete(self, name: str) -> None:
        with _reaching(), suppress(NotFound):
            self._bucket.blob(name).delete(**_PATIENCE)

    def marks(self) -> list[str]:
        with _reaching():
            listed = self._bucket.list_blobs(prefix=MARK_PREFIX, **_PATIENCE)
            return [blob.name for blob in listed if is_mark(blob.name)]


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (GoogleAPIError, GoogleAuthError, requests.RequestException) as error:
        # Hide the error's text: it has the file's name, with which anyone can read the file.
        raise UnavailableError(f"Cloud Storage: {type(error).__name__}") from error
