"""Keeping, reading and deleting whole documents."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from functions.bookmarks.kinds import index, sheets, terms
from functions.bookmarks.kinds.documents import Cells, Document, Part, Size
from shared.outcomes import StepError
from shared.records import Record
from shared.records.access import Records
from shared.records.draft import MAX_OPERATIONS, Draft
from shared.text import addresses
from shared.text.truncation import clip
from shared.turns import digest

KEPT = "kept:"
"""Before a document's id, where a step names it in place of a file."""
MAX_TITLE_CHARS = 120
MAX_SUMMARY_CHARS = 1000
MAX_TEXT_CHARS = 500_000
PART_CHARS = 4000
_MAX_PARTS_DELETED = 240
"""At a time. A deleted record keeps its text for Undo, so this bounds the size of the commit."""
_PARTS_TO_A_PIECE = sheets.PIECE_BYTES // (3 * PART_CHARS)


class Library:
    """One chat's. What it changes is staged in the draft."""

    def __init__(self, draft: Draft, on_read: Callable[[], None] = lambda: None) -> None:
        self.draft = draft
        self.documents = Records(draft, Document, on_read)
        self.parts = Records(draft, Part, on_read)
        self.cells = Records(draft, Cells, on_read)

    @property
    def size(self) -> Size:
        return self.draft.archive.derived(Size)

    def id_of(self, url: str, text: str = "") -> str:
        """The same link, or the same text, is kept once. Release 1.0 gave links these ids."""
        return digest(self.draft.turn.chat, addresses.canonical(url) if url else text)

    def keep(self, document: Document, text: str = "", packed: str = "") -> Record[Document]:
        """It replaces any earlier copy. `packed` is a spreadsheet, from `sheets.packed`."""
        if len(packed) > sheets.MAX_PACKED_BYTES:
            raise StepError("bookmarks.sheet_too_large", megabytes=sheets.MAX_PACKED_BYTES // 10**6)
        if len(text) > MAX_TEXT_CHARS:
            raise StepError("bookmarks.too_long", limit=MAX_TEXT_CHARS)
        id, pieces = self.id_of(document.url, packed or text), list(terms.pieces(text, PART_CHARS))
        if earlier := self.documents.get(id):
            self.delete(earlier, replaced=True)
        title = clip(" ".join(document.title.split()), MAX_TITLE_CHARS)
        summary = clip(document.summary, MAX_SUMMARY_CHARS)
        cells = tuple(
            self.cells.add(Cells(packed[start : start + sheets.PIECE_BYTES])).id
            for start in range(0, len(packed), sheets.PIECE_BYTES)
        )
        document = replace(document, title=title, summary=summary, parts=len(pieces), cells=cells)
        kept = self.documents.add(document, id)
        self.parts.get_all(part_ids(kept))  # One call to the store, in place of one for each.
        for part_id, piece in zip(part_ids(kept), pieces, strict=True):
            self.parts.add(Part(piece, until=document.until), part_id)
        return kept

    def text_of(self, document: Record[Document]) -> str:
        return "".join(each.value.text for each in self.parts.get_all(part_ids(document)))

    def sheets_of(self, document: Record[Document]) -> str:
        """For `sheets.unpacked`. Empty unless it is a spreadsheet."""
        return "".join(each.value.packed for each in self.cells.get_all(document.value.cells))

    def delete(self, *documents: Record[Document], replaced: bool = False) -> None:
        """The core does not ask first, since its card could spare a document but not its parts."""
        ids = [id for each in documents for id in part_ids(each)]
        self.parts.delete(*self.parts.get_all(ids), replaced=replaced)
        cells = self.cells.get_all([id for each in documents for id in each.value.cells])
        self.cells.delete(*cells, replaced=replaced)
        self.documents.delete(*documents, replaced=replaced)
        self.draft.ask_first = False

    def listed(self) -> list[index.Entry]:
        """Every document, in the order in which deleting them touches the fewest shards."""
        entries, _ = index.scan(self.draft.archive, self.size.characters, ())
        return [each for each in entries if each.id == each.document]

    def next_to_clear(self, before: float) -> Sequence[Record[Document]]:
        """As many of the documents kept before a time as one change can delete."""
        ids = [each.id for each in self.listed() if each.at <= before]
        chosen: list[Record[Document]] = []
        parts = 0
        for each in self.documents.get_all(ids[: MAX_OPERATIONS - _MAX_PARTS_DELETED]):
            parts += each.value.parts + len(each.value.cells) * _PARTS_TO_A_PIECE
            if chosen and parts > _MAX_PARTS_DELETED:
                break
            chosen.append(each)
        return chosen


def part_ids(document: Record[Document]) -> list[str]:
    return [f"{document.id}.{number}" for number in range(1, document.value.parts + 1)]
