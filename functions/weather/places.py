"""Places in Taiwan, which Open-Meteo's search misses or misplaces in Chinese."""

from shared.routing.wordlists.words import Words
from shared.text.folding import fold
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
# Often asked about, and known by their own names or far from the seat of their county.
TOWNS = [
    ("板橋", "Banqiao", 25.01, 121.46),
    ("中和", "Zhonghe", 25.00, 121.50),
    ("永和", "Yonghe", 25.01, 121.52),
    ("新莊", "Xinzhuang", 25.04, 121.45),
    ("新店", "Xindian", 24.97, 121.54),
    ("淡水", "Tamsui", 25.17, 121.44),
    ("九份", "Jiufen", 25.11, 121.84),
    ("北投", "Beitou", 25.13, 121.50),
    ("內湖", "Neihu", 25.07, 121.59),
    ("陽明山", "Yangmingshan", 25.16, 121.55),
    ("中壢", "Zhongli", 24.95, 121.22),
    ("竹北", "Zhubei", 24.84, 121.01),
    ("鹿港", "Lukang", 24.06, 120.43),
    ("日月潭", "Sun Moon Lake", 23.87, 120.92),
    ("合歡山", "Hehuanshan", 24.14, 121.27),
    ("阿里山", "Alishan", 23.51, 120.80),
    ("墾丁", "Kenting", 21.95, 120.80),
    ("小琉球", "Xiaoliuqiu", 22.34, 120.37),
    ("礁溪", "Jiaoxi", 24.83, 121.77),
    ("羅東", "Luodong", 24.68, 121.77),
    ("綠島", "Green Island", 22.66, 121.49),
    ("蘭嶼", "Orchid Island", 22.05, 121.55),
]
_ROWS = {
    "馬祖": TAIWAN[-1],
    "新北投": next(row for row in TOWNS if row[0] == "北投"),
    **{row[0][:2]: row for row in reversed(TAIWAN)},
    **{fold(spelling): row for row in TAIWAN + TOWNS for spelling in row[:2]},
}
NAMES = Words(*_ROWS)


def in_taiwan(text: str, language: str) -> list[Place]:
    names = (found[0] for found in NAMES.find_all(fold(text)))
    rows = dict.fromkeys(_ROWS.get(name) or _ROWS[name.removesuffix("s")] for name in names)
    return [
        Place(lat, lng, name if language == "zh-TW" else english)
        for name, english, lat, lng in rows
    ]
