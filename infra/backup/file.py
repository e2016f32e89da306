"""The file: gzipped JSON lines. A header, then marks and records, then a checksum."""

import gzip
import hashlib
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from typing import ClassVar

from infra.errors import OperatorError
from shared.base import codec
from shared.records.kinds import kind_named
from shared.records.stored import Stored, merged
from shared.storage import bucket
from shared.storage.store import MAX_BODY_BYTES

_MAX_LINE_BYTES = 2 * MAX_BODY_BYTES
_PAGE_BYTES = 2_000_000


@dataclass(frozen=True)
class Header:
    TYPE: ClassVar[str] = "fanline backup"
    at: float


@dataclass(frozen=True)
class Mark:
    """That somebody used /forget or unsent a message, as the bucket names it."""

    TYPE: ClassVar[str] = "mark"
    name: str


@dataclass(frozen=True)
class Kept:
    TYPE: ClassVar[str] = "record"
    record: Stored


@dataclass(frozen=True)
class End:
    TYPE: ClassVar[str] = "end"
    sha256: str
    """Of every line before it."""


def write(path: Path, header: Header, marks: Iterable[str], records: Iterable[Stored]) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    draft = path.with_name(f".{path.name}.partial")
    draft.unlink(missing_ok=True)  # Left by a run that was killed.
    try:
        draft.touch(0o600, exist_ok=False)
        with draft.open("wb") as raw:
            with gzip.GzipFile("", "wb", 6, raw) as packed:
                digest = hashlib.sha256()
                for line in chain([header], map(Mark, marks), map(Kept, records)):
                    digest.update(data := codec.dumps(line) + b"\n")
                    packed.write(data)
                packed.write(codec.dumps(End(digest.hexdigest())) + b"\n")
            raw.flush()
            os.fsync(raw.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Contents:
    """A file that has been read to its end and found whole.

    Its records wait in a temporary database on disk, which SQLite removes even after a kill.
    """

    def __init__(self, path: Path) -> None:
        self.marks: set[str] = set()
        self.unknown_kinds: set[str] = set()
        """Kinds whose agent this checkout lacks."""
        self._spool = sqlite3.connect("")
        self._spool.execute(
            "CREATE TABLE kept (chat, kind, id, at, line, PRIMARY KEY (chat, kind, id))"
        )
        try:
            self._read(path)
        except codec.NewerFormatError:
            raise OperatorError(f"A later release wrote {path}. Upgrade this one first.") from None
        except (gzip.BadGzipFile, zlib.error, EOFError, codec.MalformedError):
            raise OperatorError(
                f"{path} is damaged or cut short, or is not a backup. Nothing was written."
            ) from None
        except OSError as error:
            raise OperatorError(f"Cannot read {path}: {error.strerror}.") from None

    def pages(self, size: int) -> Iterator[list[Stored]]:
        """Each holds records of one chat, in the order in which they were added."""
        rows = self._spool.execute("SELECT chat, line FROM kept ORDER BY chat, at, kind, id")
        for _, of_chat in groupby(rows, lambda row: row[0]):
            page, held = [], 0
            for _, line in of_chat:
                page.append(codec.loads(Kept, line).record)
                if (held := held + len(line)) > _PAGE_BYTES or len(page) == size:
                    yield page
                    page, held = [], 0
            if page:
                yield page

    def close(self) -> None:
        self._spool.close()

    def _read(self, path: Path) -> None:
        with gzip.open(path) as packed:
            lines = iter(lambda: packed.readline(_MAX_LINE_BYTES), b"")
            digest = hashlib.sha256(first := next(lines, b""))
            self.header: Header = codec.loads(Header, first)
            for line in lines:
                entry: Mark | Kept | End = codec.loads(Mark | Kept | End, line)
                if entry == End(digest.hexdigest()) and not packed.read(1):
                    return
                digest.update(line)
                self._take(entry, line)
        raise EOFError

    def _take(self, entry: Mark | Kept | End, line: bytes) -> None:
        if isinstance(entry, Mark) and bucket.is_mark(entry.name):
            self.marks.add(entry.name)
        elif isinstance(entry, Kept) and (whole := merged(entry.record.edits)):
            record = entry.record
            if kind := kind_named(record.kind):
                record.record(kind)  # Raises unless its fields fit.
            else:
                self.unknown_kinds.add(record.kind)
            # One that left its old form during the backup comes twice, and the later is right.
            values = (record.chat, record.kind, record.id, whole.at, line)
            self._spool.execute("REPLACE INTO kept VALUES (?, ?, ?, ?, ?)", values)
        else:
            raise codec.MalformedError
