"""Taiwan's 22 cities and counties, which Open-Meteo's search misses or misplaces in Chinese."""

import re

from shared.routing.folding import fold
from shared.turns import Place

# Each at its seat of government. Where a city and a county share a name, the city comes first.
TAIWAN = [
    ("台北市", "Taipei", 25.04, 121.56),
    ("新北市", "New Taipei", 25.01, 121.47),
    ("基隆市", "Keelung", 25.13, 121.74),
    ("桃園市", "Taoyuan", 24.99, 121.30),
    ("新竹市", "Hsinchu", 24.81, 120.97),
    ("新竹縣", "Hsinchu County", 24.83, 121.01),
    ("苗栗縣", "Miaoli", 24.56, 120.82),
    ("台中市", "Taichung", 24.16, 120.65),
    ("彰化縣", "Changhua", 24.08, 120.54),
    ("南投縣", "Nantou", 23.90, 120.69),
    ("雲林縣", "Yunlin", 23.70, 120.53),
    ("嘉義市", "Chiayi", 23.48, 120.45),
    ("嘉義縣", "Chiayi County", 23.46, 120.29),
    ("台南市", "Tainan", 22.99, 120.19),
    ("高雄市", "Kaohsiung", 22.62, 120.31),
    ("屏東縣", "Pingtung", 22.68, 120.49),
    ("宜蘭縣", "Yilan", 24.73, 121.76),
    ("花蓮縣", "Hualien", 23.99, 121.62),
    ("台東縣", "Taitung", 22.76, 121.15),
    ("澎湖縣", "Penghu", 23.57, 119.57),
    ("金門縣", "Kinmen", 24.44, 118.32),
    ("連江縣", "Matsu", 26.16, 119.95),
]
_ROWS = {
    "馬祖": TAIWAN[-1],
    **{
        spelling: row
        for row in reversed(TAIWAN)
        for spelling in (row[0], row[0][:2], row[1].lower())
    },
}
_NAME = re.compile(
    "(?<![a-z])(?:"
    + "|".join(sorted(_ROWS, key=len, reverse=True))
    + ")(?![a-z])|"
    + "|".join(sorted((name for name in _ROWS if not name.isascii()), key=len, reverse=True))
)
_NOT_A_PLACE = re.compile(
    "天氣|氣溫|溫度|氣象|預報|降雨|機率|下雨|帶傘|雨傘|紫外線|指數|幾度|大?後天|[今明][天日晚早]|現在|目前|未來|接下來|最近|等一?下|待會|[早晚]上|[上中下]午"
    "|[這下本]?個?(?:[週周]|星期|禮拜)[末一二三四五六日]?|這裡|這邊|附近|外面|出門|請問|幫我|告訴我|查詢|查|一下|看看|如何|怎麼樣|怎樣|需要|想知道|狀況"
    r"|[我你那的會不要用嗎呢啊好冷熱有沒這幾天日月號到是請多少兩一二三四五六七八九十]|[\W\d_]"
    r"|\b(?:what|s|is|the|weather|forecast|like|how|will|it|be|rain(?:ing)?|going|to|do|i|need|an|umbrella"
    r"|today|tonight|tomorrow|this|next|week(?:end)?|days?|for|on|here|now|outside|please|[a-z]+day)\b"
)


def in_taiwan(text: str, language: str) -> list[Place]:
    rows = dict.fromkeys(_ROWS[name] for name in _NAME.findall(fold(text)))
    return [
        Place(lat, lng, name if language == "zh-TW" else english)
        for name, english, lat, lng in rows
    ]


def names_somewhere(text: str) -> bool:
    """Whether anything is left once the words about weather and time are taken out."""
    return bool(_NOT_A_PLACE.sub("", fold(text)))
