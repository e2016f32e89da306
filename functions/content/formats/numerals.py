"""A list item's number in each of Word's numbering formats: 3, c, iii, 三, 參, 丙."""

BY_SAMPLE = {
    **{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"},
    **{"一": "taiwaneseCounting", "壹": "ideographLegalTraditional", "①": "decimalEnclosedCircle"},
    **{"甲": "ideographTraditional", "子": "ideographZodiac", "１": "decimalFullWidth"},
}
"""Each format by its first label, which is how HTML and OpenDocument name it."""

_DIGITS = "零一二三四五六七八九十百千"
_COUNTING = {
    **dict.fromkeys(("taiwaneseCountingThousand", "taiwaneseCounting"), _DIGITS),
    **dict.fromkeys(("chineseCountingThousand", "chineseCounting", "japaneseCounting"), _DIGITS),
    "ideographLegalTraditional": "零壹貳參肆伍陸柒捌玖拾佰仟",
    "chineseLegalSimplified": "零壹贰叁肆伍陆柒捌玖拾佰仟",
}
_DIGIT_BY_DIGIT = {
    **dict.fromkeys(("ideographDigital", "taiwaneseDigital"), "〇一二三四五六七八九"),
    **dict.fromkeys(("decimalFullWidth", "decimalFullWidth2"), "０１２３４５６７８９"),
}
_CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ideographEnclosedCircle": "㊀㊁㊂㊃㊄㊅㊆㊇㊈㊉",
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), _CIRCLED),
}
_ROMAN = {
    **{"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40},
    **{"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1},
}


def written(number: int, style: str) -> str:
    """An unknown style, or a number past the end of its series, gives ordinary digits."""
    if style == "none":
        return ""
    if not 0 < number < 10_000:
        return str(number)
    if style in _COUNTING:
        return _in_chinese(number, _COUNTING[style])
    if style in _DIGIT_BY_DIGIT:
        return "".join(_DIGIT_BY_DIGIT[style][int(digit)] for digit in str(number))
    if number <= len(_SERIES.get(style, "")):
        return _SERIES[style][number - 1]
    if style.endswith("Letter"):
        text = chr(ord("A") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman"):
        text = ""
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    else:
        text = {"decimalZero": "{:02}", "decimalEnclosedParen": "({})"}.get(style, "{}").format(
            number
        )
    return text.lower() if style.startswith("lower") else text


def _in_chinese(number: int, signs: str) -> str:
    """The number in Chinese, as 十一 or 一百零五. `signs` has 0 to 9, then 10, 100 and 1,000."""
    zero, text = signs[0], ""
    for digit, unit in zip(f"{number:04}", (*signs[:9:-1], ""), strict=True):
        text += signs[int(digit)] + unit if digit != "0" else zero
    return text.replace(zero * 2, zero).strip(zero).removeprefix("一" * (10 <= number < 20))
