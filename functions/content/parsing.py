"""The text in some bytes, whatever they really are. It runs as `reading`'s isolated child."""

import re
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from bs4 import UnicodeDammit

from functions.content import files, isolation, pages, walls
from functions.content.reading import MAX_CHARS, Reading
from shared.clients.fetch import Download
from shared.media import downloads
from shared.outcomes import StepError
from shared.text.truncation import clip

# Many systems export a table as HTML and name it .xls.
_PAGE_START = re.compile(
    r"(?>\s+|<\?.*?>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|meta|title|table)\b",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(r"<(?:/[a-z]\w*\s*>|(?:br|p|script|meta|body|html)\b)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x06]")
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")


def parse(download: Download) -> Reading:
    name = download.name or unquote(PurePosixPath(urlsplit(download.url).path).name)
    if downloads.media_type(download.data) == "application/pdf":
        reading = files.read_pdf(download.data)
    elif (text := files.read_office(download.data)) is not None:
        reading = Reading("", text)
    else:
        reading = _read_text(download, name)
    return _bounded(replace(reading, title=reading.title or name))


def _read_text(download: Download, name: str) -> Reading:
    labelled = "html" in download.content_type or name.lower().endswith((".html", ".htm"))
    said_html = labelled and b"<" in download.data
    # A byte-order mark outranks all of these. A plain file declares nothing, and in Taiwan one
    # that is not UTF-8 is nearly always Big5.
    likely = [download.charset] if download.charset else [] if said_html else ["utf-8", "cp950"]
    text = UnicodeDammit(download.data, user_encodings=likely, is_html=True).unicode_markup or ""
    if _PAGE_START.match(text) or (said_html and _TAG.search(text)):
        page = pages.read_page(text, download.url)
    elif _is_binary(text):
        raise StepError("content.unsupported")
    elif labelled and download.url:
        page = pages.Page(text=text)  # A bare "Access denied" is a wall too.
    else:
        return Reading("", text)
    return walls.content_of(page, download.url)


def _is_binary(text: str) -> bool:
    """A stray control character, or padding at the end, does not make it so."""
    start = text.rstrip("\0")[:8000]
    return len(_CONTROL.findall(start)) > 2 + len(start) / 200


def _bounded(reading: Reading) -> Reading:
    looked_at = 25 * MAX_CHARS  # Enough, however much of it is padding.
    title, text = _tidy(reading.title), _tidy(reading.text[:looked_at])
    if not text and not reading.scanned:
        raise StepError("content.empty_file")
    cut = reading.cut or len(text) > MAX_CHARS or len(reading.text) > looked_at
    return replace(reading, title=clip(title, 200), text=text[:MAX_CHARS], cut=cut)


def _tidy(text: str) -> str:
    """One kind of line end, and nothing that cannot be stored or sent, or that only pads."""
    return "\n".join(line.rstrip() for line in _UNPRINTABLE.sub("", text).splitlines()).strip()


if __name__ == "__main__":
    isolation.serve(parse)
