"""Word lists, in which the routing rules are written."""

import re
from collections.abc import Iterator
from functools import cached_property

from infra.standins.wordlists.spelling import fold

_GAP = "…"
_NOT_A_WORD = re.compile(r"[\W\d_]+")


class Words:
    """Phrases to look for in folded text, separated by commas or line ends.

    `…` is a gap of a few words, and `……` a long one. `^` and `$` tie a phrase to the start or end
    of the text, punctuation aside. English matches whole words, with or without a final s.
    """

    def __init__(self, *listings: "str | Words") -> None:
        self._listing: str = ",".join(
            each if isinstance(each, str) else each._listing for each in listings
        )

    def search(self, text: str) -> re.Match[str] | None:
        """The first phrase in the text; of several at one place, the longest."""
        return next(self.find_all(text), None)

    def find_all(self, text: str) -> Iterator[re.Match[str]]:
        return self._pattern(text).finditer(text)

    def starts(self, text: str) -> bool:
        return bool(self._pattern(text).match(text.lstrip()))

    def remove(self, text: str) -> str:
        return self._pattern(text).sub(" ", text)

    def leftover(self, text: str) -> str:
        """What else the text says: its other words, without punctuation or numbers."""
        return _NOT_A_WORD.sub(" ", self.remove(text)).strip()

    @cached_property
    def _phrases(self) -> list[tuple[str, str]]:
        """Each phrase, longest first, with a piece that any match must contain."""
        # Folding would turn the gap's sign into three full stops.
        listed = fold(self._listing.replace(_GAP, "\0")).replace("\n", ",").split(",")
        phrases = sorted(filter(None, map(str.strip, listed)), key=len, reverse=True)
        return [(each, max(each.strip("^$").split("\0"), key=len)) for each in phrases]

    def _pattern(self, text: str) -> re.Pattern[str]:
        # Compiling only the phrases that could match keeps a cold start short.
        possible = [_regex(phrase) for phrase, piece in self._phrases if piece in text]
        return re.compile("|".join(possible) or "(?!)")


def size(text: str) -> int:
    """In Chinese characters, with an English word counted as two."""
    return sum(2 if word.isascii() else 1 for word in re.findall(r"[a-z]+|[^\W\d_]", text))


def _regex(phrase: str) -> str:
    gap = ".{0,40}?" if phrase.isascii() else ".{0,14}?"
    parts = (part.split("\0") for part in phrase.strip("^$").split("\0\0"))
    body = ".{0,200}?".join(gap.join(map(_whole_words, pieces)) for pieces in parts)
    start = r"^\W{0,9}" if phrase.startswith("^") else ""
    return start + body + (r"(?=\W{0,9}$)" if phrase.endswith("$") else "")


def _whole_words(piece: str) -> str:
    before = "(?<![a-z])" if re.match("[a-z]", piece) else ""
    after = "s?(?![a-z])" if re.match("[a-z]", piece[-1]) else ""
    return before + re.escape(piece) + after
