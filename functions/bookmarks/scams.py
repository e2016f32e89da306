"""A bookmark of a likely scam keeps its warning, and is never shown as a link or by its title."""

from shared import evidence
from shared.storage.bookmarks import Bookmark
from shared.text import links
from shared.texts import Texts


def warning(bookmark: Bookmark, texts: Texts) -> str:
    """A link that was never read, or was saved by an earlier release, is judged by its address."""
    return bookmark.warning or evidence.warning(evidence.examine([bookmark.url]), texts)


def name(bookmark: Bookmark, texts: Texts) -> str:
    if warning(bookmark, texts):
        return evidence.unlinked(links.host(bookmark.url))
    return bookmark.title or bookmark.url
