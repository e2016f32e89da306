"""BM25 over a library. The index picks candidates, and their own text ranks them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from functions.bookmarks.kinds import index, terms
from functions.bookmarks.kinds.documents import Document
from functions.bookmarks.kinds.library import Library
from shared.records import Record
from shared.text.truncation import clip

K1, B = 1.2, 0.75
CHARACTER_WEIGHT = 0.3
MAX_QUERY_CHARS = 1000
MAX_TERMS = 64
PASSAGE_CHARS = 800
PAGE_SIZE = 10
CANDIDATES = 30
"""How many documents are read and ranked together."""
_PARTS_READ = 3
"""Of each candidate, for a list of documents."""


@dataclass(frozen=True)
class Match:
    document: Record[Document]
    passage: str
    score: float
    place: tuple[int, int] = (0, 0)
    """Its part and its number within that. Part 0 is the document's summary."""
    has_every_word: bool = False
    """Whether its document has all the query's words."""


class Search:
    def __init__(
        self, library: Library, query: str, related: Sequence[str] = (), loose: bool = False
    ) -> None:
        """`related` are other words that the text may use.

        With `loose`, a single Chinese character matches too. That suits a model, which can tell
        when a passage is beside the point.
        """
        self._library = library
        query = query[:MAX_QUERY_CHARS]
        self._words = [word for word in terms.folded(query).split() if terms.asked_in(word)]
        self._asked = terms.asked_in(query)[:MAX_TERMS]
        everything = dict.fromkeys(
            [*self._asked, *terms.asked_in(" ".join(related)[:MAX_QUERY_CHARS])], 1.0
        )
        if loose:
            characters = (each for term in everything for each in terms.characters_of(term))
            everything |= {each: CHARACTER_WEIGHT for each in characters if each not in everything}
        self._weights: dict[str, float] = {}
        self._holders: dict[str, set[str]] = {}
        """By term, the documents that may hold it."""
        shares = dict(islice(everything.items(), MAX_TERMS))
        self._ranked = self._estimated(shares) if shares else []

    def keep_between(self, start: float, end: float) -> bool:
        """Leave out what was kept at other times, unless that is all. Whether any was kept then."""
        within = [each for each in self._ranked if start <= each.at < end]
        self._ranked = within or self._ranked
        return bool(within)

    def page(self, start: int = 0) -> tuple[list[Match], int]:
        """Documents by their best passage, those with all the words first.

        Also gives the next page's `start`, or 0 if there is none.
        """
        by_document: dict[str, list[index.Entry]] = defaultdict(list)
        for entry in self._ranked:
            by_document[entry.document].append(entry)
        ids = sorted(by_document, key=lambda id: not self._may_have_every_word(id))
        found: list[tuple[int, Match]] = []
        for first in range(start - start % CANDIDATES, len(ids), CANDIDATES):
            wanted = [e for id in ids[first:][:CANDIDATES] for e in by_document[id][:_PARTS_READ]]
            best = enumerate(self._best_of_each(self._passages(wanted)), first)
            found += [(place, match) for place, match in best if place >= start]
            if len(found) > PAGE_SIZE:
                break
        rest = found[PAGE_SIZE][0] if len(found) > PAGE_SIZE else 0
        return [match for _, match in found[:PAGE_SIZE]], rest

    def passages(self, start: float = 0, end: float = math.inf) -> list[Match]:
        """The best first. Those of documents kept between the two times go ahead of the rest."""
        ranked = sorted(self._ranked, key=lambda each: not start <= each.at < end)
        wanted = dict.fromkeys([*ranked[:CANDIDATES], *self._ranked[: CANDIDATES // 3]])
        found = [each for each in self._passages(list(wanted)) if each.score]
        complete = {each.document.id for each in self._best_of_each(found) if each.has_every_word}
        found = [replace(each, has_every_word=each.document.id in complete) for each in found]
        return sorted(found, key=lambda each: not start <= each.document.at < end)

    def excerpt(self, passage: str, size: int) -> str:
        """The stretch of a passage that matches best."""
        pieces = list(terms.pieces(" ".join(passage.split()), size // 2)) or [""]
        scores = [self._score(terms.folded(each), 1) for each in pieces]
        best = scores.index(max(scores))
        return clip("…" * bool(best) + "".join(pieces[best:]), size)

    def _estimated(self, asked: dict[str, float]) -> list[index.Entry]:
        """The entries that may match, by the BM25 that their filters allow."""
        library, stems = self._library, [terms.stem(term) for term in asked]
        wanted = [*stems, *map(index.starred, stems)]
        entries, holders = index.scan(library.draft.archive, library.size.characters, wanted)
        total = len({each.document for each in entries})
        average = sum(each.size for each in entries) / max(total, 1)
        norms = {each.id: K1 * (1 - B + B * each.size / average) for each in entries}
        scores: defaultdict[str, float] = defaultdict(float)
        for term, share in asked.items():
            holding = holders[terms.stem(term)]
            often = {each.id for each in holders[index.starred(terms.stem(term))]}
            documents = {each.document for each in holding}
            weight = share * math.log(1 + (total - len(documents) + 0.5) / (len(documents) + 0.5))
            self._weights[term] = weight
            for id, _, _, _ in holding:
                count = index.OFTEN + 1 if id in often else 1
                scores[id] += weight * count / (count + norms[id])
            self._holders[term] = documents
        found = [each for each in entries if each.id in scores]
        return sorted(found, key=lambda each: (-scores[each.id], -each.at))

    def _passages(self, entries: list[index.Entry]) -> list[Match]:
        """All the passages of these entries, the best first, and of equals the newest."""
        library, ids = self._library, list(dict.fromkeys(each.document for each in entries))
        documents = {each.id: each for each in library.documents.get_all(ids)}
        texts = [(each, 0, each.value.summary) for each in documents.values()]
        parts = {each.id: each.document for each in entries if each.id != each.document}
        # Of a document that matches only by its name, the start is read.
        starts = [
            f"{id}.1" for id, e in documents.items() if e.value.parts and id not in parts.values()
        ]
        for part in library.parts.get_all([*parts, *starts]):
            id, _, number = part.id.partition(".")
            texts += [(documents[id], int(number), part.value.text)] if id in documents else []
        passages = [
            (document, (part, number), passage)
            for document, part, text in texts
            for number, passage in enumerate(list(terms.pieces(text, PASSAGE_CHARS)) or [""])
        ]
        folded = [terms.folded(_titled(each, place, text)) for each, place, text in passages]
        # A title by itself would otherwise count as a very short, and so a very good, passage.
        lengths = [max(len(each), PASSAGE_CHARS // 4) for each in folded]
        average = sum(lengths) / max(len(lengths), 1)
        found = [
            Match(document, passage, self._score(text, length / average), place)
            for (document, place, passage), text, length in zip(
                passages, folded, lengths, strict=True
            )
        ]
        return sorted(found, key=lambda each: (-each.score, -each.document.at))

    def _score(self, text: str, relative_length: float) -> float:
        norm = K1 * (1 - B + B * relative_length)
        counts = ((terms.occurrences(term, text), w) for term, w in self._weights.items())
        return sum(weight * count / (count + norm) for count, weight in counts if count)

    def _best_of_each(self, passages: list[Match]) -> list[Match]:
        by_document: dict[str, list[Match]] = defaultdict(list)
        for each in passages:
            if each.score:
                by_document[each.document.id].append(each)
        best = []
        for own in by_document.values():
            shown = max(own, key=self._worth_showing)
            best.append(replace(shown, has_every_word=self._has_every_word(own)))
        return sorted(best, key=lambda each: not each.has_every_word)

    def _worth_showing(self, match: Match) -> tuple[bool, bool]:
        """One that matches without its title, and of those the document's own text."""
        matches = bool(self._score(terms.folded(match.passage), 1))
        return matches, bool(match.place[0] if matches else match.passage)

    def _may_have_every_word(self, id: str) -> bool:
        return bool(self._asked) and all(id in self._holders[term] for term in self._asked)

    def _has_every_word(self, passages: list[Match]) -> bool:
        document = passages[0].document
        text = terms.folded("\n".join([document.value.words(), *(e.passage for e in passages)]))
        if document.value.parts > _PARTS_READ:  # The rest was not read, so the index decides.
            return self._may_have_every_word(document.id)
        return bool(self._words) and all(word in text for word in self._words)


def _titled(document: Record[Document], place: tuple[int, int], passage: str) -> str:
    value = document.value
    return f"{value.title}\n{passage}\n{value.url[:200] if place == (0, 0) else ''}"


def joined(passages: list[Match]) -> str:
    """One document's, in their order. A summary stands in only where none of its text matches."""
    own = [each for each in passages if each.place[0]] or passages
    return "\n[…]\n".join(each.passage for each in sorted(own, key=lambda each: each.place))
