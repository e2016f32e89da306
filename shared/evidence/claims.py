"""Whether a title only mentions an institution, or presents the page as that institution's own."""

import re
from functools import cache

from shared.evidence.institutions import institutions, listed
from shared.text.folding import fold

MAX_TITLE_CHARS = 200
_OPTIONAL = re.compile(r"商業|國際")
"""A bank's legal name has these, and its everyday name does not."""


def named_in(title: str) -> str:
    """The first institution's name in the title, if it has any."""
    text = _plain(title)
    found = {name: at.start() for name, each in _patterns().items() if (at := each.search(text))}
    return min(found, key=found.__getitem__, default="")


def is_impersonal(title: str, asks_for_card: bool) -> bool:
    """Whether it has no words of its own, besides institutions' names and what their sites say.

    An honest page says whose it is or what it is about: a clinic, an exam, a review. So one word
    that is not listed leaves the judgement to the model.
    """
    rest = _plain(title)
    for pattern in _patterns().values():
        rest = pattern.sub(" ", rest)
    words = listed()["site_words"]
    if asks_for_card and any(each in rest for each in listed()["pretexts"]):
        words = [*words, *listed()["pretexts"], *listed()["payment_words"]]
    return not re.sub("|".join([*sorted(words, key=len, reverse=True), r"[\W_]"]), "", rest)


def _plain(title: str) -> str:
    return _OPTIONAL.sub("", fold(title[:MAX_TITLE_CHARS]))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    """For each name, the longest first, a pattern that does not match inside an English word."""
    patterns = {}
    for name in sorted((n for each in institutions() for n in each.names), key=len, reverse=True):
        letters = r"\s*".join(map(re.escape, _plain(name).replace(" ", "")))
        whole_word = rf"(?<![a-z]){letters}(?=bank|[^a-z]|$)"
        patterns[name] = re.compile(whole_word if name.isascii() else letters)
    return patterns
