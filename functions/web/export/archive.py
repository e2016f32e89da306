"""Everything of one chat's, as a zip file."""

import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import chain

from functions.bookmarks.kinds import Cells, Part, sheets
from functions.bookmarks.kinds.library import Library
from functions.web.export import tables
from functions.web.sections import made
from functions.web.visit import Visit
from shared.base import codec
from shared.records import Kind
from shared.records.kinds import every_kind
from shared.turns import digest

Member = tuple[str, Iterable[bytes]]
MAX_NAME_CHARS = 40


class _Pipe:
    """What the zip file writes, until it is sent."""

    def __init__(self) -> None:
        self._held: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._held.append(data)
        return len(data)

    def flush(self) -> None:
        """Nothing waits anywhere else."""

    def close(self) -> None:
        """There is nothing to release."""

    def take(self) -> bytes:
        data, self._held = b"".join(self._held), []
        return data


def write(visit: Visit, files: dict[str, Callable[[], Iterator[bytes]]]) -> Iterator[bytes]:
    """`files` are those that can be downloaded alone."""
    pipe, now = _Pipe(), datetime.fromtimestamp(visit.turn.at, visit.services.settings.zone)
    alone = ((name, each()) for name, each in files.items())
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, pieces in chain(alone, _records(visit), _library(visit), _made(visit)):
            entry = zipfile.ZipInfo(name, now.timetuple()[:6])
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with archive.open(entry, "w") as member:
                for piece in pieces:
                    member.write(piece)
                    yield pipe.take()
    yield pipe.take()


def _records(visit: Visit) -> Iterator[Member]:
    """Every field of every record. Documents' text and cells are under library/."""
    for kind in filter(visit.may_see, every_kind()):
        if kind not in (Part, Cells) and visit.records(kind).page(1)[0]:
            yield f"records/{kind.kind_name()}.jsonl", _lines(visit, kind)


def _lines(visit: Visit, kind: type[Kind]) -> Iterator[bytes]:
    zone = visit.services.settings.zone
    for each in visit.records(kind):
        added = datetime.fromtimestamp(each.at, zone).isoformat(timespec="seconds")
        fields = {"id": each.id, "added": added, "fields": codec.encode(each.value)}
        text = json.dumps(fields, ensure_ascii=False)
        for other in set(each.value.people()) - {visit.turn.user, ""}:
            text = text.replace(other, digest(other)[:10])  # Their LINE id is not this user's.
        yield f"{text}\n".encode(errors="replace")


def _library(visit: Visit) -> Iterator[Member]:
    library = Library(visit.draft)
    for number, each in enumerate(library.documents, 1):
        document = each.value
        if document.parts or document.cells:  # A draft holds on to all that it reads by id.
            library = Library(visit.new_draft())
        name = f"library/{number:05}-{_file_name(document.name(visit.texts))}"
        head = [document.caution(visit.texts), document.title, document.url, document.summary]
        text = "\n\n".join(filter(None, [*head, library.text_of(each)]))
        yield f"{name}.txt", [text.encode("utf-8-sig", errors="replace")]
        for place, (title, cells) in enumerate(sheets.unpacked(library.sheets_of(each)).items(), 1):
            yield f"{name}-{place}-{_file_name(title)}.csv", tables.sheet(cells)


def _made(visit: Visit) -> Iterator[Member]:
    """A file's own name is the key to its address, so it gets another."""
    zone = visit.services.settings.zone
    for number, each in enumerate(made.every_file(visit), 1):
        if data := visit.services.bucket.read(each.name):
            day, extension = datetime.fromtimestamp(each.at, zone).date(), each.name.split(".")[-1]
            yield f"made/{day}-{number}.{extension}", [data]


def _file_name(title: str) -> str:
    """Letters and digits only, so that no title can name a folder."""
    return "-".join(re.findall(r"\w+", title))[:MAX_NAME_CHARS]
