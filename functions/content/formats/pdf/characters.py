"""PDFs often give a look-alike for a character: the radical ⽉ for 月, or the ligature ﬁ."""

import unicodedata

# Not NFKC as a whole, which would also turn 10⁵ into 105 and ① into 1.
_RANGES = (range(0x2E80, 0x2FD6), range(0xF900, 0xFB07))
_RADICALS = "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲"
_MEANT = "母民虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀"
"""The character that each of `_RADICALS` stands for. Unicode gives no equivalents for these."""
_TABLE = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for codes in _RANGES for code in codes},
    **dict(zip(map(ord, _RADICALS), _MEANT, strict=True)),
}


def normalised(text: str) -> str:
    return text.translate(_TABLE)
