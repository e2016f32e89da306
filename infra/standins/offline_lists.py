"""The offline model's reading of the commonest ways to talk about a list."""

import re

from infra.standins.gemini import Asked, Json
from shared.texts import Texts

_NUMERALS = {"兩": 2, **{numeral: n for n, numeral in enumerate("一二三四五六七八九十", 1)}}
_ADD = re.compile(r"把?(.+?)[加放記][到進入](.*)|add (.+) to (?:my|our|the) (.+)", re.IGNORECASE)
_REMOVE = re.compile(r"(.+?)(?:買好了|買到了|已經買了|不用買了)|remove (.+) from", re.IGNORECASE)
_NEXT_WISH = re.compile(r"[，,？?](?:順便|另外|然後)")
_AMOUNT = re.compile(r"(\d+|[一兩二三四五六七八九十])\s*([個盒瓶包顆條罐袋斤份杯]|\s)(.+)")


def wish(asked: Asked, request: str, texts: Texts) -> Json:
    wishes = _NEXT_WISH.split(request)  # It is given the whole message, other agents' parts too.
    request = next((each for each in wishes if re.search("清單|待辦", each)), request)
    if adding := _ADD.fullmatch(request):
        items, name = (adding[1], adding[2]) if adding[1] else (adding[3], adding[4])
        target = {"action": "add", "list_name": name or texts("offline.shopping")}
        things = re.split(r"\s*(?:[和跟、，,]|\band\b)\s*", items.removeprefix("幫我").lstrip("把"))
        if re.search("材料|這些|都$", items):  # Of the page or answer that is meant.
            rows = re.findall(
                r"[\w]+(?:、\w+)+",
                "\n".join(t for t in asked.texts[:-1] if "chat's lists" not in t),
            )
            things = rows[0].split("、") if rows else []
        return {"edits": [{**target, **_item(thing)} for thing in things if thing]}
    if removing := _REMOVE.match(request):
        return removal(asked, removing[1] or removing[2])
    named = re.search(r"(?:購物|待辦|採買)?清單", request)
    clearing = re.search(r"清空|清除|clear|empty", request, re.IGNORECASE)
    return {"clear" if clearing else "show": [named[0] if named else "list"]}


def removal(asked: Asked, item: str) -> Json:
    """Removes the first row with this name, opening the lists first if need be."""
    shown = "\n".join(asked.texts)
    if closed := re.findall(r"^(.+) \(\d+ rows, not opened\)$", shown, re.MULTILINE):
        return {"open": closed}
    row = re.search(rf"^([A-Z]\d+)\. {re.escape(item)} ", shown, re.MULTILINE)
    return {"edits": [{"action": "remove", "row": row[1] if row else "", "item": item}]}


def _item(thing: str) -> Json:
    if not (amount := _AMOUNT.fullmatch(thing)):
        return {"item": thing}
    quantity = _NUMERALS.get(amount[1]) or int(amount[1])
    return {"item": amount[3], "quantity": quantity, "unit": amount[2].strip()}
