"""Searches for places: a kind of place, somewhere to look, and a sign of looking."""

import re

from infra.standins.wordlists import areas, speech
from infra.standins.wordlists.spelling import fold
from infra.standins.wordlists.words import Words, size

KINDS = Words("""
    餐廳, 餐館, 餐酒館, 小吃, 美食, 好吃, 必吃, 吃的, 吃飯, 吃到飽, 宵夜, 早餐, 早午餐, 午餐, 晚餐
    下午茶, 拉麵, 拉面, 牛肉麵, 牛肉面, 牛肉湯, 義大利麵, 火鍋, 燒肉, 燒烤, 牛排, 壽司, 便當, 披薩
    漢堡, 水餃, 小籠包, 滷肉飯, 雞肉飯, 熱炒, 海鮮, 料理, 甜點, 蛋糕, 素食, 咖啡, 咖啡廳, 咖啡館
    飲料, 酒吧, 居酒屋, 夜市, 麥當勞, 星巴克, 全聯, 全家, 7-11, 停車, 停車場, 車位, 加油站, 充電站
    超商, 超市, 賣場, 百貨, 市場, 藥局, 醫院, 診所, 牙醫, 獸醫, 銀行, 郵局, 提款機, 廁所, 洗手間
    飯店, 旅館, 民宿, 住宿, 溫泉, 露營區, 景點, 好玩, 公園, 步道, 博物館, 美術館, 圖書館, 電影院
    健身房, 游泳池, 捷運站, 公車站, 派出所, 機車行, 店, ktv, youbike
    restaurant, food, eat, breakfast, brunch, lunch, dinner, cafe, café, coffee, ramen, sushi, pizza
    burger, noodle, dumpling, hot pot, bakery, bar, pub, night market, parking, gas station, petrol
    pharmacy, pharmacies, hospital, clinic, dentist, bank, atm, post office, toilet, restroom, hotel
    hostel, store, shop, supermarket, mall, park, gym, museum, cinema, attraction, things to do
    mrt, bus stop
""")

AROUND = Words("附近, 週邊, 週圍, 這一帶, nearby, near me, near us, near here, around here")
_NEAREST = Words("最近的, 離我最近, nearest, closest")
"""最近的 also means recent, so these count only right beside a kind of place."""
NEARBY = Words(AROUND, _NEAREST)

_SEEKING = Words("""
    找, 推薦, 哪裡有, 哪邊有, 哪裡可以, 哪裡吃, 哪家, 哪間, 有什麼, 有沒有, 有哪些, 有啥, 好吃的
    必吃, 必去, 想吃, 有…嗎
    find, recommend, suggest, best, good, top, where, looking for, any, is there, i need a, i want
""")
_SEEKING_ANYWHERE = Words("""
    ^找, 幫我找, 想找, 要找, 哪裡有, 哪邊有, 哪裡可以, ^find a, ^find me, where can i find
""")
_SOMETHING_THERE = Words("^有什麼, ^有沒有, ^有賣, ^有…嗎, ^哪裡, ^哪邊, ^哪有, ^可以, ^吃, ^玩")
_NOT_A_SEARCH = Words("""
    房價, 租金, 地震, 火災, 車禍, 停電, 停水, 施工, 治安, 工作, 職缺, 薪水, 加盟, 開店, 創業, 資金
    股價, 股票, 股市, 利率, 匯率, 貸款, 信用卡, 價格, 費率, 停車費, 罰, 規定, 颱風, 網路, 網購
    軟體, 咖啡豆, 咖啡機, 找不到, 找到, 發生, 市場分析, 市場趨勢
    price, job, salary, stock, online, app, calorie, healthy, good for you, earthquake
    in moderation, dog food, cat food, food for
""")
_NO_ANCHOR = Words(
    speech.COURTESY,
    """
    想要, 想, 要, 知道, 吃, 找, 查, 搜尋, 看看, 推薦, 有沒有, 哪裡, 現在, 目前, 今天, 晚上, 所在
    位置, 的, 我家, 家裡, 我們, 公司, 學校, 我, 這裡, 這邊, 這, 那麼, 那, 離, 在, 有, 順便, 好餓
    肚子餓, 一間, 一家
    """,
)
_WHEREABOUTS = Words("""
    ^我在, ^我家在, ^我住, ^我現在在, ^我人在, ^在
    ^i'm at, ^i'm in, ^i'm near, ^i am at, ^i am in
""")
_NOT_A_PLACE = Words(
    "開會, 上班, 上課, 開車, 吃飯, 忙, 想, ^家$, 家裡, ^公司$, ^學校$, 路上, 外面, home, work"
)
"""Words after 我在 that name an activity or something else that is not on a map."""
_CLAUSE_END = re.compile(r"[,。!?;\n]")
_NEAREST_TO = re.compile("(?:near|clos)est .{1,40} to (?!me)")
_JUDGEMENT = Words("很, 好, 太, 了")
_A_SENTENCE = Words("我, 你, 在, 去, 是, 很, 超好")
_LANDMARK = Words("夜市$, 公園$, 捷運站$, 車站$, 醫院$, 老街$")
_MAX_NAME_SIZE = 6


def wanted(text: str) -> bool:
    if _NOT_A_SEARCH.search(text):
        return False
    kind = KINDS.search(text)
    if around := AROUND.search(text):
        return _seeks_around(text, text[around.end() :], bool(kind))
    if not kind:
        return False
    if nearest := _NEAREST.search(text):
        return size(text[nearest.end() : kind.start()]) <= 4 and _is_looking(text)
    if areas.named_in(text):
        return _seeks_in_an_area(text, kind.start())
    seeking = _SEEKING_ANYWHERE.search(text)
    return bool(seeking and size(text[seeking.end() : kind.start()]) <= 8 and _ends_in_a_kind(text))


def needs_position(request: str) -> bool:
    """Whether a search names no area of its own."""
    text = fold(request)
    near = NEARBY.search(text)
    if not near or near[0].isascii():
        return not areas.named_in(NEARBY.remove(text)) and not _NEAREST_TO.search(text)
    *earlier, anchor = _CLAUSE_END.split(text[: near.start()])
    if anchor.endswith("在"):  # As in 有沒有拉麵在附近, where what comes first is the thing sought.
        anchor = ""
    said_where = any(areas.named_in(each) or says_where(each) for each in earlier)
    return not said_where and not _NO_ANCHOR.leftover(anchor)


def says_where(text: str) -> bool:
    """As in 我在台北車站. 我在開會 has the same shape, so the rest must look like a place."""
    return bool(_WHEREABOUTS.search(text)) and areas.named_in(text)


def is_a_landmark(text: str) -> bool:
    """Whether it names one place, as 士林夜市 and 新店 do, despite ending in a kind of place."""
    if _SEEKING.search(text) or NEARBY.search(text):
        return False
    return areas.named_in(text) and bool(_LANDMARK.search(text) or not areas.KNOWN.leftover(text))


def could_be_a_name(text: str) -> bool:
    """Whether it could name a place. No list has them all, so any short, unknown phrase may."""
    name = _WHEREABOUTS.remove(text).strip()
    if says_where(text):
        return True
    vetoes = (speech.REMARK, speech.SMALL_TALK, _NOT_A_PLACE, _NOT_A_SEARCH)
    if any(words.search(name) for words in vetoes):
        return False
    return areas.named_in(name) or 2 <= size(name) <= _MAX_NAME_SIZE


def _is_looking(text: str) -> bool:
    """Whether it is a search: 附近的餐廳 is, and 附近的餐廳都好貴 is not."""
    return bool(speech.REQUEST.search(text) or _SEEKING.search(text) or _ends_in_a_kind(text))


def _seeks_around(text: str, after: str, names_a_kind: bool) -> bool:
    if names_a_kind:
        return _is_looking(text)
    a_bare_noun = after.startswith("的") and size(after) <= 6 and not _JUDGEMENT.search(after)
    return a_bare_noun or bool(_SOMETHING_THERE.search(after) or _SEEKING_ANYWHERE.search(text))


def _seeks_in_an_area(text: str, kind_at: int) -> bool:
    seeking = _SEEKING.search(text)
    if seeking and (not seeking[0].isascii() or seeking.start() < kind_at):
        return True
    # Typed as into a search box: 台中火鍋, or "ramen near Taipei Main Station".
    if text.isascii():
        terse = size(text[:kind_at]) <= 4 and not re.match("(?:my|our|the|this|that) ", text)
        return terse and bool(re.match(r"(?:\S+ ){1,3}(?:near|in|around) ", text[kind_at:]))
    return size(text) <= 12 and _ends_in_a_kind(text) and not _A_SENTENCE.search(text)


def _ends_in_a_kind(text: str) -> bool:
    """Chinese puts the thing sought last. English word order tells nothing."""
    if text.isascii():
        return True
    *_, last = KINDS.find_all(text)
    return last.start() > 0 and not speech.COURTESY.leftover(text[last.end() :])
