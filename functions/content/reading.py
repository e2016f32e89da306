"""From a link or some bytes to the bounded text that a model is given."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

from functions.content import rewriting
from functions.content.isolation import Isolated
from shared.clients import fetch, forwarding
from shared.clients.fetch import Download, StatusError
from shared.media import downloads
from shared.outcomes import StepError
from shared.prompts import Blob
from shared.text import links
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


class Omission:
    """Something that a reading is known to lack: a key in the text catalogue, and its values."""

    def __init__(self, key: str, **values: object) -> None:
        self.key = key
        self.values = values


@dataclass(frozen=True)
class Reading:
    title: str = ""
    text: str = ""
    dated: str = ""
    """A line with the dates that a page gives for itself."""
    omissions: tuple[Omission, ...] = ()
    """What `text` and `pictures` lack."""
    pictures: tuple[Blob, ...] = ()
    """In the order of the text's labels: [picture 1], [picture 2]."""
    shown_whole: bool = False
    """A PDF that is short enough for the model to be given the document itself."""
    scanned: bool = False
    """A PDF with pages that have no text to extract."""
    is_table: bool = False

    @property
    def cut(self) -> bool:
        """Whether some of the text was left out for its length."""
        return any(each.key.endswith("cut") for each in self.omissions)

    @property
    def for_model(self) -> str:
        """The text, headed by its date and by what it lacks."""
        lacking = [f"Note from the file reader: {note}" for note in self.notes(Texts("en"))]
        return "\n".join(filter(None, [self.dated, *lacking, self.text]))

    def notes(self, texts: Texts) -> list[str]:
        return [texts(each.key, **each.values) for each in self.omissions]

    def with_omission(self, omission: Omission) -> "Reading":
        return replace(self, omissions=(*self.omissions, omission))


def is_ours(head: bytes) -> bool:
    """Whether this agent reads the file. A photo or recording is left for another to download."""
    return downloads.agent_for(head) == "content"


def read_link(
    url: str,
    allowed: Collection[str],
    seconds: float = fetch.MAX_SECONDS,
    trail: list[str] | None = None,
) -> Download:
    """Each address that is fetched is added to `trail`, even if the last one fails."""
    visited = [] if trail is None else trail

    def visit(address: str) -> str:
        """A short link can lead anywhere, so each hop is looked at afresh."""
        if links.is_youtube(address):
            raise VideoLinkError(address)
        _parser.warm()
        visited.append(rewriting.readable(address))
        return visited[-1]

    try:
        download = fetch.fetch(url, allowed, seconds, visit, forwarding.target, is_ours)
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


def in_child(job: Callable[[], Any]) -> Any:
    """Run other work on what a stranger wrote under the same ceiling. `job` must pickle."""
    return _parser(job)
