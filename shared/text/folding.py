"""Text as people type it, reduced to one spelling for comparison. Never shown or stored."""

import re
import unicodedata
from functools import lru_cache

INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0"
)

# The simplified characters of commands and routing words, and variants such as 臺 and 週.
_PAIRS = """
    帮幫 说說 状狀 态態 统統 计計 规規 划劃 书書 签籤 寻尋 记記 忆憶 标標 准準 详詳 细細 贴貼
    页頁 气氣 温溫 预預 报報 带帶 伞傘 边邊 车車 场場 饭飯 馆館 厅廳 间間 宾賓 单單 买買 购購
    办辦 这這 个個 链鏈 结結 连連 总總 较較 异異 游遊 两兩 从從 后後 还還 顺順 并並 么麼 为為
    吗嗎 里裡 会會 几幾 点點 样樣 荐薦 药藥 厕廁 银銀 医醫 门門 云雲 兰蘭 义義 园園 莲蓮 东東
    马馬 习習 对對 臺台 裏裡 复複 钟鐘 营營 卖賣 周週 请請 问問 诉訴 绍紹 释釋 译譯 写寫 讲講
    谁誰 烦煩 谢謝 现現 来來 礼禮 号號 热熱 凉涼 机機 线線 数數 况況 没沒 询詢 湿濕 风風
    围圍 离離 汤湯 锅鍋 烧燒 寿壽 当當 萨薩 饮飲 电電 诊診 邮郵 运運 区區 县縣 镇鎮 乡鄉 学學
    桥橋 垦墾 冈岡 绳繩 尔爾 国國 罗羅 湾灣 岛島 欢歡 进進 删刪 显顯 开開 项項 务務 经經 过過
    们們 历歷 别別 谱譜 闻聞 错錯 题題 价價 资資 钱錢 费費 罚罰 险險 装裝 适適 听聽 刚剛 难難
    则則 档檔 网網 内內 懒懶 读讀 与與 着著 时時 综綜 传傳 厌厭 爱愛 简簡 长長 乐樂 饿餓 兽獸
    宠寵 优優 评評 观觀 节節 认認 觉覺 该該 变變 动動 决決 饺餃 锐銳 庙廟 丽麗 纽紐 约約
    伦倫 迈邁 冲沖 坜壢 丰豐 绿綠 屿嶼 鲁魯 阁閣 阳陽 头頭 处處 储儲 仓倉 库庫 换換 话話 帐帳
"""
_SPELLINGS = {ord(pair[0]): pair[1] for pair in _PAIRS.split()} | {ord("’"): "'"}
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_BLANK = re.compile(rf"[\s{INVISIBLE}]*")
MAX_MARKS = 30
"""On one letter. No language needs more."""
_ENDLESS_MARKS = re.compile(rf"[\W\uff9e\uff9f]{{{MAX_MARKS + 1},}}")
_EMOJI_STYLE = ("\ufe0e", "\ufe0f")


def fold(text: str) -> str:
    """Ignores case, width, invisible characters and the simplified forms of routing words."""
    return plain(text).lower().translate(_SPELLINGS)


def plain(text: str) -> str:
    """Ignores only width and invisible characters."""
    return unicodedata.normalize("NFKC", _ENDLESS_MARKS.sub(_limit_marks, _INVISIBLE.sub("", text)))


def _limit_marks(run: re.Match[str]) -> str:
    """Normalising sorts each run of combining marks in quadratic time, so long runs are cut."""
    kept, marks = [], 0
    for character in run[0]:
        marks = (
            marks + 1 if unicodedata.combining(unicodedata.normalize("NFKD", character)[0]) else 0
        )
        if marks <= MAX_MARKS:
            kept.append(character)
    return "".join(kept)


def trim(text: str) -> str:
    """Like str.strip, but for invisible characters too. A final emoji keeps its style."""
    start, end = _blank_length(text), len(text) - _blank_length(text[::-1])
    return text[start : end + text.startswith(_EMOJI_STYLE, end)]


def after_prefix(text: str, prefix: str) -> str | None:
    """The rest of `text`, as typed, if it starts with some spelling of `prefix`."""
    wanted, typed = _folded_prefix(prefix), ""
    for end, character in enumerate(text, 1):
        if _INVISIBLE.match(character):
            continue
        typed += character
        if (folded := fold(typed)) == wanted:
            return text[end:]
        if not wanted.startswith(folded):
            break
    return None


_folded_prefix = lru_cache(maxsize=256)(fold)


def _blank_length(text: str) -> int:
    blank = _BLANK.match(text)
    return blank.end() if blank else 0
