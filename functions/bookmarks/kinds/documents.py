"""What a library holds: a record for each document, and its text in further records."""

from dataclasses import dataclass
from typing import Any

from functions.bookmarks.kinds import index, old_forms
from shared.outcomes import StepError
from shared.records import Books, Derived, Kind, Reader, Record, Verb
from shared.text import addresses
from shared.texts import Texts

MAX_DOCUMENTS = 10_000
MAX_CHARACTERS = 10_000_000
"""Of all of a chat's searchable text. It keeps a shard of the index near 350 kB."""
TOPIC = "library"
"""In the overview, which tells triage that there is something to look in."""


@dataclass(frozen=True)
class Size(Derived):
    documents: int = 0
    characters: int = 0


@dataclass(frozen=True)
class Searchable(Kind):
    GROUP_KEEPS = True
    OUTSIDE = True

    def words(self) -> str:
        """What a search finds it by."""
        raise NotImplementedError

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        old, new = (each.value.words() if each else "" for each in (before, after))
        if record := after or before:
            index.file(books, record.id, record.at, new if after else None)
        more = (bool(after) - bool(before)) * (cls is Document)
        size = books.derived(Size)
        books.keep(Size(size.documents + more, size.characters + len(new) - len(old)))
        if more:
            books.count(TOPIC, "documents", more)

    @classmethod
    def check(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        size = books.derived(Size)
        if after and (size.documents > MAX_DOCUMENTS or size.characters > MAX_CHARACTERS):
            raise StepError("bookmarks.full", documents=MAX_DOCUMENTS, characters=MAX_CHARACTERS)


@dataclass(frozen=True)
class Document(Searchable):
    """Add and delete one through `Library`, which keeps its parts in step."""

    OLD_FORM = old_forms.Bookmarks(old_forms.Bookmark.COLLECTION)
    title: str = ""
    url: str = ""
    summary: str = ""
    warning: str = ""
    """The scam warning that the link got when it was read. Show `caution` instead."""
    source: str = "link"
    """What it was: a `link`, `file`, `photo`, `voice` note, `answer` or `note`."""
    parts: int = 0
    """How many `Part` records hold its text. Their ids are its own, a dot and a number from 1."""

    def caution(self, texts: Texts) -> str:
        """A link that was never read, or was saved by release 1.0, is judged by its address."""
        if self.warning or not self.url:
            return self.warning
        from shared import evidence  # Every function loads this file, and few need the rules.

        return evidence.warning(evidence.examine([self.url]), texts)

    def name(self, texts: Texts) -> str:
        """A likely scam is never shown by its own title, or as a link."""
        if self.url and self.caution(texts):
            from shared import evidence

            return evidence.unlinked(addresses.host(self.url))
        return self.title or self.url

    def words(self) -> str:
        return "\n".join(filter(None, [self.title, self.summary, self.url[:200]]))

    def line(self, reader: Reader) -> str:
        return self.name(reader.texts)

    def heading(self, verb: Verb, reader: Reader) -> str:
        return reader.texts("bookmarks.saved") if verb == "added" else super().heading(verb, reader)


@dataclass(frozen=True)
class Part(Searchable):
    OLD_FORM = old_forms.LeftoverShards(old_forms.BookmarkShard.COLLECTION)
    text: str

    def words(self) -> str:
        return self.text

    def line(self, reader: Reader) -> str:
        return ""
