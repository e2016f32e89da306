"""Markdown as readable plain text, because LINE renders none.

`prepared` has masked every doubtful mark, so the marks that are left here are markup. Lines,
spaces, list numbers, `>` and `~~` stay as they were written.
"""

import re

from shared.text.markdown_source import prepared, unmasked
from shared.text.tables import table_text

_ADDRESS = r"(?:https?://|mailto:|tel:)(?:[^\s()<>]|\([^\s()]*+\))++"
_LINK = re.compile(
    rf'(?:(?<!\w)!)?\[((?:[^\[\]\n]|\[\d+\])*+)\]\(({_ADDRESS})(?: "([^"\n]*)")?\)|<({_ADDRESS})>'
)
_TABLE = re.compile(r"^(?=.*\|)(.*+)\n(?=.*\|)(?=.*-)[ |:-]++$((?:\n.*\|.*)*+)", re.M)
_REWRITES = [
    (r"^[ \t>]*```.*(\n|\Z)|```.*\n[ \t]*", ""),
    (r"[`*]", ""),
    (r"^ {0,3}#+ ++(.*\S) *$", r"【\1】"),
    (r"^ *-{3,} *$", "──────"),
    (r"^([ \t>]*)- +", r"\1• "),
]


def to_text(markdown: str) -> str:
    if unmasked(markdown) != markdown:  # It holds the characters that are used as masks.
        return markdown
    text = _LINK.sub(_link, prepared(markdown))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return unmasked(_TABLE.sub(_table, text)).strip("\n")


def _link(found: re.Match[str]) -> str:
    label, url = found[1] or "", found[2] or found[4]
    shown = url if label in ("", url) else f"{label} ( {url} )"
    return f"{shown} {found[3]}" if found[3] else shown


def _table(found: re.Match[str]) -> str:
    names, *rows = (_cells(line) for line in (found[1] + found[2]).split("\n"))
    if any(len(row) > len(names) for row in rows):  # Some cell has no column to go under.
        return found[0]
    return table_text([names, *(row + [""] * (len(names) - len(row)) for row in rows)])


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip()))
    return [unmasked(re.sub(r"<br ?/?>", " ", c)).replace("\\|", "|").strip() for c in cells]
