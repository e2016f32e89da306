"""Keeping, reading and deleting whole documents."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from functions.bookmarks.kinds import index, terms
from functions.bookmarks.kinds.documents import Document, Part, Size
from shared.outcomes import StepError
from shared.records import Record
from shared.records.access import Records
from shared.records.draft import MAX_OPERATIONS, Draft
from shared.text import addresses
from shared.text.truncation import clip
from shared.turns import digest

MAX_TITLE_CHARS = 120
MAX_SUMMARY_CHARS = 1000
MAX_TEXT_CHARS = 500_000
PART_CHARS = 4000
_MAX_PARTS_DELETED = 240
"""At a time. A deleted record keeps its text for Undo, so this bounds the size of the commit."""


class Library:
    """One chat's. What it changes is staged in the draft."""

    def __init__(self, draft: Draft, on_read: Callable[[], None] = lambda: None) -> None:
        self.draft = draft
        self.documents = Records(draft, Document, on_read)
        self.parts = Records(draft, Part, on_read)

    @property
    def size(self) -> Size:
        return self.draft.archive.derived(Size)

    def id_of(self, url: str, text: str = "") -> str:
        """The same link, or the same text, is kept once. Release 1.0 gave links these ids."""
        return digest(self.draft.turn.chat, addresses.canonical(url) if url else text)

    def keep(
        self, document: Document, text: str = "", messages: tuple[str, ...] = ()
    ) -> Record[Document]:
        """It replaces any earlier copy. Unsending one of `messages` erases it too."""
        if len(text) > MAX_TEXT_CHARS:
            raise StepError("bookmarks.too_long", limit=MAX_TEXT_CHARS)
        id, pieces = self.id_of(document.url, text), list(terms.pieces(text, PART_CHARS))
        if earlier := self.documents.get(id):
            self.delete(earlier)
        messages = tuple(dict.fromkeys([*self.draft.messages, *messages]))
        title = clip(" ".join(document.title.split()), MAX_TITLE_CHARS)
        summary = clip(document.summary, MAX_SUMMARY_CHARS)
        document = replace(document, title=title, summary=summary, parts=len(pieces))
        kept = self.documents.add(document, id, messages=messages)
        self.parts.get_all(part_ids(kept))  # One call to the store, in place of one for each.
        for part_id, piece in zip(part_ids(kept), pieces, strict=True):
            self.parts.add(Part(piece), part_id, messages=messages)
        return kept

    def text_of(self, document: Record[Document]) -> str:
        return "".join(each.value.text for each in self.parts.get_all(part_ids(document)))

    def delete(self, *documents: Record[Document]) -> None:
        """The core does not ask first, since its card could spare a document but not its parts."""
        ids = [id for each in documents for id in part_ids(each)]
        self.parts.delete(*self.parts.get_all(ids))
        self.documents.delete(*documents)
        self.draft.ask_first = False

    def next_to_clear(self, before: float) -> Sequence[Record[Document]]:
        """As many of the documents kept before a time as one change can delete."""
        entries = index.entries(self.draft.archive)  # In this order they touch the fewest shards.
        ids = [each.id for each in entries if each.id == each.document and each.at <= before]
        chosen: list[Record[Document]] = []
        parts = 0
        for each in self.documents.get_all(ids[: MAX_OPERATIONS - _MAX_PARTS_DELETED]):
            parts += each.value.parts
            if chosen and parts > _MAX_PARTS_DELETED:
                break
            chosen.append(each)
        return chosen


def part_ids(document: Record[Document]) -> list[str]:
    return [f"{document.id}.{number}" for number in range(1, document.value.parts + 1)]
