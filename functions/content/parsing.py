"""Chooses a reader by a download's bytes. This module is the program of the child process."""

import re
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from functions.content import isolation
from functions.content.formats import cards, mail
from functions.content.formats.decoding import decoded
from functions.content.formats.web import pages, walls
from functions.content.reading import MAX_CHARS, Omission, Reading
from functions.content.tables import grids
from shared.clients.fetch import Download
from shared.media import downloads
from shared.outcomes import StepError
from shared.text.truncation import clip, keep_ends

_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_TEXT_NAMES = (".md", ".markdown", ".mdx", ".rst", ".txt")
_PREAMBLE = r"(?is)(?>\s+|<\?.*?>|<!--.*?-->)*+"
_DOCUMENT_START = re.compile(rf"{_PREAMBLE}<(?:!doctype\s+html|html|head|body)\b")
# Many systems export a table as HTML and name it .xls.
_PAGE_START = re.compile(rf"{_PREAMBLE}<(?:!doctype\s+html|html|head|body|meta|title|table)\b")
_TAG = re.compile(r"<(?:/[a-z]\w*\s*>|(?:br|p|script|meta|body|html)\b)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x06]")
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")


def parse(download: Download, limit: int = MAX_CHARS) -> Reading:
    name = download.name or unquote(PurePosixPath(urlsplit(download.url).path).name)
    # Most downloads are web pages, so the other readers are imported only when they are needed.
    if downloads.media_type(download.data) == "application/pdf":
        from functions.content.formats.pdf import document

        reading = document.read(download.data, limit)
    elif download.data.startswith(_CONTAINERS):
        from functions.content.formats import containers

        reading = containers.read(download.data)
    elif mail.is_mail(download.data, name):
        reading = mail.read(download.data, parse)
    else:
        reading = _read_text(download, name)
    return _bounded(replace(reading, title=reading.title or name), limit)


def _read_text(download: Download, name: str) -> Reading:
    labelled = "html" in download.content_type or name.lower().endswith((".html", ".htm"))
    said_html = labelled and b"<" in download.data
    text = decoded(download.data, download.charset, is_html=said_html)
    if cards.is_card(text):
        return cards.read(download.data)
    # Markdown may start with a tag. But a site may also show a file named .md as a page of its own.
    said_text = name.lower().endswith(_TEXT_NAMES) or "markdown" in download.content_type
    if said_text and not (labelled and _DOCUMENT_START.match(text)):
        is_page = name.lower().endswith(".txt") and bool(_DOCUMENT_START.match(text))
    else:
        is_page = bool(_PAGE_START.match(text) or (said_html and _TAG.search(text)))
    if is_page:
        page = pages.read_page(text, download.url)
    elif _is_binary(text):
        raise StepError("content.unsupported")
    elif labelled and download.url:
        page = pages.Page(text=text)  # Checked like a page, to catch a bare "Access denied".
    else:
        is_csv = name.lower().endswith((".csv", ".tsv")) or "csv" in download.content_type
        is_prose = name.lower().endswith((".md", ".json", ".py", ".js", ".log", ".srt"))
        return Reading(text=text, is_table=is_csv or (not is_prose and grids.is_table(text)))
    return replace(walls.content_of(page, download.url), is_table=name.lower().endswith(".xls"))


def _is_binary(text: str) -> bool:
    """A stray control character, or padding at the end, does not make it so."""
    start = text.rstrip("\0")[:8000]
    return len(_CONTROL.findall(start)) > 2 + len(start) / 200


def _bounded(reading: Reading, limit: int) -> Reading:
    """Tidies the text, and keeps the start and end of one that is too long."""
    # A rough cut first, with ample room for padding.
    rough = keep_ends(reading.text, limit + 24 * MAX_CHARS)
    text = _tidy(rough)
    if not text and not reading.scanned:
        # What the reader could not read may be all that the file has.
        lacking = next(iter(reading.omissions), Omission("content.empty_file"))
        raise StepError(lacking.key, retry=False, **lacking.values)
    if len(text) > limit or len(rough) < len(reading.text):
        whole = text if rough == reading.text else reading.text.strip()
        lines = 1 + (whole.count("\n") or whole.count("\r"))
        sized = Omission("content.text_cut", total=len(whole), lines=lines, characters=limit)
        # If a reader has left out a part already, the true size is not known here.
        reading = reading.with_omission(
            Omission("content.cut", characters=limit) if reading.cut else sized
        )
    return replace(reading, title=clip(_tidy(reading.title), 200), text=keep_ends(text, limit))


def _tidy(text: str) -> str:
    """Drops control characters and padding. A leading tab stays: it is a table's empty cell."""
    lines = (line.rstrip() for line in _UNPRINTABLE.sub("", text).splitlines())
    return "\n".join(lines).lstrip("\n ").rstrip()


if __name__ == "__main__":
    isolation.serve(lambda job: job() if callable(job) else parse(job))
