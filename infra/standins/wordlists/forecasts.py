"""Questions about the coming weather.

Weather words turn up in all sorts of talk. A real question holds little else: a place, a time,
and the words that make it a question.
"""

import re

from infra.standins.wordlists import areas, speech
from infra.standins.wordlists.words import Words, size

MAX_PLACE_SIZE = 7

_TOPICS = Words("""
    天氣, 氣溫, 氣象, 降雨機率, 降雨, 體感溫度, weather, weather forecast, chance of rain
""")
"""Words that make a weather question on their own, as in 台北天氣."""
_EVENTS = Words("""
    下雨, 有雨, 下大雨, 下雪, 帶傘, 帶雨傘, 帶雨具, 放晴, 出太陽, 晴天, 雨會停
    rain, raining, rainy, snow, snowing, sunny, umbrella, like outside, need a coat, need a jacket
""")
"""Words that count only inside a question."""
_VAGUE = Words("溫度, 幾度, 冷, 熱, 涼, 預報, forecast, temperature, cold, hot, warm, degree")
"""These could be about an oven or a share price, so the place has to be a known one."""
_ANY = Words(_TOPICS, _EVENTS, _VAGUE)

_TIMES = Words("""
    今天, 今日, 今晚, 今早, 明天, 明日, 明晚, 明早, 後天, 大後天, 現在, 目前, 未來, 接下來, 最近
    等一下, 等下, 等等, 待會, 早上, 上午, 中午, 下午, 傍晚, 晚上, 白天, 半夜, 這幾天, 週末, 週, 星期
    禮拜, 跨年, 元旦, 聖誕節
    today, tonight, tomorrow, day after tomorrow, now, right now, later, morning, afternoon, evening
    week, weekend, day, monday, tuesday, wednesday, thursday, friday, saturday, sunday
    january, february, march, april, may, june, july, august, september, october, november, december
    jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec
""")
HERE = Words("這裡, 這邊, 附近, 外面, 我家, 所在位置, here, outside, near me, my location")
_FILLER = Words("""
    查詢, 查, 看看, 看, 如何, 怎麼樣, 怎樣, 狀況, 情況, 機率, 指數, 多少, 最高, 最低, 大概, 需要
    出門, 上班, 外套, 穿, 什麼, 時候, 還, 再, 我們, 我, 那, 的, 會, 不, 要, 用, 好, 有, 沒, 是, 在
    去, 到, 至, 和, 跟, 與, 這, 下, 本, 個, 幾, 天, 日, 月, 號, 點, 後, 夜, 市, 縣, 很, 變, 高
    一, 二, 兩, 三, 四, 五, 六, 七, 八, 九, 十
    what, whats, how, hows, is, the, like, will, it, be, going, gonna, to, do, does, i, we, need, an
    a, should, bring, take, check, get, and, in, at, for, on, this, next, few, of, s, st, nd, rd, th
    any, there, look, looking, current, three, five, seven, ten, jacket, coat
""")
_ALL = Words(_ANY, _TIMES, HERE, _FILLER, speech.COURTESY, areas.KNOWN)

_NOT_A_FORECAST = Words("""
    平均, 通常, 一般, 氣候, 季節, 春天, 夏天, 秋天, 冬天, 颱風, 氣象局, 氣象署, 火星, 喜歡, 這種
    這樣的, 什麼天氣, 哪種, 鬼天氣, 爛天氣, 好天氣, 壞天氣, 哪裡, 哪個
    under the weather, nice, lovely, beautiful, great, bad, terrible, average, usually, typical
    climate, season, mars, app, about, buy, best, where, song
""")
_WHOLE_MONTH = re.compile(
    r"[\d一二三四五六七八九十]月(?! ?[\d一二三四五六七八九十])"
    r"|\bin (?:jan|febr)uary|\bin (?:march|april|may|june|july|august|[a-z]{4,6}ber)\b(?! \d)"
)
_AN_OPINION = Words("好, 不, 很, 變, 冷, 熱, 涼, 高, is, cold, hot, warm")


def wanted(text: str) -> bool:
    word = _ANY.search(text)
    if not word or _NOT_A_FORECAST.search(text) or _WHOLE_MONTH.search(text):
        return False
    if not speech.REQUEST.search(text) and not _is_a_heading(text):
        return False
    if not _TOPICS.search(text) and not _EVENTS.search(text):
        return not unknown_words(text) and bool(_TIMES.search(text) or areas.KNOWN.search(text))
    # Chinese names the place first, so more words after the weather are another subject.
    if not word[0].isascii() and unknown_words(text[word.end() :]):
        return False
    if word[0].isascii() and unknown_words(re.split(r"\b(?:in|at|for)\b", text)[0]):
        return bool(_TOPICS.search(text)) and size(text) <= MAX_PLACE_SIZE + 1
    return size(unknown_words(text)) <= MAX_PLACE_SIZE


def place_words(text: str) -> str:
    """What is left without the words about weather and time, which may name a place."""
    known = [area[0] for area in areas.KNOWN.find_all(text)]
    return " ".join([*known, unknown_words(text)]).strip()


def unknown_words(text: str) -> str:
    """What is left without the well-known places too."""
    return _ALL.leftover(text)


def _is_a_heading(text: str) -> bool:
    """Whether a bare phrase asks: 台北天氣 does, but 天氣好冷 and 明天會下雨 are statements."""
    noun = _TOPICS.search(text) or _VAGUE.search(text)
    return bool(noun and not _AN_OPINION.search(areas.KNOWN.remove(text)))
