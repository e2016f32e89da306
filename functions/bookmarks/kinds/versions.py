"""Finding the earlier versions of a document. Only code compares them, by title and opening."""

import math
from dataclasses import dataclass, replace

from functions.bookmarks.kinds import terms
from functions.bookmarks.kinds.documents import Document
from functions.bookmarks.kinds.library import PART_CHARS, Library, part_ids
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


def is_called_as(old: Document, title: str) -> bool:
    """Whether a later title has its name. One that the user gave counts, and not the file's."""
    return old.title.partition(JOINER)[0] in title.split(JOINER)


def namesakes(library: Library, title: str) -> list[Record[Document]]:
    """The documents that have this title, or share a half of it. The newest first."""
    names = set(title.split(JOINER)) - {""}
    found = _matching(library, title) if names else []
    same = (each for each in found if names & set(each.value.title.split(JOINER)))
    return sorted(same, key=lambda each: -each.at)


def earlier(
    library: Library, title: str, text: str, id: str, wish: Replacing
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
    # Unrelated files can share a name such as scan.pdf, so their texts have to be alike as well.
    alike = {id for id, each in matching.items() if _opens_alike(library, each, text)}
    versions = {id for id in alike if is_called_as(matching[id].value, title)}
    likely = (named & same.keys()) or (named | versions)
    dated = [matching[id] for id in likely if wish.old_from <= matching[id].at < wish.old_until]
    if len(dated) == 1:
        return dated, True
    plausible = same | {
        id: each
        for id, each in matching.items()
        if id in alike or _words(keyword) & _words(each.value.title) or id in named
    }
    return sorted(plausible.values(), key=lambda each: each.id not in likely), False


def _opens_alike(library: Library, old: Record[Document], text: str) -> bool:
    """Whether half the words of the shorter opening are in the other."""
    first = "".join(each.value.text for each in library.parts.get_all(part_ids(old)[:1]))
    fewer, more = sorted([_words(first), _words(text[:PART_CHARS])], key=len)
    return 2 * len(fewer & more) >= len(fewer) > 0


def _words(text: str) -> set[str]:
    """Without numbers, which are what changes between versions."""
    return {each for each in terms.asked_in(text) if not each.isdigit()}


def _matching(library: Library, query: str) -> list[Record[Document]]:
    return [each.document for each in Search(library, query).page()[0]]
