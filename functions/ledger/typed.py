"""The syntax of /spend, which needs no model: an amount and a text, one entry a line."""

import re
from datetime import date, timedelta

from functions.ledger.doubts import DoubtError
from functions.ledger.kinds import amounts
from functions.ledger.reading import Noted
from shared.text.folding import plain

CURRENCIES = {
    "TWD": "台幣 臺幣 新台幣 NTD",
    "JPY": "日幣 日圓 日元 円 ¥ yen",
    "KRW": "韓幣 韓元 韓圜 ₩",
    "USD": "美金 美元 US$",
    "EUR": "歐元 €",
    "GBP": "英鎊 £",
    "CNY": "人民幣 RMB",
    "HKD": "港幣 港元 HK$",
    "MOP": "澳門幣",
    "THB": "泰銖 泰幣 ฿",
    "VND": "越南盾 越盾 ₫",
    "SGD": "新幣 新加坡幣",
    "MYR": "馬幣 令吉",
    "IDR": "印尼盾",
    "PHP": "披索",
    "AUD": "澳幣",
    "NZD": "紐幣",
    "CAD": "加幣",
    "CHF": "瑞士法郎",
}
"""Each code with its other spellings."""
DAYS_BACK = {"今天": 0, "昨天": 1, "前天": 2, "today": 0, "yesterday": 1}

_CODES = {n.lower(): code for code, names in CURRENCIES.items() for n in (code, *names.split())}
_CURRENCY = "|".join(
    rf"(?<![a-z]){re.escape(name)}(?![a-z])" if name.isascii() else name
    for name in sorted(_CODES, key=len, reverse=True)
)
_NUMERAL = "零〇一二兩两三四五六七八九十百千萬万億"
_AMOUNT = (
    rf"(?P<sign>[+-])?(?:(?P<before>{_CURRENCY}) ?|(?P<symbol>(?:nt)?\$ ?|nt ?))?"
    rf"(?P<number>[\d{_NUMERAL}](?:[\d{_NUMERAL}]|[,.*+]\d)*(?:[kw](?![a-z]))?)"
    rf"(?: ?(?P<after>{_CURRENCY})| ?(?P<dollars>塊錢?|元整?)(?= |$))?"
)
_FIRST = re.compile(rf"{_AMOUNT}(?P<gap>[ ,、]+|$)(?P<text>.*)", re.IGNORECASE)
_LAST = re.compile(rf"(?P<text>.*?)(?P<gap>[ ,、:]*){_AMOUNT}[.。!]?", re.IGNORECASE)
_GLUED = re.compile(r"(?P<number>\d+)[元塊](?P<text>\D+)")
_MORE_THAN_A_NAME = re.compile(
    r"(?<![\da-z-])\d{2,}(?![\d-])|\d/\d|\d[月號]|[@＠]|各$|每\w$", re.IGNORECASE
)
_NAME = re.compile(r"^\d+(?=[^\W\d月號]|$)")
"""A text can begin with a number that is part of a name, as 85度C does."""
_DAY = re.compile(rf"(?:{'|'.join(DAYS_BACK)})(?![a-z])", re.IGNORECASE)
MAX_LINE_CHARS = 200


def entries(request: str, today: date, literally: bool = False) -> list[Noted] | None:
    """None unless every line has the syntax. The model then reads the whole message.

    `literally` is for when it cannot: whatever follows a leading amount is then the text.
    """
    lines = [" ".join(each.split()) for each in plain(request).splitlines() if each.strip()]
    found = [
        _entry(line, today, literally) if len(line) <= MAX_LINE_CHARS else None for line in lines
    ]
    return [each for each in found if each] if all(found) else None


def _entry(line: str, today: date, literally: bool) -> Noted | None:
    day = ""
    if said := _DAY.match(line) or _DAY.fullmatch(line, line.rfind(" ") + 1):
        day = str(today - timedelta(DAYS_BACK[said[0].lower()]))
        line = f"{line[: said.start()]}{line[said.end() :]}".strip()
    first, last = _FIRST.fullmatch(line), _LAST.fullmatch(line)
    if last and not _stands_apart(last):
        last = None
    if first and last and first["text"] and last["text"]:
        if _is_marked(first) != _is_marked(last):
            first, last = (first, None) if _is_marked(first) else (None, last)
        elif not last["gap"] or not last["number"].isascii():
            last = None  # As in "25000 iPhone17".
        elif not first["number"].isascii():
            first = None  # As in "三一 120".
        else:
            raise DoubtError("ledger.ask_which_number", one=first["number"], other=last["number"])
    if not (found := first or last or _GLUED.fullmatch(line)):
        return None
    parts, text = found.groupdict(), found["text"]
    # It may be a second entry, a date, a person or a unit price, which is for the model to say.
    more = _MORE_THAN_A_NAME.search(_NAME.sub("", text))
    if more and not (literally and found is first):
        return None
    if said := _DAY.match(text):
        day, text = str(today - timedelta(DAYS_BACK[said[0].lower()])), text[said.end() :].strip()
    if amounts.parse(found["number"]) is None:
        raise DoubtError("ledger.ask_written", written=found["number"][:20])
    currency = _CODES.get((parts.get("before") or parts.get("after") or "").lower(), "")
    if not currency and re.search(_CURRENCY, text, re.IGNORECASE):
        return None
    sign = parts.get("sign")
    return Noted(
        type="income" if sign == "+" else "refund" if sign == "-" else "expense",
        text=text,
        amount=found["number"],
        currency=currency,
        day=day,
    )


def _is_marked(amount: re.Match[str]) -> bool:
    return any(amount.group("before", "symbol", "after", "dollars"))


def _stands_apart(last: re.Match[str]) -> bool:
    """Whether the number that ends a line is an amount, and no part of 7-11, iPhone17 or 大四."""
    if last["gap"].strip(",") or not last["text"]:
        return True
    if last["sign"] or last["text"][-1].isascii():
        return False
    return last["number"][0].isdigit() or len(last["number"]) > 1
