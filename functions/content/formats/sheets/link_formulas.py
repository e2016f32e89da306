"""Where a cell leads when its link is made by the HYPERLINK() formula."""

import re

from functions.content.formats import notation

_CALL = re.compile(r"\bHYPERLINK\s*\(", re.IGNORECASE)
_FIXED = re.compile(r'\s*HYPERLINK\s*\(\s*"((?:[^"]|"")*+)"\s*[,;)]', re.IGNORECASE)


def makes_link(formula: str) -> bool:
    return bool(_CALL.search(formula))


def with_target(text: str, formula: str) -> str:
    """The cell's text and its address. No file saves a computed address, so that is a formula."""
    if not makes_link(formula) or text.startswith(("http://", "https://")):
        return text
    if not (fixed := _FIXED.match(formula)):
        return f"{text} {notation.aside('link', f'={formula}')}"
    address = fixed[1].replace('""', '"')
    return text if text == address else f"{text} ({address})"
