"""Text as people type it, reduced to one spelling for comparison. Never shown or stored."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opencc import OpenCC

INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0"
)

_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_BLANK = re.compile(rf"[\s{INVISIBLE}]*")
MAX_MARKS = 30
"""On one letter. No language needs more."""
_ENDLESS_MARKS = re.compile(rf"[\W\uff9e\uff9f]{{{MAX_MARKS + 1},}}")
_EMOJI_STYLE = ("\ufe0e", "\ufe0f")


def fold(text: str) -> str:
    """Ignores case, width and invisible characters, and reads simplified Chinese as traditional."""
    text = plain(text).lower().replace("’", "'")
    return _NOT_ASCII.sub(lambda found: _traditional(found[0]), text)


def simplified(text: str) -> str:
    """Like `fold`, and surer: several traditional characters can share one simplified form."""
    text = plain(text).lower()
    return (
        text
        if text.isascii()
        else _converter("t2s").convert(text.encode(errors="replace").decode().replace("\0", " "))
    )


@lru_cache(maxsize=20_000)
def _traditional(character: str) -> str:
    """One that Taiwan uses too, such as 后 or 里, may be meant as it is."""
    if not "\u4e00" <= character <= "\u9fff" or character.encode("cp950", "ignore"):
        return character.replace("臺", "台")
    return str(_converter("s2tw").convert(character))


@cache
def _converter(table: str) -> "OpenCC":
    from opencc import OpenCC  # Most messages need neither table.

    return OpenCC(table)


def plain(text: str) -> str:
    """Ignores only width and invisible characters."""
    return unicodedata.normalize("NFKC", _ENDLESS_MARKS.sub(_limit_marks, _INVISIBLE.sub("", text)))


def _limit_marks(run: re.Match[str]) -> str:
    """Normalising sorts each run of combining marks in quadratic time, so long runs are cut."""
    kept, marks = [], 0
    for character in run[0]:
        marks = (
            marks + 1 if unicodedata.combining(unicodedata.normalize("NFKD", character)[0]) else 0
        )
        if marks <= MAX_MARKS:
            kept.append(character)
    return "".join(kept)


def trim(text: str) -> str:
    """Like str.strip, but for invisible characters too. A final emoji keeps its style."""
    start, end = _blank_length(text), len(text) - _blank_length(text[::-1])
    return text[start : end + text.startswith(_EMOJI_STYLE, end)]


def after_prefix(text: str, prefix: str) -> str | None:
    """The rest of `text`, as typed, if it starts with some spelling of `prefix`."""
    wanted, typed = _folded_prefix(prefix), ""
    for end, character in enumerate(text, 1):
        if _INVISIBLE.match(character):
            continue
        typed += character
        if (folded := simplified(typed)) == wanted:
            return text[end:]
        if not wanted.startswith(folded):
            break
    return None


_folded_prefix = lru_cache(maxsize=256)(simplified)


def _blank_length(text: str) -> int:
    blank = _BLANK.match(text)
    return blank.end() if blank else 0
