"""Looking at a link. It is only fetched: no script runs, and no form is submitted."""

import re
from dataclasses import dataclass

from shared import evidence
from shared.clients import fetch, forwarding
from shared.context import Context
from shared.evidence import Evidence, pages
from shared.media import attachments, downloads
from shared.outcomes import StepError
from shared.prompts import Blob, Part, data
from shared.text import links
from shared.text.truncation import keep_ends
from shared.texts import Texts

SECONDS = 8
MAX_PAGE_CHARS = 12_000
# A capitalised last word is the next sentence, as in "See apple.com.Then call".
_BARE_DOMAIN = re.compile(r"(?<![\w.-])(?:[\w-]{1,63}\.){1,10}(?:[a-z]{2,}|[A-Z]{2,})\b", re.ASCII)


@dataclass(frozen=True)
class Visit:
    url: str
    evidence: Evidence
    content: tuple[Part, ...] = ()
    failed: bool = False

    @property
    def for_model(self) -> list[Part]:
        lines = [f"Real domain: {self.evidence.domain}", *self.evidence.lines(Texts("en"))]
        lines += [] if self.content else ["Its content was not read."]
        return [data(f"What code found about {self.url}", "\n".join(lines)), *self.content]


def unopened(url: str) -> Visit:
    return Visit(url, evidence.examine([url]))


def deceptive_names(words: str, limit: int) -> list[Visit]:
    """A text message often gives only a domain, which is not taken as a link or opened."""
    names = list(dict.fromkeys(_BARE_DOMAIN.findall(words)))[:limit]
    return [each for name in names if (each := unopened(f"https://{name}")).evidence.strong]


def visit(link: links.Link, context: Context) -> Visit:
    """Words typed straight after a link may have run into it, so its other reading is tried too."""
    first = _visit(link.url, context)
    if first.failed and link.other_reading:
        second = _visit(link.other_reading, context)
        return first if second.failed else second
    return first


def _visit(url: str, context: Context) -> Visit:
    if video := links.youtube_id(url):
        watch = attachments.youtube(f"https://www.youtube.com/watch?v={video}")
        return Visit(url, evidence.examine([url]), (watch,))
    trail: list[str] = []

    def note(address: str) -> str:
        trail.append(address)
        return address

    context.use_memory_share()
    try:
        with context.meter.working():
            allowed = context.settings.fetch_allow
            download = fetch.fetch(url, allowed, SECONDS, note, forwarding.target)
            page = pages.read(download)
    except StepError:
        return Visit(url, evidence.examine(trail or [url]), failed=True)
    kind = downloads.media_type(download.data)
    content: tuple[Part, ...] = ()
    if page.text:
        content = (data(f"The page at {url}", keep_ends(page.text, MAX_PAGE_CHARS)),)
    elif kind in ("application/pdf", "image/jpeg", "image/png", "image/webp"):
        fits = len(download.data) <= attachments.MAX_INLINE_IMAGE_BYTES
        content = (Blob(download.data, kind),) * fits
    return Visit(url, evidence.examine(trail, page), content)
