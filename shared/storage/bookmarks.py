"""A chat's saved links: a document each for paging, and a sharded index for searching."""

import math
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import ClassVar

from shared.outcomes import StepError
from shared.protocol.fan_in import message_tag
from shared.storage.documents import Documents
from shared.storage.ids import bookmark_id
from shared.storage.store import LAST_RANK, IndexFields, time_rank
from shared.text.truncation import clip

PAGE_SIZE = 10
MAX_TITLE_CHARS = 120
MAX_SUMMARY_CHARS = 1000
SHARDS = 32
"""Part of the stored format. Firestore has no text search, so a search reads every shard."""
MAX_SHARD_BYTES = 900_000


@dataclass(frozen=True)
class Bookmark:
    COLLECTION: ClassVar[str] = "bookmarks"
    chat: str
    url: str
    at: float
    title: str = ""
    summary: str = ""
    messages: tuple[str, ...] = ()
    """The LINE messages that saved it. Unsending one removes it."""
    warning: str = ""
    """The scam warning that the link got when it was read."""

    @property
    def id(self) -> str:
        return bookmark_id(self.chat, self.url)

    @property
    def cursor(self) -> str:
        return f"{time_rank(self.at)}{self.id}"

    def filing(self) -> IndexFields:
        tags = tuple(message_tag(self.chat, each) for each in self.messages)
        return IndexFields(rank=f"{self.chat}/{self.cursor}", tags=tags)


@dataclass(frozen=True)
class Shard:
    COLLECTION: ClassVar[str] = "bookmark_index"
    texts: dict[str, str] = field(default_factory=dict)
    """Each bookmark's searchable text, by its cursor."""
    messages: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """As in `Bookmark`, by cursor. An entry whose bookmark never landed must be erased too."""

    def keeping(self, wanted: Callable[[str], bool]) -> "Shard":
        """Only the entries with a wanted cursor."""
        return Shard(
            {key: text for key, text in self.texts.items() if wanted(key)},
            {key: ids for key, ids in self.messages.items() if wanted(key)},
        )

    def filing(self) -> IndexFields:
        return IndexFields()


class Bookmarks:
    def __init__(self, documents: Documents, chat: str) -> None:
        self._documents = documents
        self._chat = chat

    def find(self, url: str) -> Bookmark | None:
        return self._documents.get(Bookmark, Bookmark(self._chat, url, 0).id)

    def save(
        self,
        url: str,
        at: float,
        title: str = "",
        summary: str = "",
        messages: tuple[str, ...] = (),
        warning: str = "",
    ) -> Bookmark:
        """Save a link. An existing bookmark changes only to gain a text or a warning."""
        title, summary = clip(title, MAX_TITLE_CHARS), clip(summary, MAX_SUMMARY_CHARS)
        new = Bookmark(self._chat, url, at, title, summary, messages, warning)

        def change(stored: Bookmark | None) -> Bookmark:
            if stored and (stored.summary or not summary) and warning in ("", stored.warning):
                return stored
            old = stored or new
            saved = replace(old, title=title, summary=summary, warning=warning or old.warning)
            # The index first: a search skips a stray entry, but never finds an unindexed bookmark.
            self._index(saved, _searchable(f"{title}\n{summary}\n{clip(url, 200)}"))
            return saved

        return self._documents.update(Bookmark, new.id, change).value or new

    def delete(self, bookmark: Bookmark) -> None:
        # The index first: once the bookmark is gone, a repeat could not find its entry.
        self._index(bookmark, None)
        self._documents.delete(Bookmark, bookmark.id)

    def page(self, before: str = "", size: int = PAGE_SIZE) -> tuple[list[Bookmark], bool]:
        """The newest bookmarks older than a cursor, and whether more follow."""
        low, high = f"{self._chat}/", f"{self._chat}/{before or LAST_RANK}"
        found = list(self._documents.ranked(Bookmark, low, high, size + 1).values())
        return found[:size], len(found) > size

    def search(self, query: str, before: str = "") -> tuple[list[Bookmark], bool]:
        """Like `page`, over the bookmarks that contain every word of `query`."""
        words = _searchable(query[:MAX_SUMMARY_CHARS]).split()
        shards = self._documents.get_all(Shard, self._shard_ids()).values()
        hits = [
            cursor
            for shard in shards
            for cursor, text in shard.texts.items()
            if cursor < (before or LAST_RANK) and all(word in text for word in words)
        ]
        ids = [cursor[len(time_rank(0)) :] for cursor in sorted(hits, reverse=True)[:PAGE_SIZE]]
        return list(self._documents.get_all(Bookmark, ids).values()), len(hits) > PAGE_SIZE

    def any_before(self, before: float) -> bool:
        return bool(self._rows_before(before, 1))

    def erase(self, before: float = math.inf) -> None:
        """Delete the bookmarks that were saved before a time."""
        while rows := self._rows_before(before, 200):
            for row in rows:
                self._documents.delete(Bookmark, row)
        for id in self._documents.get_all(Shard, self._shard_ids()):
            self._documents.update(Shard, id, lambda shard: shard and _from(shard, _cursor(before)))

    def unindex(self, message: str) -> None:
        """Take what a message saved out of the index."""

        def change(shard: Shard | None) -> Shard | None:
            return shard and shard.keeping(lambda key: message not in shard.messages.get(key, ()))

        for id, shard in self._documents.get_all(Shard, self._shard_ids()).items():
            if change(shard) != shard:
                self._documents.update(Shard, id, change)

    def _rows_before(self, before: float, limit: int) -> list[str]:
        low, high = f"{self._chat}/", f"{self._chat}/{_cursor(before)}"
        return self._documents.ranked_ids(Bookmark, low, high, limit)

    def _index(self, bookmark: Bookmark, text: str | None) -> None:
        def change(shard: Shard | None) -> Shard:
            others = (shard or Shard()).keeping(lambda key: not key.endswith(bookmark.id))
            if text is None:
                return others
            texts = {**others.texts, bookmark.cursor: text}
            messages = {**others.messages, bookmark.cursor: bookmark.messages}
            size = sum(len(each.encode()) + 60 for each in texts.values())
            if size + sum(60 + 25 * len(ids) for ids in messages.values()) > MAX_SHARD_BYTES:
                raise StepError("bookmarks.full")
            return Shard(texts, messages)

        self._documents.update(Shard, self._shard_ids()[int(bookmark.id, 16) % SHARDS], change)

    def _shard_ids(self) -> list[str]:
        return [f"{self._chat}:{number}" for number in range(SHARDS)]


def _cursor(at: float) -> str:
    return time_rank(at) if at < math.inf else LAST_RANK


def _from(shard: Shard, cursor: str) -> Shard:
    return shard.keeping(lambda key: key >= cursor)


def _searchable(text: str) -> str:
    """Part of the stored format, so it does not follow the routing rules' wider folding."""
    return unicodedata.normalize("NFKC", text).casefold().replace("臺", "台")
