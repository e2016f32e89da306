"""Splitting a message into clauses, each of which may be a separate request."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from infra.standins.wordlists import forecasts, places, speech
from infra.standins.wordlists.spelling import fold
from infra.standins.wordlists.summaries import ABOUT_THE_LINK, LINK
from infra.standins.wordlists.topics import wanted_agent
from infra.standins.wordlists.words import Words

MAX_JOINTS = 6

_JOINERS = Words("""
    然後, 另外, 順便, 並且, 接著, 同時, 對了, 以及, and then, then, and also, also, plus, after that
""")
_ITEM_NUMBER = r"[1-9][.、)](?!\d)"
_BREAK = re.compile(
    rf"[,;?!。\n{LINK}]+|(?<!\d)\.(?= |$)| (?={_ITEM_NUMBER})|(?<=嗎)(?![?,;!。\n])"
    r"|(?<!^)(?=[再並](?:幫|告訴|查|找|給|推薦|把|摘要)|還有(?![什哪多沒幾位]|.{0,6}嗎))"
)
_LEADING = re.compile(f"^(?:還有|[再並和跟]|and |{_ITEM_NUMBER})")
# 和 is part of 中和, 和平 and 和牛 too.
_AND = re.compile(
    r"(?<![中永安昭])和(?![平牛美歌])|跟(?!我)|還有| and |(?<=[^\x00-\x7f]) +(?=[^\x00-\x7f])"
)


@dataclass(frozen=True)
class Clause:
    start: int
    """Where it begins in the text as typed."""
    folded: str
    joined: bool
    """Whether a word such as 另外, before or after it, sets it apart from its neighbour."""


def split(text: str) -> list[Clause]:
    """Each clause keeps its closing punctuation, and loses the word that joined it on."""
    letters = [fold(character) for character in text]
    typed_at = [index for index, letter in enumerate(letters) for _ in letter]
    folded = "".join(letters)
    cuts = {0, *(found.end() for found in _BREAK.finditer(folded))}
    cuts |= {found.start() for found in _JOINERS.find_all(folded)}
    cuts |= {cut for start, end in _spans(cuts, folded) for cut in _between(folded, start, end)}
    spans = _spans(cuts, folded)
    pieces = [folded[start:end].strip() for start, end in spans]
    bare = [_LEADING.sub("", _JOINERS.remove(piece)).strip() for piece in pieces]
    joins = {index for index in range(1, len(pieces)) if bare[index] != pieces[index]}
    return [
        Clause(typed_at[start], bare[index], joined=bool({index, index + 1} & joins))
        for index, (start, _) in enumerate(spans)
    ]


def _spans(cuts: set[int], text: str) -> list[tuple[int, int]]:
    starts = sorted(cut for cut in cuts if cut < len(text))
    return list(zip(starts, [*starts[1:], len(text)], strict=False))


def _between(text: str, start: int, end: int) -> Iterator[int]:
    """Where to split at an "and": only if both sides are requests, as it usually joins nouns."""
    for joint in list(_AND.finditer(text, start, end))[:MAX_JOINTS]:
        left, right = text[start : joint.start()], text[joint.end() : end]
        if _both_ask(left, right, by_a_space=joint[0].isspace()):
            yield joint.start()
            start = joint.end()


def _both_ask(left: str, right: str, *, by_a_space: bool) -> bool:
    first, second = wanted_agent(left), wanted_agent(right)
    if first and second:
        return first != second
    if not first and not second:
        return False
    other = right if first else left
    if ABOUT_THE_LINK.search(other):
        return True
    if by_a_space:  # People type a space for a comma, but also between search terms.
        return bool(speech.REQUEST.search(other) and forecasts.unknown_words(other))
    if "weather" in (first, second):
        # Beside a forecast, anything but another place or day is another subject.
        subject = places.KINDS.search(other) or speech.REQUEST.search(other)
        return bool(forecasts.unknown_words(other) and (subject or not other.isascii()))
    return speech.REQUEST.starts(right) and bool(first or speech.REQUEST.search(left))
