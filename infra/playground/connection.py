"""How a replay finds a running playground, whose simulator holds the photos and files sent."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from infra import loopback
from shared.base import codec
from shared.settings import Settings

_NAME = "playground.json"


@dataclass(frozen=True)
class Connection:
    line_url: str
    line_token: str
    """The simulator's, which is made anew for each run."""
    fetch_allow: tuple[str, ...]
    admins: tuple[str, ...]

    def applied_to(self, settings: Settings) -> Settings:
        return replace(
            settings,
            line_url=self.line_url,
            channel_token=self.line_token,
            fetch_allow=self.fetch_allow,
            admins=self.admins,
        )


@contextlib.contextmanager
def published(data: Path, settings: Settings) -> Iterator[None]:
    path = data / _NAME
    connection = Connection(
        settings.line_url, settings.channel_token, settings.fetch_allow, settings.admins
    )
    path.touch(0o600)
    path.write_bytes(codec.dumps(connection))
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def read(data: Path) -> Connection | None:
    """A playground that was killed leaves its file behind, so the port is tried too."""
    with contextlib.suppress(OSError, ValueError):
        connection = codec.loads(Connection, (data / _NAME).read_bytes())
        if loopback.is_listening(urlsplit(connection.line_url).port or 0):
            return connection
    return None
