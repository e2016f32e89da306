"""Where each link starts and ends, in text that has no spaces round them."""

import re
from collections.abc import Iterator

from shared.text.addresses import suffixes
from shared.text.folding import INVISIBLE
from shared.text.link_endings import readings, without_punctuation

MAX_NESTING = 8
MAX_TITLE_CHARS = 80

_LETTER = r"(?:[a-z0-9](?!\ufe0f?\u20e3))"  # Not the digit that 1️⃣ starts with.
_LABEL = rf"(?>{_LETTER}(?:[a-z0-9_-]{{0,61}}{_LETTER})?)"
_PORT = r"(?::[0-9]{1,5})?"
_START = re.compile(
    rf"""
    (?:https?://(?=https?://)){{0,3}}   # Pasted into a field that had a scheme, it has two.
    (?P<scheme>https?)://
      (?P<site>(?:[a-z0-9._%:+-]{{1,99}}@)?
      (?: \[[0-9a-f:.]{{2,45}}\] | {_LABEL}(?:\.{_LABEL})+(?:\.台[灣湾](?=/))? | localhost
        | (?:[\w-]{{1,63}}+\.){{1,8}}(?:[a-z]{{2,}}|台[灣湾]) | {_LABEL} ){_PORT})
    | (?<![a-z0-9@]) (?<![a-z][._/-]) (?<!//)   # Not the middle of a name, a path or an address,
      (?![0-9]{{1,2}}\.)                        # nor a list's number,
      (?![a-z0-9._+-]{{1,64}}+@)                # nor the start of an e-mail address.
      (?: www(?:\.{_LABEL}){{2,8}}{_PORT}
        | (?P<bare>(?:{_LABEL}\.){{1,8}}[a-z]{{2,24}}){_PORT}(?=/) )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NO_ADDRESS = re.compile(
    r"(?i:(?:asp|vb)\.net|\d+\.m[lg])/|\w+\.(?:py|md|sh|zip|mov)/[\w-]{1,63}\.\w"
    r"|\w+\.[A-Z][a-z]/|\w+\.(?!tw)\w\w/[^\0-~]"
)
"""They end as real domains do: ASP.NET/C#, 100.ml/day, a.py/b.py, Mr.Li/Ms.Wu, README.md/說明."""
_END = re.compile(
    rf"""
      [()\[\]{{}}（）<>"`\\]
    | [^!-~\w\u0300-\u036f\u0900-\u0e7f\u3099\u309a·・‧]   # Space, punctuation, symbols and emoji,
    | [{INVISIBLE}\u2139\u2460-\u24ff\u2776-\u2793\u3105-\u312f]  # and those that pass for letters.
    | [0-9\#*]\ufe0f?\u20e3
    | (?<=[!-~])[·・‧] | [·・‧](?!\w)                      # A dot belongs only inside a name.
    | (?:[,;!'*|^]|(?<!/)~|\.\.)(?=[^!-~]) | \?(?=[^!-~])(?!\w{{1,20}}=)
    """,
    re.VERBOSE,
)
_OPENERS = {")": "(", "]": "[", "}": "{", "）": "（"}
_CARRIES_A_LINK = re.compile(r"(?:=|[!-~][/?#&+:])$")


def spans(text: str) -> Iterator[tuple[str, str, int, int]]:
    """Each link's address, its other reading if it has one, and its start and end."""
    searched = 0
    for start in _START.finditer(text):
        if start.start() < searched or not _is_address(start):
            continue
        origin = f"{(start['scheme'] or 'https').lower()}://{start['site'] or start[0]}"
        path = without_punctuation(_path(text, start))
        searched = start.end() + len(path)
        following = _START.search(text, searched, searched + MAX_TITLE_CHARS)
        after = text[searched : following.start() if following else searched + MAX_TITLE_CHARS]
        likely, other = readings(origin, path, after, before_a_link=bool(following))
        other_reading = "" if other is None else origin + other
        yield origin + likely, other_reading, start.start(), start.end() + len(likely)


def _is_address(start: re.Match[str]) -> bool:
    """With no scheme, `pse.is/a` is one and `node.js/react` is not."""
    if not start["bare"]:
        return True
    is_words = _NO_ADDRESS.match(start.string, start.start())
    return not is_words and bool(suffixes().publicsuffix(start["bare"], accept_unknown=False))


def _path(text: str, origin: re.Match[str]) -> str:
    """All that could belong to the link after its host."""
    start = origin.end()
    if not text.startswith(("/", "?", "#"), start):
        return ""
    path = text[start : _end(text, start)]
    if text.endswith("_", 0, origin.start()):  # Markdown's emphasis.
        path = path.rstrip("_")
    return path


def _end(text: str, start: int) -> int:
    """Where the link ends: at a character no link has, the next link, or an unpaired bracket."""
    opened: list[int] = []
    for at in range(start, len(text)):
        if text[at] in _OPENERS.values() and len(opened) < MAX_NESTING:
            opened.append(at)
        elif opened and text[opened[-1]] == _OPENERS.get(text[at]):
            opened.pop()
        elif _END.match(text, at) or _starts_another(text, at):
            return opened[0] if opened else at
    return opened[0] if opened else len(text)


def _starts_another(text: str, at: int) -> bool:
    """A link after `?url=`, or in an archive's path, is part of the one that carries it."""
    if not (found := _START.match(text, at)) or _CARRIES_A_LINK.search(text, at - 2, at):
        return False
    is_apart = not re.match(r"[\w.-]", text[at - 1], re.ASCII)
    return bool(found["scheme"]) or (is_apart and _is_address(found))
