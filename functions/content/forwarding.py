"""Pages that do nothing but send the reader on, as short-link services and moved sites have."""

import contextlib
import re
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from shared.clients.fetch import Download

MAX_PAGE_BYTES = 8192
MAX_WORDS_CHARS = 300

# An error page waits longer than a second, so that it can be read first.
_AT_ONCE = re.compile(
    r"""\s*[01](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"\s]+)""", re.IGNORECASE
)
_FRONT_PAGE = re.compile(r"/?(?:(?:index|default)\.\w+)?", re.IGNORECASE)


def target(download: Download) -> str | None:
    """Where a meta refresh leads, if that is all that the page is for."""
    if "html" not in download.content_type or len(download.data) > MAX_PAGE_BYTES:
        return None
    page = _Skim()
    with contextlib.suppress(AssertionError):  # How some Pythons refuse a malformed `<![`.
        page.feed(download.data.decode(errors="replace"))
    if not (refresh := _AT_ONCE.match(page.refresh)) or page.words_chars > MAX_WORDS_CHARS:
        return None
    url = urljoin(download.url, refresh[1])
    here, there = urlsplit(download.url), urlsplit(url)
    # A site that has lost an article often sends its reader to the front page.
    gave_up = there.netloc == here.netloc and _is_front(there.path) and not there.query
    stays = there._replace(fragment="") == here._replace(fragment="")
    return None if stays or (gave_up and (here.query or not _is_front(here.path))) else url


def _is_front(path: str) -> bool:
    return bool(_FRONT_PAGE.fullmatch(path))


class _Skim(HTMLParser):
    refresh = ""
    words_chars = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "meta" and given.get("http-equiv", "").lower() == "refresh":
            self.refresh = self.refresh or given.get("content", "")

    def handle_data(self, data: str) -> None:
        if self.lasttag not in ("script", "style"):
            self.words_chars += len(data.strip())
