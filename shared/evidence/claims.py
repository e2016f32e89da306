"""Which institution a title claims to be. A mere mention, as in a headline, is no claim.

Each function returns the name that it found, or nothing.
"""

import re
from functools import cache

from shared.evidence.institutions import institutions
from shared.text.folding import fold

MAX_TITLE_CHARS = 200
MAX_SUBJECT_CHARS = 20
"""After the name. A longer title is a sentence about the institution."""
MIN_NAME_CHARS = 3
"""A shorter name, such as 台電, also begins unrelated words."""

_BREAK = re.compile(r"[|_–—·»【】()\[\]]|\s-\s|(?<![a-z0-9])-|-(?![a-z])")
_OPTIONAL = re.compile(r"商業|國際")
"""A bank's legal name has these, and its everyday name does not."""
_AFTER_A_NAME = re.compile(r"網路|行動|銀行|股份有限|公司|全球資訊網|官方網站|官網|登入|bank|\s")


def as_site_name(title: str) -> str:
    """A site puts its own name last in a title, or first of two parts."""
    parts = _parts(title)
    for part in parts if len(parts) == 2 else parts[-1:]:
        if (name := _first_name(part)) and _only_names(part):
            return name
    return ""


def as_subject(title: str) -> str:
    """For a page with little text, where a looser title is enough."""
    first, *others = _parts(title) or [""]
    if _only_names(first):
        return _first_name(first)
    for name, pattern in _patterns().items():
        if others or not (found := pattern.search(first)):
            continue
        rest = first[found.end() :]
        # In a Chinese headline, a name and a colon introduce a quotation.
        if found.start() == 0 and len(rest) <= MAX_SUBJECT_CHARS and not rest.startswith(":"):
            return name
        # "Pay with PayPal" ends in a name too, so only a Chinese one counts.
        if not name.isascii() and not _AFTER_A_NAME.sub("", rest):
            return name
    return ""


def government_in(text: str) -> str:
    """Shops mention banks in their offers, but have no reason to head a form with an agency."""
    parts, patterns = _parts(text), _patterns()
    names = (name for each in institutions() if each.is_government for name in each.names)
    return next((name for name in names if any(map(patterns[name].search, parts))), "")


def _parts(title: str) -> list[str]:
    parts = _BREAK.split(_OPTIONAL.sub("", fold(title[:MAX_TITLE_CHARS])))
    return [part.strip() for part in parts if part.strip()]


def _first_name(part: str) -> str:
    return next((name for name, pattern in _patterns().items() if pattern.match(part)), "")


def _only_names(part: str) -> bool:
    for pattern in _patterns().values():
        part = pattern.sub(" ", part)
    return not _AFTER_A_NAME.sub("", part)


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    """For each name, the longest first, a pattern that does not match inside another word."""
    patterns = {}
    for name in sorted((n for each in institutions() for n in each.names), key=len, reverse=True):
        letters = r"\s*".join(map(re.escape, _OPTIONAL.sub("", fold(name)).replace(" ", "")))
        if name.isascii():
            letters = rf"(?<![a-z]){letters}(?=bank|[^a-z]|$)"
        elif len(name) < MIN_NAME_CHARS:
            letters = rf"(?<!\w){letters}(?=\W|$|{_AFTER_A_NAME.pattern})"
        patterns[name] = re.compile(letters)
    return patterns
