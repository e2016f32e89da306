"""Finding the names of GitHub repositories in text."""

import re

from shared.text.folding import plain

NAME = re.compile(
    r"(?:((?:https?://)?(?:www\.)?github\.com/)|(?<![\w./-]))"
    r"([a-z0-9][\w-]{0,38}+) ?/ ?(\.?[\w-](?:[\w.-]{0,98}[\w-])?)",
    re.ASCII | re.IGNORECASE,
)
_ONLY_LOOKS_LIKE_ONE = re.compile(r"\d+/\d+|./.|tcp/ip|ci/cd|ui/ux|and/or", re.IGNORECASE)


def named(text: str) -> list[str]:
    """Each `owner/repo` in the text, once, whether typed bare or as a link."""
    found: dict[str, str] = {}
    for site, owner, name in NAME.findall(plain(text)):
        repository = f"{owner}/{name.removesuffix('.git')}"
        if name != ".git" and (site or not _ONLY_LOOKS_LIKE_ONE.fullmatch(repository)):
            found.setdefault(repository.lower(), repository)
    return list(found.values())
