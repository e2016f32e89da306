"""Finding the earlier versions of a document. Only code compares them, and by their titles."""

import math
from dataclasses import dataclass, replace

from functions.bookmarks.kinds import terms
from functions.bookmarks.kinds.documents import Document
from functions.bookmarks.kinds.library import Library
from functions.bookmarks.kinds.search import Search
from shared.arguments import Arguments
from shared.records import Record

JOINER = " · "
"""In a title, between the user's name for a document and its own."""


@dataclass(frozen=True)
class Replacing(Arguments):
    """For a step that keeps something: what the user said of the document that it replaces."""

    replaces: bool = False
    old_keyword: str = ""
    old_from: float = 0
    old_until: float = math.inf

    def for_each_of(self, count: int) -> "Replacing":
        """Several steps must not all replace the one document that a keyword names."""
        return self if count == 1 else replace(self, old_keyword="")


def is_named_for(document: Document, keyword: str) -> bool:
    return set(terms.asked_in(keyword)) <= set(terms.asked_in(document.title))


def namesakes(library: Library, title: str) -> list[Record[Document]]:
    """The documents that have this title, or share a half of it. The newest first."""
    names = set(title.split(JOINER)) - {""}
    found = _matching(library, title) if names else []
    same = (each for each in found if names & set(each.value.title.split(JOINER)))
    return sorted(same, key=lambda each: -each.at)


def earlier(
    library: Library, title: str, id: str, wish: Replacing
) -> tuple[list[Record[Document]], bool]:
    """What the document with this id may be a new version of, and whether the first surely is
    the one that the user wants replaced."""

    def others(found: list[Record[Document]]) -> dict[str, Record[Document]]:
        return {e.id: e for e in found if e.id != id and e.at < library.draft.turn.began}

    same, keyword = others(namesakes(library, title)), wish.old_keyword
    if not wish.replaces:
        return list(same.values()), False
    matching = others(_matching(library, keyword)) if keyword else same
    named = {id for id, each in matching.items() if keyword and is_named_for(each.value, keyword)}
    # Unrelated files can share a name such as scan.pdf, so a keyword has to match as well.
    likely = (named & same.keys()) or (named | (same.keys() & matching.keys()))
    dated = [matching[id] for id in likely if wish.old_from <= matching[id].at < wish.old_until]
    if len(dated) == 1:
        return dated, True
    return sorted((same | matching).values(), key=lambda each: each.id not in likely), False


def _matching(library: Library, query: str) -> list[Record[Document]]:
    return [each.document for each in Search(library, query).page()[0]]
