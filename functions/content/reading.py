"""From a link or some bytes to the bounded text that a model is given."""

from collections.abc import Collection
from dataclasses import dataclass

from functions.content import forwarding, rewriting
from functions.content.isolation import Isolated
from shared.clients import fetch
from shared.clients.fetch import Download, StatusError
from shared.outcomes import StepError
from shared.text import links
from shared.text.truncation import SHORTENED
from shared.texts import Texts

MAX_CHARS = 40_000
_REFUSALS = (401, 403, 406, 429, 451, 999)

_parser = Isolated("functions.content.parsing")


class UnreadableError(StepError):
    """The page refused us or needs scripts. Gemini's URL context may still get through."""


class VideoLinkError(Exception):
    """The link leads to YouTube, which is given to the model and never fetched."""

    def __init__(self, url: str) -> None:
        self.url = url


@dataclass(frozen=True)
class Reading:
    title: str
    text: str
    cut: bool = False
    scanned: bool = False
    """A PDF with pages that have no text, which the model has to see for itself."""
    unread_pages: int = 0
    """Such pages, in a PDF that is too long to be shown."""
    preview: bool = False
    """Only a link preview, or the opening that stands ahead of a login."""

    @property
    def for_model(self) -> str:
        return self.text + SHORTENED if self.cut else self.text

    def notes(self, texts: Texts) -> list[str]:
        """What the user should know of how much was read."""
        notes = {
            texts("content.cut", characters=len(self.text)): self.cut,
            texts("content.unread_pages", count=self.unread_pages): self.unread_pages,
            texts("content.preview_only"): self.preview,
        }
        return [note for note, applies in notes.items() if applies]


def read_link(url: str, allowed: Collection[str], seconds: float = fetch.MAX_SECONDS) -> Download:
    visited: list[str] = []

    def visit(address: str) -> str:
        """A short link can lead anywhere, so each hop is looked at afresh."""
        if links.is_youtube(address):
            raise VideoLinkError(address)
        _parser.warm()
        visited.append(rewriting.readable(address))
        return visited[-1]

    try:
        download = fetch.fetch(url, allowed, seconds, visit, forwarding.target)
    except StatusError as error:
        if error.status in (401, 403) and any(map(rewriting.is_google_file, visited)):
            raise StepError("content.not_shared") from None
        if error.status in _REFUSALS:
            retry = error.status == 429
            raise UnreadableError("fetch.refused", retry=retry, status=error.status) from None
        raise
    # For a file that is not shared, Google may also answer 200 with a sign-in page.
    is_page = "html" in download.content_type and not download.name
    if is_page and any(map(rewriting.is_google_file, visited)):
        raise StepError("content.not_shared")
    return download


def read_download(download: Download) -> Reading:
    reading: Reading = _parser(download)
    return reading
