"""Downloads. Each is written as it is read, so its size does not decide the memory it takes."""

from collections.abc import Callable, Iterator
from datetime import datetime

from flask import Response

from functions.web.export import archive, calendar, tables
from functions.web.visit import NotFoundError, Visit
from shared.base import logs

_TYPES = {"csv": "text/csv", "ics": "text/calendar", "zip": "application/zip"}
_CHUNK_BYTES = 64_000


def show(visit: Visit) -> Response:
    files = [
        (name, title, visit.texts(f"web.file_{name[-3:]}"))
        for name, (title, _) in _files(visit).items()
    ]
    return visit.page("export.html", title=visit.texts("web.export"), files=files)


def download(visit: Visit) -> Response:
    """With `text`, it is shown for copying, since a browser inside an app may save nothing."""
    name = visit.query.get("file", "")
    if not (file := _files(visit).get(name)):
        raise NotFoundError
    visit.meter.work(0)  # It refuses now, while a refusal can still be shown.
    body, (stem, _, extension) = _metered(visit, file[1]), name.rpartition(".")
    if visit.query.get("text") and extension != "zip":
        return Response(body, mimetype="text/plain")
    today = datetime.fromtimestamp(visit.turn.at, visit.services.settings.zone).date()
    response = Response(body, mimetype=_TYPES[extension])
    response.headers.set(
        "Content-Disposition", "attachment", filename=f"{stem}-{today}.{extension}"
    )
    return response


def _files(visit: Visit) -> dict[str, tuple[str, Callable[[], Iterator[bytes]]]]:
    """By name, each one's title and what writes it."""
    files = tables.files(visit)
    files["reminders.ics"] = (visit.texts("web.reminders"), lambda: calendar.write(visit))
    parts = {name: write for name, (_, write) in files.items()}
    whole = (visit.texts("web.everything"), lambda: archive.write(visit, parts))
    return {**files, "everything.zip": whole}


def _metered(visit: Visit, write: Callable[[], Iterator[bytes]]) -> Iterator[bytes]:
    """A failure breaks the connection, so that a browser never takes a part for the whole."""
    try:
        with visit.meter.working():
            chunk = bytearray()
            for each in write():
                chunk += each
                if len(chunk) >= _CHUNK_BYTES:
                    yield bytes(chunk)
                    chunk.clear()
            yield bytes(chunk)
    except Exception as error:
        logs.error("export failed", error)
        raise ConnectionAbortedError from None  # The server would log the original's words.
    finally:
        visit.meter.save()
