"""From a link or some bytes to the bounded text that a model is given."""

import re
import threading
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from bs4 import UnicodeDammit

from functions.content import files, pages, walls
from functions.content.rewriting import readable
from functions.content.walls import UnreadableError
from shared import fetch, media
from shared.fetch import Download, StatusError
from shared.outcomes import StepError
from shared.routing import links
from shared.routing.folding import clip
from shared.texts import Texts

MAX_CHARS = 40_000

_HTML = re.compile(
    r"\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body|meta|title)\b", re.IGNORECASE
)
_parsing = threading.Lock()
"""Parsing is bound by the one CPU, so taking turns costs no time and caps the memory."""

__all__ = ["Reading", "UnreadableError", "read_download", "read_link"]


@dataclass(frozen=True)
class Reading:
    title: str
    text: str
    cut: bool = False
    scanned: bool = False
    """A PDF with pages that have no text, which the model has to see for itself."""
    preview: bool = False
    """Only the text of the page's link preview."""

    def notes(self, texts: Texts) -> list[str]:
        """What the user should know of how much was read."""
        notes = [texts("content.cut", characters=len(self.text))] if self.cut else []
        return notes + ([texts("content.preview_only")] if self.preview else [])


def read_link(url: str, allowed: Collection[str], seconds: float = fetch.MAX_SECONDS) -> Download:
    address = readable(url)
    try:
        download = fetch.fetch(address, allowed, seconds)
    except StatusError as error:
        if error.status in (401, 403, 406, 429, 451):
            raise UnreadableError("fetch.refused", status=error.status) from None
        raise
    # For a file that is not shared, Google answers 200 with a sign-in page.
    if (
        address != url
        and links.host(url).endswith("google.com")
        and "html" in download.content_type
    ):
        raise StepError("content.not_shared")
    return download


def read_download(download: Download) -> Reading:
    if not download.data:
        raise UnreadableError("content.empty") if download.url else StepError("content.empty_file")
    name = download.name or unquote(PurePosixPath(urlsplit(download.url).path).name)
    with _parsing:
        if media.media_type(download.data) == "application/pdf":
            pdf = files.read_pdf(download.data, MAX_CHARS)
            return _bounded(name, pdf.text, scanned=pdf.scanned)
        if (text := files.read_office(download.data)) is None:
            return _read_text(download, name)
    return _file(name, text)


def _read_text(download: Download, name: str) -> Reading:
    is_page = (
        "html" in download.content_type
        or name.lower().endswith((".html", ".htm"))
        or bool(_HTML.match(download.data[:2000].replace(b"\0", b"").decode("ascii", "ignore")))
    )
    text = UnicodeDammit(
        download.data,
        known_definite_encodings=[download.charset] if download.charset else [],
        user_encodings=[] if is_page else ["utf-8", "cp950"],
        is_html=is_page,
    ).unicode_markup
    if text is None or (not is_page and re.search(r"[\x00-\x08]", text[:8000])):
        raise StepError("content.unsupported")
    if not is_page:
        return _file(name, text.replace("\r\n", "\n").replace("\r", "\n"))
    page = pages.read_page(text)
    if preview := walls.check(page, download.url):
        return _bounded(page.title, preview, preview=True)
    return _bounded(page.title or name, page.text, cut=page.cut)


def _file(name: str, text: str) -> Reading:
    if not text.strip():
        raise StepError("content.empty_file")
    return _bounded(name, text)


def _bounded(title: str, text: str, *, cut: bool = False, **flags: bool) -> Reading:
    text = text.strip()
    cut = (cut or len(text) > MAX_CHARS) and not flags.get("scanned")
    return Reading(clip(title, 200), text[:MAX_CHARS], cut, **flags)
