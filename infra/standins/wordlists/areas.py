"""Detecting that words name a place. Locating it is left to the agents."""

import re

from infra.standins.wordlists.words import Words

TAIWAN = Words("""
    台北, 新北, 基隆, 桃園, 新竹, 苗栗, 台中, 彰化, 南投, 雲林, 嘉義, 台南, 高雄, 屏東, 宜蘭, 花蓮
    台東, 澎湖, 金門, 馬祖, 連江
    板橋, 中和, 永和, 新莊, 新店, 三重, 汐止, 林口, 淡水, 九份, 北投, 士林, 天母, 內湖, 南港, 松山
    信義, 大安, 萬華, 公館, 西門, 東區, 中壢, 竹北, 逢甲, 鹿港, 埔里, 安平, 左營, 旗津, 墾丁, 恆春
    礁溪, 羅東, 綠島, 蘭嶼, 小琉球, 阿里山, 陽明山, 合歡山, 日月潭, 太魯閣, 清境
    taipei, new taipei, keelung, taoyuan, hsinchu, miaoli, taichung, changhua, nantou, yunlin
    chiayi, tainan, kaohsiung, pingtung, yilan, hualien, taitung, penghu, kinmen, matsu, kenting
""")

ABROAD = Words("""
    東京, 大阪, 京都, 奈良, 名古屋, 福岡, 札幌, 北海道, 沖繩, 首爾, 釜山, 香港, 澳門, 上海, 北京
    曼谷, 清邁, 新加坡, 吉隆坡, 河內, 倫敦, 巴黎, 紐約, 洛杉磯, 舊金山, 雪梨
    tokyo, osaka, kyoto, okinawa, seoul, hong kong, shanghai, beijing, bangkok, singapore, london
    paris, new york, los angeles, san francisco, sydney
""")

KNOWN = Words(TAIWAN, ABROAD)

_ENDING = re.compile(r"\w\w(?:站|夜市|商圈|老街|大學|機場|[區路街市縣鎮鄉町])|101")
_ONLY_LOOKS_LIKE_ONE = Words("""
    網站, 加油站, 充電站, 網路, 走路, 迷路, 順路, 逛街, 超市, 股市, 上市, 城市, 社區, 地區, 時區
""")
_AFTER_A_PREPOSITION = re.compile(
    r"\b(?:near|in|around|at|close to|next to) "
    r"(?!(?:me|us|here|my|our|a|an|town|general|night|home|least|summer|winter"
    r"|the (?:morning|afternoon|evening|world|area))\b)[a-z]"
)


def named_in(text: str) -> bool:
    return bool(
        KNOWN.search(text)
        or _ENDING.search(_ONLY_LOOKS_LIKE_ONE.remove(text))
        or _AFTER_A_PREPOSITION.search(text)
    )
