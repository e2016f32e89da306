"""The words that come with a link."""

from infra.standins.wordlists import speech
from infra.standins.wordlists.spelling import fold
from infra.standins.wordlists.words import Words
from shared.text.folding import trim

LINK = "\ue000"
"""Stands in for a link while a message's words are looked at."""

ABOUT_THE_LINK = Words("""
    這篇, 這個, 這則, 這部, 這家, 這間, 這份, 這兩, 這些, 文章, 文中, 裡面, 內容, 影片, 作者, 提到
    它, ^他, ^她, 重點, 摘要, 總結, 結論, 翻成, 翻譯, 整理, 列出, 標題, 寫成, 改寫, 心得
    this one, this article, this post, this place, this$, it$, these, article, page, video, author
    say, mention, summarise, summarize, summary, translate
""")
HEADLINE = Words("【, |, 快訊, 必訪, 攻略, 總整理")
"""Signs of a headline shared with its link. The topics that it mentions are not requests."""
COMPARISON = Words("""
    比較, 對比, 比一比, 差別, 差異, 差在, 異同, 不同, 共同點, 綜合, 哪一
    哪篇, 哪個, 哪支, 哪家, 哪間, 哪款, 哪台, 哪部, 哪本, 哪邊
    compare, comparison, contrast, difference, differ, vs, versus, which, in common
""")
_JUST_SUMMARISE = Words(
    speech.COURTESY,
    """
    摘要, 總結, 整理, 重點, 懶人包, 看看, 看, 讀, 這些, 這, 篇, 個, 則, 部, 支, 份, 一, 兩, 三, 四
    五, 幾, 文章, 新聞, 影片, 網頁, 連結, 網址, 檔案, 文件, 內容, 分別, 都, 也, 還有, 以及, 然後, 和
    跟, 與, 的, 做, 先, 再
    summarise, summarize, summary, tl;dr, tldr, read, of, for, me, this, these, the, a, and, both
    link, article, page, video
    """,
)


def asks_only_for_a_summary(text: str) -> bool:
    """`幫我摘要這篇` beside a link is not a question about it."""
    return not _JUST_SUMMARISE.leftover(fold(text))


def question_in(words: str) -> str:
    return "" if asks_only_for_a_summary(words) else trim(words.replace(LINK, " "))
