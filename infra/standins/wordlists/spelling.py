"""One spelling for the words in the lists."""

from shared.text import folding

# In these words, each of these characters can only be meant as the second.
_PAIRS = """
    划劃 准準 气氣 异異 游遊 后後 并並 么麼 里裡 几幾 荐薦 云雲 裏裡
    复複 钟鐘 周週 机機 湿濕 离離 价價 适適 听聽 网網 与與 优優 冲沖 丰豐
"""
_SPELLINGS = {ord(pair[0]): pair[1] for pair in _PAIRS.split()}


def fold(text: str) -> str:
    return folding.fold(folding.plain(text).translate(_SPELLINGS))
