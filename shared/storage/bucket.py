"""Where the files that the bot makes are kept, and what they are called."""

import math
import re
import secrets
from typing import Protocol

from shared.turns import digest

KEPT_SECONDS = 30 * 24 * 3600
ROUTE = "/media/"
"""What comes between FANLINE_PUBLIC_URL and a file's name."""
CONTENT_TYPES = {"jpg": "image/jpeg", "mp3": "audio/mpeg", "html": "text/html; charset=utf-8"}
MARK_PREFIX = "user-forgot-"

_NAME = re.compile(rf"[0-9a-f]{{32}}-([0-9a-f]{{8,9}})\.({'|'.join(CONTENT_TYPES)})")


class Bucket(Protocol):
    """An outage raises `shared.storage.store.UnavailableError`."""

    def create(self, name: str, data: bytes) -> bool:
        """False if the name is taken. That file then stays as it is."""

    def read(self, name: str) -> bytes | None: ...

    def delete(self, name: str) -> None:
        """A file that does not exist is no error."""

    def marks(self) -> list[str]:
        """The names that `mark_of` has made."""


def new_name(extension: str, expires_at: float) -> str:
    """128 random bits, and the expiry, so that serving a file needs no record of it."""
    return f"{secrets.token_hex(16)}-{int(expires_at):08x}.{extension}"


def is_current(name: str, now: float) -> bool:
    """Whether it is a name that `new_name` makes, and has not expired."""
    parts = _NAME.fullmatch(name)
    return parts is not None and now < int(parts[1], 16)


def content_type(name: str) -> str:
    return CONTENT_TYPES.get(name.rpartition(".")[2], "application/octet-stream")


def mark_of(erased: str, at: float) -> str:
    """An empty file of this name, kept for good, tells a restore of a /forget or an unsend."""
    return f"{MARK_PREFIX}{digest(erased)}-{math.ceil(at * 1e6)}"


def is_mark(name: str) -> bool:
    return bool(re.fullmatch(rf"{MARK_PREFIX}[0-9a-f]{{32}}-[0-9]{{1,17}}", name))
