"""What a library holds: a record for each document, and its text in further records."""

from dataclasses import dataclass, field, replace
from typing import Any

from functions.bookmarks.kinds import index, old_forms
from shared.outcomes import StepError
from shared.records import Books, Derived, Kind, Reader, Record, Verb
from shared.text import addresses
from shared.texts import Texts

MAX_DOCUMENTS = 10_000
MAX_CHARACTERS = 10_000_000
"""Of all of a chat's searchable text. It keeps a shard of the index near 350 kB."""
MAX_SHEET_BYTES = 200_000_000
"""Of all of a chat's spreadsheets, compressed."""
TOPIC = "library"
"""In the overview, which tells triage that there is something to look in."""


@dataclass(frozen=True)
class Size(Derived):
    documents: int = 0
    characters: int = 0
    sheet_bytes: int = 0
    tables: dict[str, float] = field(default_factory=dict)
    """When each spreadsheet was kept, by its id."""


@dataclass(frozen=True)
class Searchable(Kind):
    GROUP_KEEPS = True
    OUTSIDE = True
    until: float = field(default=0, kw_only=True)
    """When it expires. Only an answer that drew on Google Search or Maps does."""

    def expiry(self) -> float | None:
        return self.until or None

    def words(self) -> str:
        """What a search finds it by."""
        raise NotImplementedError

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        for record, by in ((before, -1), (after, 1)):
            if record:
                words = record.value.words()
                index.file(
                    books, record.id, record.at, words if by > 0 else None, record.value.until
                )
                record.value.count(books, record, by, len(words))

    def count(self, books: Books, record: Record[Any], by: int, characters: int) -> None:
        """What expires is not counted, since its going would never be noticed."""
        if not self.until:
            size = books.derived(Size)
            books.keep(replace(size, characters=size.characters + by * characters))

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
    """What it was: a `link`, `file`, `photo`, `recording`, `answer` or `note`. Of a video, or a
    page that refused us, there is only a `summary`."""
    parts: int = 0
    """How many `Part` records hold its text. Their ids are its own, a dot and a number from 1."""
    cells: tuple[str, ...] = ()
    """The ids of the `Cells` records that hold a spreadsheet."""
    uncalculated: bool = False
    """Whether that spreadsheet has formulas with no saved result."""

    def count(self, books: Books, record: Record[Any], by: int, characters: int) -> None:
        super().count(books, record, by, characters)
        books.count(TOPIC, "saved answers" if self.until else "documents", by)
        if not self.until:
            size = books.derived(Size)
            tables = {id: at for id, at in size.tables.items() if id != record.id}
            if self.cells:
                books.count(TOPIC, "spreadsheets", by)
                tables |= {record.id: record.at} if by > 0 else {}
            books.keep(replace(size, documents=size.documents + by, tables=tables))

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


@dataclass(frozen=True)
class Cells(Kind):
    """A piece of a spreadsheet, which `sheets.unpacked` opens once the pieces are joined."""

    GROUP_KEEPS = True
    OUTSIDE = True
    packed: str

    def line(self, reader: Reader) -> str:
        return ""

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        old, new = (len(each.value.packed) if each else 0 for each in (before, after))
        size = books.derived(Size)
        books.keep(replace(size, sheet_bytes=size.sheet_bytes + new - old))

    @classmethod
    def check(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        if after and books.derived(Size).sheet_bytes > MAX_SHEET_BYTES:
            raise StepError("bookmarks.sheets_full", megabytes=MAX_SHEET_BYTES // 10**6)
