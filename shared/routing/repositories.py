"""GitHub repositories, and questions about their issues."""

import re

from shared.routing import speech
from shared.routing.folding import plain
from shared.routing.words import Words

_NAME = re.compile(
    r"(?:((?:https?://)?(?:www\.)?github\.com/)|(?<![\w./-]))"
    r"([a-z0-9][\w-]{0,38}+) ?/ ?(\.?[\w-](?:[\w.-]{0,98}[\w-])?)",
    re.ASCII | re.IGNORECASE,
)
_ONLY_LOOKS_LIKE_ONE = re.compile(r"\d+/\d+|./.|tcp/ip|ci/cd|ui/ux|and/or", re.IGNORECASE)
_ISSUES = Words("issue")
_FILLER = Words(
    _ISSUES,
    speech.COURTESY,
    """
    最近, 最新, 這週, 本週, 今天, 有什麼, 有哪些, 有沒有, 有, 新, 的, 看看, 看, 查, 整理, 摘要, 總結
    列出, 上, 裡, 和, 跟, 專案, 這個, 動態
    github, repo, repository, summarise, summarize, summary, digest, list, check, what, are, the, s
    any, new, recent, latest, open, in, on, of, for, from, and, this, week
    """,
)


def named(text: str) -> list[str]:
    """Each `owner/repo` in the text, once, whether typed bare or as a link."""
    found: dict[str, str] = {}
    for site, owner, name in _NAME.findall(plain(text)):
        repository = f"{owner}/{name.removesuffix('.git')}"
        if name != ".git" and (site or not _ONLY_LOOKS_LIKE_ONE.fullmatch(repository)):
            found.setdefault(repository.lower(), repository)
    return list(found.values())


def wanted(text: str) -> bool:
    """A link to one issue is a page to read, not a repository to digest."""
    rest = _NAME.sub(" ", text)
    asks = _ISSUES.search(rest) and not re.search(r"/issues/|#\d", rest)
    return bool(asks and named(text) and not _FILLER.leftover(rest))
