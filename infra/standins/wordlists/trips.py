"""Requests to plan a trip."""

import re

from infra.standins.wordlists import areas, speech
from infra.standins.wordlists.words import Words

_NUMBER = r"[\d一二兩三四五六七八九十半]"
_LENGTH = re.compile(
    rf"{_NUMBER} ?(?:天 ?{_NUMBER}{{1,2}} ?夜|日遊|[天日]的?(?:旅|行程|自由行))"
    rf"|玩 ?{_NUMBER}{{1,2}} ?天|[- ]days? (?:trip|tour)\b"
)
_DAYS = re.compile(rf"{_NUMBER} ?天(?!氣)|[- ]days?\b|weekend|週末")
_PLANNING = Words("規劃, 安排, 計畫, 計劃, 排, 怎麼玩, plan, arrange, organise, organize")
_TRAVEL = Words("""
    旅遊, 旅行, 自由行, 出遊, 出去玩, 去…玩, 蜜月, 環島, trip, vacation, holiday, getaway, honeymoon
""")
_ITINERARY = Words("行程, 怎麼玩, itinerary")
_WHAT_TO_DO = Words("可以去哪, 要去哪, 玩什麼, what should…do, what to do, what can…do")
_IDEAS = Words(_WHAT_TO_DO, "推薦, 建議, 去哪, idea, suggest, recommend")
_LONGING = Words("想去旅遊$, 想去旅行$, 想要去旅行$, 想要去旅遊$, 想旅行$, 想出去玩$")
_NOT_PLANNING = Words("""
    保險, 平安險, 簽證, 行李, 帶什麼, 穿什麼, 多少錢, 請假, 取消, 會議, 工作, 讀書, 總統, 旅行社
    排隊, 排名, 排行榜
    mean, spell, insurance, visa, pack, cancel, data plan
""")


def wanted(text: str) -> bool:
    if _NOT_PLANNING.search(text) or speech.FOR_CHAT.search(text):
        return False
    planning, somewhere = _PLANNING.search(text), areas.KNOWN.search(text)
    if planning and (_TRAVEL.search(text) or _LENGTH.search(text)):
        return True
    if itinerary := _ITINERARY.search(text):
        return bool(somewhere or _DAYS.search(text) or itinerary[0].isascii()) and not (
            speech.REMARK.search(text)
        )
    if speech.REMARK.search(text):
        return False
    a_stay = (planning or _WHAT_TO_DO.search(text)) and somewhere and _DAYS.search(text)
    # 三天兩夜要帶幾件衣服 asks about a trip, and not for one.
    a_length = _LENGTH.search(text) and (not speech.QUESTION.search(text) or _IDEAS.search(text))
    return bool(a_stay or a_length or _LONGING.search(text))


def ordered(text: str) -> bool:
    """Whether a plan is asked for explicitly. A headline such as 台南三天兩夜 is not enough."""
    return wanted(text) and bool(_PLANNING.search(text))
