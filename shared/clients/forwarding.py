"""Pages that do nothing but send the reader on, as short-link services and moved sites have."""

import contextlib
import re
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from shared.clients.fetch import Download

MAX_PAGE_BYTES = 8192
MAX_TEXT_CHARS = 300

# An error page waits longer than a second, so that it can be read first.
_IMMEDIATE_REFRESH = re.compile(
    r"""\s*[01](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"\s]+)""", re.IGNORECASE
)
_FRONT_PAGE = re.compile(r"/?(?:(?:index|default)\.\w+)?", re.IGNORECASE)


def target(download: Download) -> str | None:
    """Where a meta refresh leads, if that is all that the page is for."""
    if "html" not in download.content_type or len(download.data) > MAX_PAGE_BYTES:
        return None
    page = _RefreshFinder()
    with contextlib.suppress(AssertionError):  # How some Pythons refuse a malformed `<![`.
        page.feed(download.data.decode(errors="replace"))
    if not (refresh := _IMMEDIATE_REFRESH.match(page.refresh)) or page.text_chars > MAX_TEXT_CHARS:
        return None
    url = urljoin(download.url, refresh[1])
    here, there = urlsplit(download.url), urlsplit(url)
    # A site that has lost an article often sends its reader to the front page.
    to_front_page = there.netloc == here.netloc and _is_front(there.path) and not there.query
    stays = there._replace(fragment="") == here._replace(fragment="")
    return None if stays or (to_front_page and (here.query or not _is_front(here.path))) else url


def _is_front(path: str) -> bool:
    return bool(_FRONT_PAGE.fullmatch(path))


class _RefreshFinder(HTMLParser):
    refresh = ""
    text_chars = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "meta" and given.get("http-equiv", "").lower() == "refresh":
            self.refresh = self.refresh or given.get("content", "")

    def handle_data(self, data: str) -> None:
        if self.lasttag not in ("script", "style"):
            self.text_chars += len(data.strip())
