"""Questions about a GitHub repository's issues."""

import re

from infra.standins.wordlists import speech
from infra.standins.wordlists.words import Words
from shared.text import repositories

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


def wanted(text: str) -> bool:
    """A link to one issue is a page to read, not a repository to digest."""
    rest = repositories.NAME.sub(" ", text)
    asks = _ISSUES.search(rest) and not re.search(r"/issues/|#\d", rest)
    return bool(asks and repositories.named(text) and not _FILLER.leftover(rest))
