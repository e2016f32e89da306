"""The ids of stored bookmarks and facts.

Release 1.0 stored ids made by these rules, and a stored thing is found by working its id out
again, so they must never change. They therefore repeat parts of `shared.text` instead of using it.
"""

import re
import unicodedata
from urllib.parse import parse_qs, unquote, urlsplit

from shared.turns import digest

_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|igsh|igshid|openExternalBrowser)=")
_YOUTUBE = re.compile(r"(?:[\w-]+\.)?youtube(?:-nocookie)?\.com|(?:www\.)?youtu\.be")
_VIDEO_PATH = re.compile(r"/(?:shorts|live|embed|v)/(?!videoseries|live_stream)([^/]+)")
_IGNORED = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0]"
)
_SAME_CHARACTER = str.maketrans(
    "帮说状态统计规划书签寻记忆标准详细贴页气温预报带伞边车场饭馆厅间宾单买购办这个链结连总较异游"
    "两从后还顺并么为吗里会几点样荐药厕银医门云兰义园莲东马习对臺裏复钟营卖周请问诉绍释译写讲谁烦"
    "谢现来礼号热凉机线数况没询湿风围离汤锅烧寿当萨饮电诊邮运区县镇乡学桥垦冈绳尔国罗湾岛欢进删显"
    "开项务经过们历别谱闻错题价资钱费罚险装适听刚难则档网内懒读与着时综传厌爱简长乐饿兽宠优评观节"
    "认觉该变动决饺锐庙丽纽约伦迈冲坜丰绿屿鲁阁阳头处储仓库换话帐’",
    "幫說狀態統計規劃書籤尋記憶標準詳細貼頁氣溫預報帶傘邊車場飯館廳間賓單買購辦這個鏈結連總較異遊"
    "兩從後還順並麼為嗎裡會幾點樣薦藥廁銀醫門雲蘭義園蓮東馬習對台裡複鐘營賣週請問訴紹釋譯寫講誰煩"
    "謝現來禮號熱涼機線數況沒詢濕風圍離湯鍋燒壽當薩飲電診郵運區縣鎮鄉學橋墾岡繩爾國羅灣島歡進刪顯"
    "開項務經過們歷別譜聞錯題價資錢費罰險裝適聽剛難則檔網內懶讀與著時綜傳厭愛簡長樂餓獸寵優評觀節"
    "認覺該變動決餃銳廟麗紐約倫邁沖壢豐綠嶼魯閣陽頭處儲倉庫換話帳'",
)


def bookmark_id(chat: str, url: str) -> str:
    return digest(chat, _address_key(url))


def fact_id(text: str) -> str:
    folded = unicodedata.normalize("NFKC", _IGNORED.sub("", text)).lower()
    return digest("".join(folded.translate(_SAME_CHARACTER).split()).rstrip("。.!"))[:12]


def _address_key(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    if _YOUTUBE.fullmatch(host := (parts.hostname or "").rstrip(".")):
        in_path = _VIDEO_PATH.match(parts.path)
        named = in_path[1] if in_path else parse_qs(parts.query).get("v", [""])[0]
        candidate = parts.path[1:] if host.endswith("youtu.be") else named
        if video := re.match(r"[\w-]{11}(?![\w-])", candidate, re.ASCII):
            return f"youtube:{video[0]}"
    query = "&".join(each for each in parts.query.split("&") if not _TRACKING.match(each))
    route = parts.fragment if parts.fragment.startswith(("/", "!", "gid=")) else ""
    return f"{parts.netloc.lower()}{unquote(parts.path) or '/'}?{unquote(query)}#{route}"
