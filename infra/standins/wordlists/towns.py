"""The places in Taiwan that the rules can find in a question about the weather."""

from infra.standins.wordlists.spelling import fold
from infra.standins.wordlists.words import Words

# Where a city and a county share a name, the city comes first.
COUNTIES = {
    "台北市": "Taipei",
    "新北市": "New Taipei",
    "基隆市": "Keelung",
    "桃園市": "Taoyuan",
    "新竹市": "Hsinchu",
    "新竹縣": "Hsinchu County",
    "苗栗縣": "Miaoli",
    "台中市": "Taichung",
    "彰化縣": "Changhua",
    "南投縣": "Nantou",
    "雲林縣": "Yunlin",
    "嘉義市": "Chiayi",
    "嘉義縣": "Chiayi County",
    "台南市": "Tainan",
    "高雄市": "Kaohsiung",
    "屏東縣": "Pingtung",
    "宜蘭縣": "Yilan",
    "花蓮縣": "Hualien",
    "台東縣": "Taitung",
    "澎湖縣": "Penghu",
    "金門縣": "Kinmen",
    "連江縣": "Matsu",
}
TOWNS = {
    "板橋": "Banqiao",
    "中和": "Zhonghe",
    "永和": "Yonghe",
    "新莊": "Xinzhuang",
    "新店": "Xindian",
    "淡水": "Tamsui",
    "九份": "Jiufen",
    "北投": "Beitou",
    "內湖": "Neihu",
    "陽明山": "Yangmingshan",
    "中壢": "Zhongli",
    "竹北": "Zhubei",
    "鹿港": "Lukang",
    "日月潭": "Sun Moon Lake",
    "合歡山": "Hehuanshan",
    "阿里山": "Alishan",
    "墾丁": "Kenting",
    "小琉球": "Xiaoliuqiu",
    "礁溪": "Jiaoxi",
    "羅東": "Luodong",
    "綠島": "Green Island",
    "蘭嶼": "Orchid Island",
}
_ENGLISH = COUNTIES | TOWNS
_SPELLINGS = {
    "馬祖": "連江縣",
    "新北投": "北投",
    **{name[:2]: name for name in reversed(COUNTIES)},
    **{fold(each): name for name, english in _ENGLISH.items() for each in (name, english)},
}
_NAMES = Words(*_SPELLINGS)


def named_in(text: str) -> dict[str, str]:
    """Each one's English name by its Chinese name, in the order of the text."""
    spellings = (found[0] for found in _NAMES.find_all(fold(text)))
    names = (_SPELLINGS.get(each) or _SPELLINGS[each.removesuffix("s")] for each in spellings)
    return {name: _ENGLISH[name] for name in names}
