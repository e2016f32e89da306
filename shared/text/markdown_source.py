"""What is done to a model's text before it is parsed as Markdown.

Its reasoning is removed, and its formulas become Unicode. Punctuation that only looks like markup
(in a link, in a formula or after a backslash) is masked, so that the parser leaves it alone.
"""

import re
import string

from shared.text import formulas

MAX_FORMULA_CHARS = 2000
"""A longer formula stays as it was written."""

_MASKS = "".join(map(chr, range(0xFDD0, 0xFDF0)))
"""Unicode's 32 non-characters, one for each ASCII punctuation mark."""
_MASK = str.maketrans(string.punctuation, _MASKS)
_UNMASK = str.maketrans(_MASKS, string.punctuation)

_SPECIAL = re.compile(
    r"""
      (?P<code> ^[ \t>*+.\d-]*+ (?P<fence>`{3,}+|~{3,}+) [^\n`]*+ \n
                (?s:.*?) (?:^[ \t>]*+(?P=fence)|\Z)
              | (?<!`) (?P<ticks>`{1,3}+) (?!`) .{1,1000}? (?<!`) (?P=ticks) (?!`) )
    | (?P<link> (?<![(<\[`]) https?://[!#-&(-;=?-Z^_a-z~]*[A-Za-z0-9/_=\#-] )
    | (?P<reasoning> <(?P<tag>think|thinking)> )
    | (?P<formula> \$\$ | (?<![A-Za-z0-9$])\$ | \\[(\[] )
    | (?P<backslash> \\ (?: \*\*(?=[\\/]) | (?!\*\*)[*_`\\$<\]] )? (?!\|) )
    """,
    re.VERBOSE | re.MULTILINE,
)
_CLOSER = {
    "$": re.compile(r"\$(?<!\\\$)"),
    "$$": re.compile(r"\$\$(?!\$)"),
    "\\(": re.compile(r"\\\)"),
    "\\[": re.compile(r"\\\]"),
}
_LATEX = re.compile(r"\\[A-Za-z%$]|^ ?[A-Za-z] ?[=<>]|^ [A-Za-z] $|\^|_[{\d]|\b[A-Za-z]_")
_SIMPLE_FORMULA = re.compile(r"[\w(\[|+-](?:[\w\s.,:;+*/=<>()\[\]|!'%-]*[\w)\]|!'%])?", re.ASCII)
_PROSE = re.compile(r"[\w,.] +[A-Za-z]{2,}\b(?!\()")


def prepared(markdown: str) -> str:
    parts, position = [], 0
    unclosed: set[str] = set()  # Remembered, so that a missing end tag is searched for only once.
    while found := _SPECIAL.search(markdown, position):
        text, end = found[0], found.end()
        if found["reasoning"] and found["tag"] not in unclosed:
            end_tag = f"</{found['tag']}>"
            if (closed_at := markdown.find(end_tag, end)) < 0:
                unclosed.add(found["tag"])  # The answer may be in what follows, so it is kept.
            else:
                text, end = "", closed_at + len(end_tag)
        elif found["formula"] and (formula := _formula(markdown, text, end)):
            text, end = formula
        elif found["link"]:
            text = re.sub("[_*~]", lambda mark: _masked(mark[0]), text)
        elif found["backslash"]:
            text = _masked(text)
        parts += [markdown[position : found.start()], text]
        position = end
    return "".join(parts) + markdown[position:]


def unmasked(text: str) -> str:
    return text.translate(_UNMASK)


def _masked(text: str) -> str:
    return text.translate(_MASK)


def _formula(markdown: str, opener: str, start: int) -> tuple[str, int] | None:
    """The text to show for the formula that starts here, and where it ends. None for a price."""
    closer = _CLOSER[opener].search(markdown, start, start + MAX_FORMULA_CHARS)
    if not closer:
        return None
    latex, following = markdown[start : closer.start()], markdown[closer.end() : closer.end() + 1]
    if opener in latex.replace(f"\\{opener}", "") or not _is_formula(opener, latex, following):
        return None
    text = formulas.to_unicode(latex) or f"{opener}{latex}{closer[0]}"
    return _masked(text), closer.end()


def _is_formula(opener: str, latex: str, following: str) -> bool:
    """Dollar signs also mark prices and shell variables, and `\\[1\\]` is an escaped citation."""
    if "`" in latex or "://" in latex or not re.search(r"\w", latex):
        return False
    if opener == "$" and ("\n" in latex or re.match(r"[A-Za-z0-9$]", following)):
        return False
    starts_like_a_price = opener == "$" and latex[:1].isdigit() and latex[-1].isspace()
    if _LATEX.search(latex):
        return not starts_like_a_price
    if opener == "\\[" and not re.search("[=<>+]", latex):
        return False
    if opener != "$" or "=" in latex:
        latex = latex.strip()
    return bool(_SIMPLE_FORMULA.fullmatch(latex)) and not _PROSE.search(latex)
