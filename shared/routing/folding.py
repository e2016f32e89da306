"""Text as people type it, reduced to one spelling for comparison. Never shown or stored."""

import re
import unicodedata

INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"

# The simplified characters of commands and routing words, and the two ways to write 台 and 裡.
_PAIRS = """
    帮幫 说說 状狀 态態 统統 计計 规規 划劃 书書 签籤 寻尋 记記 忆憶 标標 准準 详詳 细細 贴貼
    页頁 气氣 温溫 预預 报報 带帶 伞傘 边邊 车車 场場 饭飯 馆館 厅廳 间間 宾賓 单單 买買 购購
    办辦 这這 个個 链鏈 结結 连連 总總 较較 异異 游遊 两兩 从從 后後 还還 顺順 并並 么麼 为為
    吗嗎 里裡 会會 几幾 点點 样樣 荐薦 药藥 厕廁 银銀 医醫 门門 云雲 兰蘭 义義 园園 莲蓮 东東
    马馬 习習 对對 臺台 裏裡 复複 钟鐘 营營 卖賣
"""
_SPELLINGS = {ord(pair[0]): pair[1] for pair in _PAIRS.split()}
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_EDGES = re.compile(rf"[\s{INVISIBLE}]*")


def fold(text: str) -> str:
    """Ignores case, width, invisible characters and the simplified forms of routing words."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower().translate(_SPELLINGS)


def trim(text: str) -> str:
    """Like str.strip, but for invisible characters too."""
    start = _EDGES.match(text).end()  # type: ignore[union-attr]
    end = _EDGES.match(text[::-1]).end()  # type: ignore[union-attr]
    return text[start : len(text) - end]


def after_prefix(text: str, prefix: str) -> str | None:
    """The rest of `text`, as typed, if it starts with some spelling of `prefix`."""
    wanted = fold(prefix)
    for end in range(1, len(text) + 1):
        folded = fold(text[:end])
        if folded == wanted:
            return text[end:]
        if not wanted.startswith(folded):
            break
    return None


def clip(text: str, limit: int) -> str:
    """A one-line preview, which shows that it was shortened."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
