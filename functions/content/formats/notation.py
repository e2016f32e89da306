"""Plain-text notation for formatting that carries meaning: 10^5, CO₂, ~~990~~, ☑ and tables."""

import re
from collections.abc import Iterable
from typing import Literal

Look = Literal["superscript", "subscript", "struck", "hidden", "highlighted"]

MAX_REPEATED_CHARS = 40
TICKS = frozenset("☐☑☒□✓✔✗✘")

# Unicode reserves these code points for a program's own use, so no document has them.
_MARKS: dict[Look, str] = {
    "superscript": "\ufdd0\ufdd1",
    "subscript": "\ufdd2\ufdd3",
    "struck": "\ufdd4\ufdd5",
    "hidden": "\ufdd6\ufdd7",
    "highlighted": "\ufdd8\ufdd9",
}
_SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_NOT_AN_EXPONENT = re.compile(r"st|nd|rd|th|[®™©°*†‡]+|\[.*\]")
_ADOBE_SYMBOL = dict(
    zip(
        "abcdefghjklmnpqrstuwxyzDFGLPQSW-\xa3\xa5\xac\xae\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd6",
        "αβχδεφγηϕκλμνπθρστυωξψζΔΦΓΛΠΘΣΩ-≤∞←→°±≥×•÷≠≈√",
        strict=True,
    )
)
_SYMBOL_FONTS = {
    "wingdings2": dict(
        zip("OPQRSTUV*\xa3\xa2\x98\x99jklmnopqrs", "✗✓☒☑☒☒⊗⊗☐☐■●○①②③④⑤⑥⑦⑧⑨⑩", strict=True)
    ),
    "wingdings": dict(
        zip(
            "\xfb\xfc\xfd\xfexopqr\xa8nlm\xa1\xa4\xa7\x9f\xd8\xdf\xe0\xe8\xab(JL",
            "✗✓☒☑☒☐☐☐☐☐■●○○◉▪•➢←→→★☎☺☹",
            strict=True,
        )
    ),
    "webdings": {"a": "✓", "r": "✗", "c": "☐", "g": "■"},
    "zapfdingbats": {"3": "✓", "4": "✓", "7": "✗", "8": "✗", "l": "●", "n": "■", "o": "☐"},
    "symbol": {**{c: c for c in "0123456789+=<>%().,/:"}, **_ADOBE_SYMBOL},
}
_SYMBOL_FONT = re.compile(r"(?:\w+\+)?(wingdings[23]?|webdings|zapfdingbats|symbol)(?:mt|-\w+)?")


def written(text: str, look: Look, following: str = "") -> str:
    """The text in a form that keeps its meaning without its formatting.

    An exponent is bracketed if the `following` text starts with a digit, which would join it.
    """
    if not (core := text.strip()):
        return text
    if look == "struck":
        shown = f"~~{core}~~"
    elif look == "hidden":
        shown = aside("hidden text", core)
    elif look == "highlighted":
        shown = aside("highlighted", core)
    elif look == "subscript":
        shown = core.translate(_SUBSCRIPT_DIGITS) if core.isdecimal() else f"_({core})"
    elif _NOT_AN_EXPONENT.fullmatch(core):
        shown = core
    else:
        is_plain = re.fullmatch(r"[-−+]?\d+|\w", core) and not following[:1].isdecimal()
        shown = f"^{core}" if is_plain else f"^({core})"
    return text.replace(core, shown, 1)


def marked(text: str, looks: Iterable[Look]) -> str:
    """Wraps one run of text in marks, which `resolved` later turns into notation.

    It takes two steps because editors split text anywhere: the exponent "-12" may be three runs.
    """
    for look in sorted(looks, key=list(_MARKS).index) if text else ():
        text = _MARKS[look][0] + text + _MARKS[look][1]
    return text


def resolved(text: str) -> str:
    for look, marks in reversed(_MARKS.items()):
        start, end = marks[0], marks[1]
        before, *runs = text.replace(end + start, "").split(start)
        parts = (run.partition(end) for run in runs)
        text = before + "".join(written(inside, look, after) + after for inside, _, after in parts)
        text = text.replace(end, "")
    return text


def in_font(text: str, font: str) -> str:
    """What the text shows in a symbol font: "þ" in Wingdings is ☑. Other fonts change nothing."""
    if not (known := _SYMBOL_FONT.fullmatch(font.lower().replace(" ", ""))):
        return text
    symbols = _SYMBOL_FONTS.get(known[1], {})
    # Office stores a symbol either as its byte or as U+F000 plus that byte.
    codes = (chr(ord(each) - 0xF000) if "\uf000" <= each <= "\uf0ff" else each for each in text)
    return "".join(
        each if each > "\xff" or each.isspace() else symbols.get(each, "[symbol]") for each in codes
    )


def tick_box(ticked: bool) -> str:
    return "☑" if ticked else "☐"


def aside(label: str, text: str) -> str:
    """Text from outside the body, such as a comment or a footer."""
    return f"[{label}: {' '.join(text.split())}]" if text.strip() else ""


def comment(author: str, text: str) -> str:
    return aside(f"comment by {author}" if author else "comment", text)


def table_row(cells: Iterable[str]) -> str:
    lines = ("<br>".join(filter(None, map(str.strip, cell.splitlines()))) for cell in cells)
    return "| " + " | ".join(line.replace("|", "\\|") for line in lines) + " |"


def merged(text: str) -> str:
    """The text for the other cells that a merged cell covers.

    A number is marked as merged, so that a model does not add it up twice.
    """
    if len(text) > MAX_REPEATED_CHARS:
        return "(merged)"
    return f"(merged: {text})" if re.search(r"\d", text) else text
