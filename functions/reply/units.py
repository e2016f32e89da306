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
    fitting = text[:limit].encode("utf-16-le", errors="replace")[: 2 * limit]
    end = len(fitting.decode("utf-16-le", errors="ignore"))
    if end < len(text):
        # The grapheme that holds the first character past the limit goes whole to the rest.
        end += 1 - len(_GRAPHEME.findall(text[: end + 1])[-1])
    # One grapheme longer than the limit has to be cut somewhere.
    return text[: end or max(limit // 2, 1)]
