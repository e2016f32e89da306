"""Text as the search sees it. The stored index depends on `terms_in` and `stem`."""

import re
from collections import Counter
from collections.abc import Iterator
from operator import add

from shared.text.folding import plain

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
"""Chinese, Japanese and Korean, which are searched by pairs of characters."""
_RUN = re.compile(rf"([{_UNSPACED}]+)|(\d+|[^\W\d_{_UNSPACED}]+)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_BREAKS = ("\n\n", "\n", "。", ". ", "！", "？", "；", "，", " ")
PREFIXES = (3, 4, 5)
"""A word is also filed under these beginnings, so that `tonko` finds `tonkotsu`."""


def folded(text: str) -> str:
    return _THOUSANDS.sub("", plain(text).casefold().replace("臺", "台"))


def terms_in(text: str) -> Counter[str]:
    """What the index files a text under."""
    found: Counter[str] = Counter()
    for run, word in _RUN.findall(folded(text)):
        if run:
            found.update([*run, *map(add, run, run[1:])])
        else:
            found.update({word[:size] for size in PREFIXES} if word.isalpha() else [word])
    return found


def asked_in(query: str) -> list[str]:
    """A query's pairs of characters, its words, and the characters that stand alone."""
    found: list[str] = []
    for run, word in _RUN.findall(folded(query)):
        found += map(add, run, run[1:]) if len(run) > 1 else [run or word]
    return list(dict.fromkeys(found))


def characters_of(term: str) -> str:
    """Those of a pair. Any other term has none."""
    return term if re.fullmatch(f"[{_UNSPACED}]{{2}}", term) else ""


def stem(term: str) -> str:
    """What to look a query's term up under."""
    return term[: PREFIXES[-1]] if term.isalpha() else term


def occurrences(term: str, text: str) -> int:
    """In folded text. A number or a short word must be whole, and a longer word may go on."""
    if not (count := text.count(term)) or re.match(f"[{_UNSPACED}]", term):
        return count
    same = r"\d" if term.isdigit() else rf"[^\W\d_{_UNSPACED}]"
    may_go_on = term.isalpha() and len(term) >= PREFIXES[0]
    return len(re.findall(f"(?<!{same}){re.escape(term)}" + f"(?!{same})" * (not may_go_on), text))


def pieces(text: str, size: int) -> Iterator[str]:
    """The text in pieces of up to `size`, cut at the largest break. Joined, they give it back."""
    start = 0
    while len(text) - start > size:
        ends = (text.rfind(each, start + size // 2, start + size) + len(each) for each in _BREAKS)
        end = next((each for each in ends if each > start + size // 2), start + size)
        yield text[start:end]
        start = end
    if text[start:]:
        yield text[start:]
