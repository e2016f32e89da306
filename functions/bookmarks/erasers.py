"""How this agent's collections are erased. A group's bookmarks outlive /forget."""

from collections.abc import Iterator

from shared.erasure import Erasure, Removed, nothing_to_erase
from shared.runtime.services import Services
from shared.storage.bookmarks import Bookmark, Bookmarks, Shard
from shared.storage.documents import Documents


def _bookmarks(erasure: Erasure, documents: Documents, services: Services) -> Iterator[Removed]:
    bookmarks = Bookmarks(documents, erasure.chat)
    if erasure.user:
        if bookmarks.any_before(erasure.before):
            yield Removed(erasure.chat, 0)  # Time 0, since any earlier answer may have listed one.
        bookmarks.erase(erasure.before)
        return
    for _, bookmark in documents.each_tagged(Bookmark, erasure.tag):
        yield Removed(erasure.chat, bookmark.at)
        bookmarks.delete(bookmark)
    bookmarks.unindex(erasure.message)


ERASERS = {
    Bookmark.COLLECTION: _bookmarks,
    Shard.COLLECTION: nothing_to_erase("Erasing a bookmark erases its entry in the index."),
}
