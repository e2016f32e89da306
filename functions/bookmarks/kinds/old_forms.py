"""Bookmarks as releases 1.0 and 1.1 stored them: a document each, and an index of their text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar

from shared.base import codec
from shared.records import Adopted, Books, OldForm
from shared.storage.store import LAST_RANK, IndexFields, Row, Store


@dataclass(frozen=True)
class Bookmark:
    COLLECTION: ClassVar[str] = "bookmarks"
    chat: str
    url: str
    at: float
    title: str = ""
    summary: str = ""
    messages: tuple[str, ...] = ()
    warning: str = ""


@dataclass(frozen=True)
class BookmarkShard:
    COLLECTION: ClassVar[str] = "bookmark_index"
    texts: dict[str, str] = field(default_factory=dict)
    messages: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def filing(self) -> IndexFields:
        return IndexFields()


class Bookmarks(OldForm):
    PAGE = 25
    """Each may rewrite another shard of the index, and a commit has a limit."""

    def rows(self, store: Store, chat: str) -> list[Row]:
        return store.ranked(self.collection, f"{chat}/", f"{chat}/{LAST_RANK}", self.PAGE)

    def records(self, kind: type[Any], row: Row, books: Books) -> Iterable[Adopted]:
        for id in books.batch.get_all(BookmarkShard, _shard_ids(books.chat)):
            books.batch.put(BookmarkShard, id, None)
        old = codec.loads(Bookmark, row.body)
        value = kind(old.title, old.url, old.summary, old.warning)
        return [Adopted(value, row.id, old.at, messages=old.messages)]


class LeftoverShards(OldForm):
    """The old index goes with its bookmarks. A crash could leave it words with no bookmark."""

    def rows(self, store: Store, chat: str) -> list[Row]:
        if chat not in map(self.chat_of, store.scan(self.collection, f"{chat}:", 1)):
            return []
        return list(store.get(self.collection, _shard_ids(chat)).values())

    def chat_of(self, row: Row) -> str:
        return row.id.partition(":")[0]

    def records(self, kind: type[Any], row: Row, books: Books) -> Iterable[Adopted]:
        return []


def _shard_ids(chat: str) -> list[str]:
    return [f"{chat}:{number}" for number in range(32)]
