"""Text measured as LINE measures it, in UTF-16 units, and cut only between graphemes."""

import regex

_GRAPHEME = regex.compile(r"\X")
_BREAKS = ("\n\n", "\n", "。", ". ", " ")


def length(text: str) -> int:
    return len(text.encode("utf-16-le", errors="replace")) // 2


def split(text: str, limit: int) -> list[str]:
    """Pieces that join up to `text`, each ending at the best break in its second half."""
    pieces = []
    while length(text[: limit + 1]) > limit:
        head = _head(text, limit)
        ends = (head.rfind(mark) + len(mark) for mark in _BREAKS if mark in head[len(head) // 2 :])
        head = _head(text, length(head[: next(ends, len(head))]))
        pieces.append(head)
        text = text[len(head) :]
    return [*pieces, text]


def shortened(text: str, limit: int) -> str:
    return text if length(text) <= limit else _head(text, limit - 1) + "…"


def _head(text: str, limit: int) -> str:
    used = end = 0
    for grapheme in _GRAPHEME.finditer(text[: limit + 1]):
        used += length(grapheme[0])
        if used > limit:
            break
        end = grapheme.end()
    # One grapheme longer than the limit has to be cut somewhere.
    return text[: end or max(limit // 2, 1)]
