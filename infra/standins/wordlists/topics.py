"""Which specialist one clause is for.

A miss costs little, since chat can search for anything. A wrong match costs the answer. So each
topic wants positive evidence, and gives way to any sign of a general question or a mere remark.
"""

from infra.standins.wordlists import forecasts, lists, places, repositories, speech
from infra.standins.wordlists.words import Words

_ABOUT_WHAT_WAS_SENT = Words("""
    這篇, 文章裡, 文章中, 文章說, 文中, 提到, 影片裡, 影片中, 影片說, 這張, 照片裡, 照片中
    檔案裡, 檔案中, 檔案的, the article, this article, this photo, the photo, the video
""")
"""Only chat is shown the conversation's pages and photos."""


def wanted_agent(folded: str) -> str | None:
    if _ABOUT_WHAT_WAS_SENT.search(folded) and not lists.changed(folded):
        return None
    if repositories.wanted(folded):
        return "github"
    if lists.wanted(folded):
        return "notes"
    if speech.FOR_CHAT.search(folded) or speech.REMARK.search(folded):
        return None
    if forecasts.wanted(folded):
        return "weather"
    return "location" if places.wanted(folded) else None
