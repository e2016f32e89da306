"""What a message asks for, as far as words alone can tell. Patterns match folded text.

A miss costs little, since chat can search for anything. A wrong match costs the answer. So each
rule wants positive evidence, and gives way to any sign of a general question.
"""

import re

from shared.routing.folding import fold

LINK = "\ue000"
"""Stands in for a link while a message's words are looked at."""


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("\n", "").replace("    ", ""))


_GENERAL_QUESTION = _any(r"""
    為什麼|為何|原理|原因|意思|定義|由來|歷史|英文|日文|翻譯|怎麼(?:說|寫|煮|做|念|唸|形成|算|用
    |開|申請)
    |如何(?:形成|製作|做|煮|開|寫|申請)|做法|作法|食譜|熱量|寫一|寫個|笑話|程式|差別|差在|是什麼
    |什麼是|新聞|電影
    |\b(?:why|how (?:do|does|to|are|can)|what (?:does|causes)|explain|translate|recipe|write|poem
    |history|meaning|difference|python|javascript|code|api|algorithm)\b""")

_WEATHER = _any(r"""
    天氣|氣溫|降雨|下雨|帶傘|雨傘|氣象|紫外線|(?:今天|明天|後天|現在|週末|周末).{0,6}(?:幾度
    |會冷|會熱|冷不冷|熱不熱)
    |\b(?:weather|forecast|umbrella|(?:will it|going to|is it) rain(?:ing)?)\b""")
_NOT_A_FORECAST = _any(r"""
    天氣(?:真|好[冷熱好差棒]|很|這麼|太|超|不錯|之子|[冷熱好])(?!不|嗎)|下雨天|下雨了
    |雨傘(?:推薦|品牌|壞)|適合(?:吃|喝|聽|看)
    |昨天|去年|平均|[0-9一二三四五六七八九十]月(?:份|的|天氣|氣溫)|颱風|氣象(?:局|署|主播)|火星|app
    |\b(?:under the weather|nice weather|yesterday|average|(?:sales|revenue|market|economic
    |price|gdp) forecast)""")

_PLACE_KINDS = """
    餐廳|餐館|小吃|美食|好吃|吃的|宵夜|早餐|早午餐|午餐|晚餐|拉麵|牛肉麵|牛肉湯|火鍋|燒肉|壽司
    |便當|披薩|甜點|素食|咖啡|飲料
    |酒吧|居酒屋|夜市|停車|加油站|充電站|超商|便利商店|超市|賣場|藥局|醫院|診所|牙醫|銀行|郵局
    |廁所|飯店|旅館|民宿|住宿
    |景點|好玩|公園|健身房|捷運站|書店|店|atm|\\b(?:restaurants?|food|eat|caf[eé]s?|coffee|ramen
    |sushi|pizza
    |bars?|parking|gas|petrol|pharmac(?:y|ies)|hospitals?|hotels?|stores?|shops?|supermarkets?
    |parks?|gyms?|toilets?)\\b"""
_PLACE_KIND = _any(_PLACE_KINDS)
NEARBY = _any(r"""
    附近|周邊|週邊|周圍|最近的|\b(?:nearby|near me|near here|around here|nearest|closest)\b""")
_AREA = _any(r"""
    台北|新北|桃園|台中|台南|高雄|基隆|新竹|嘉義|苗栗|彰化|南投|雲林|屏東|宜蘭|花蓮|台東|澎湖
    |金門|馬祖
    |西門町|板橋|淡水|墾丁|九份|東京|大阪|京都|首爾|香港|\w{2}(?:車站|捷運站|夜市|商圈|區|路)
    |\b(?:near|in|around) [a-z]""")
_SEEKING = _any(r"""
    找|推薦|哪裡有|哪裡可以|哪[家間]|有什麼|有沒有|有哪些|好吃的|必吃|\b(?:find|recommend|best
    |good|where)\b""")
_NOT_A_SEARCH = _any(r"""
    我(?:家|們家|公司)附近.{0,8}(?:很|好吵|開了|倒了)|房價|地震|治安|工作|加盟|股價|颱風
    |停車費|罰""")

_LIST = _any(r"""
    (?:加|放|記|寫|新增)(?:到|進|入|在).{0,10}(?:清單|待辦)|(?:清單|待辦(?:事項)?)(?:上|裡|中
    |內)?(?:面)?(?:還|現在|總共)?(?:有|剩|多少|加|新增|刪)
    |(?:清空|清除|刪除|刪掉|查看|看看|看一下|顯示|列出|打開|建立|我的|我們的|哪些).{0,8}(?:清單
    |待辦)|從.{0,8}清單
    |^.{0,4}(?:購物|採買|待辦)(?:清單|事項)[?]?$|^(?:購物|採買|待辦)?清單[:?]|^清單$
    |清單.{0,4}(?:清空|總共|合計|一共)
    |^[^,]{1,14}(?:買好了|買到了|已經買了|不用買了)[!。]?$|(?:我|之前)(?:收藏|存)(?:過|的)
    |書籤[裡中]
    |\b(?:add|put|remove|delete|take|cross)\b.{1,60}\b(?:to|on|from|off) (?:my|our
    |the) (?:[\w-]+ )?list\b
    |\b(?:what(?:'s| is) on|show|clear|empty)(?: me)? (?:my|our|the) (?:[\w-]+ )?lists?\b(?! of)
    |\bmy bookmarks\b""")
_NOT_OUR_LIST = _any(r"播放清單|python|javascript|程式|excel|怎麼|如何|\bhow (?:do|to|can)\b")

_TRIP_LENGTH = _any(r"""
    [\d一二兩三四五六七八九十]+\s*天\s*[\d一二兩三四五六七八九十]+\s*夜
    |[\d一二兩三四五六七半]日遊""")
_TRIP = _any(r"""
    (?:規劃|安排|排|計畫|計劃).{0,16}(?:旅遊|旅行|行程|自由行|出遊)|(?:旅遊|旅行|行程
    |自由行).{0,4}(?:規劃|安排|怎麼排)
    |[想要]去.{1,10}(?:玩|旅遊|旅行).{0,3}[\d兩三四五六七]天|我想要?去?(?:旅遊|旅行|出去玩)
    |\b(?:plan|arrange)\b.{0,30}\b(?:trip|vacation|holiday|getaway)\b|\bitinerary\b
    |\b\w+[- ]days? trip\b""")
_NOT_A_TRIP = _any(r"英文|翻譯|意思|怎麼說|保險|好累|回來|\b(?:translate|mean|spell)")

_GITHUB = _any(r"""
    (?<![\w/])[\w.-]+/[\w.-]+.{0,12}issues?\b|\bissues?\b.{0,12}(?<![\w/])[\w.-]+/[\w.-]+""")
_COMPARE = _any(r"""
    比較|對比|比一比|差別|差異|異同|不同|共同點|綜合|哪一?[篇個]|\b(?:compare|comparison
    |contrast|differences?|vs|versus|which (?:one|is))\b""")
_JOINER = _any(r"""
    然後|另外|順便|還有(?=[^什哪多沒])|並且|接著|同時|再(?=幫|告訴|查|找|給)|\b(?:and then|then
    |and also|also|plus|after that)\b""")
_CLAUSE_END = _any(r"""
    [,;?!。\n]|(?<=[a-z]) and (?=(?:find|add|tell|what|summari[sz]e|show|check|recommend)\b)""")
_ASKING = _any(r"""
    幫我|請|告訴|查|找|推薦|解釋|介紹|翻譯|寫|講|說個|嗎|什麼|多少|怎麼|如何|\b(?:what|how|why
    |who|tell|explain|write|find|translate)\b""")
_ABOUT_THE_LINK = _any(rf"""
    {LINK}|這篇|這個|這則|這部|這家|這間|這兩|文章|文中|裡面|內容|影片|作者|提到|它|重點|摘要
    |\b(?:this|it|these|article|page|video|author)\b""")

_JUST_SUMMARISE = _any(r"""
    幫我|幫忙|請你?|麻煩你?|可以|能不能|給我|一下|摘要|總結|整理|重點|懶人包|看看|看|讀|這些
    |這[兩三四五六七八幾\d]?[篇個則部支份]|文章|新聞|影片|網頁
    |連結|網址|檔案|文件|內容|分別|都|謝謝|感謝|還有|以及|然後|和|跟|與|的|嗎|吧|喔|[\W\d_]
    |\b(?:please|pls|can|could|you|summari[sz]e|summary|tl;?dr|read|of|for|me|this|these|the|and
    |links?|articles?|pages?|videos?|thanks)\b""")
_NO_ANCHOR = _any(r"""
    .*[,。!?]|幫我|幫忙|請問|請|麻煩|可以|想要|想|要|知道|吃|找|查|搜尋|看看|一下|推薦|有沒有
    |哪裡|現在|目前|所在|位置|的|我家|我們|公司|我
    |這裡|這邊|這|那麼|那|離|在|有|[\W_]""")
_PLACE_NAME = _any(r"""
    ^我(?:現在)?在.{2,}|^i(?:'m| am) (?:at|in|near) |(?:站|區|路|街|號|市|縣|鎮|鄉|町|園|場|大學
    |商圈|附近|101|station)[。.!]?$""")


def is_trip(text: str) -> bool:
    folded = fold(text)
    return bool(_TRIP_LENGTH.search(folded) or _TRIP.search(folded)) and not _NOT_A_TRIP.search(
        folded
    )


def asks_only_for_a_summary(text: str) -> bool:
    """`幫我摘要這篇` beside a link is not a question about it."""
    return not _JUST_SUMMARISE.sub("", fold(text))


def names_a_place(text: str) -> bool:
    """Whether a message could be the answer to "where are you?"."""
    folded = fold(text)
    if len(folded) > 40 or _ASKING.search(folded) or wanted_agent(folded):
        return False
    return bool(_PLACE_NAME.search(folded) or (_AREA.match(folded) and len(folded) <= 8))


def needs_position(text: str) -> bool:
    """Whether a search for places names no area of its own."""
    folded = fold(text)
    if not (near := NEARBY.search(folded)):
        return not _AREA.search(folded)
    return not _NO_ANCHOR.sub("", folded[: near.start()]) or near[0].isascii()


def wanted_agent(folded: str) -> str | None:
    """The specialist that one wish is for, if any."""
    if _LIST.search(folded) and not _NOT_OUR_LIST.search(folded):
        return "notes"
    if _GENERAL_QUESTION.search(folded):
        return None
    if _GITHUB.search(folded):
        return "github"
    if _asks_for_forecast(folded):
        return "weather"
    return "location" if _asks_for_places(folded) else None


def agent_for(text: str) -> str:
    """The agent for a message with no link: a specialist, `chat`, or `planner` if in doubt."""
    folded = fold(text)
    if len(folded) > 300:
        return "chat"  # Pasted text mentions all sorts of things without asking for them.
    if is_trip(text):
        return "planner"
    whole = wanted_agent(folded)
    clauses = _clauses(folded)
    wishes = [agent for clause in clauses if (agent := wanted_agent(clause))]
    others = [clause for clause in clauses if not wanted_agent(clause) and _is_a_request(clause)]
    if whole == "weather" and _asks_for_places(folded):
        return "planner"
    if len(set(wishes)) > 1 or (wishes and (others or not whole)):
        return "planner"
    if wishes.count("location") > 1 and _JOINER.search(folded):
        return "planner"
    return whole or "chat"


def needs_a_plan(words: str, link_count: int) -> bool:
    """Whether the words round some links (each marked by LINK) want more than reading them."""
    folded = fold(words)
    if link_count > 1 and _COMPARE.search(folded):
        return True
    if len(folded) > 300:
        return False
    apart = [clause for clause in _clauses(folded) if not _ABOUT_THE_LINK.search(clause)]
    if any(wanted_agent(clause) or is_trip(clause) for clause in apart):
        return True
    if wanted_agent(folded) == "notes" or (is_trip(folded) and _TRIP.search(folded)):
        return True
    joined = _JOINER.search(folded)
    return bool(joined) and any(_is_a_request(clause) for clause in apart)


def _asks_for_forecast(folded: str) -> bool:
    return bool(_WEATHER.search(folded)) and not _NOT_A_FORECAST.search(folded)


def _asks_for_places(folded: str) -> bool:
    if _NOT_A_SEARCH.search(folded):
        return False
    kind = _PLACE_KIND.search(folded)
    if near := NEARBY.search(folded):
        anything = re.match(r"有(?:什麼|沒有|賣)|哪裡|的\w{1,6}[?]?$", folded[near.end() :])
        return bool(kind or (anything and near[0] != "最近的" and not _WEATHER.search(folded)))
    if not kind:
        return False
    if _AREA.search(folded):
        terse = re.fullmatch(r"\w{2,10}", folded) and kind.end() == len(folded) and kind.start() > 1
        return bool(_SEEKING.search(folded) or terse or " near " in folded)
    return bool(re.match(r"(?:幫我)?找(?!不到|到)|哪裡有|哪裡可以", folded))


def _clauses(folded: str) -> list[str]:
    pieces = (piece for part in _JOINER.split(folded) for piece in _CLAUSE_END.split(part))
    return [piece.strip() for piece in pieces if piece.strip()]


def _is_a_request(clause: str) -> bool:
    """A wish of its own, not a courtesy or a detail such as 預算中等."""
    detail = re.search(r"請問$|穿|外套|冷|熱|推薦(?:一下|嗎|的嗎)?$|多少錢|可以嗎|好嗎", clause)
    return bool(_ASKING.search(clause)) and not detail and not asks_only_for_a_summary(clause)
