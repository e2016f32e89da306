"""The offline model's function calls, for the commonest ways to talk about a list."""

import re

from infra.standins.gemini import Asked, Json, called
from shared.texts import Texts

_NUMERALS = {"兩": 2, **{numeral: n for n, numeral in enumerate("一二三四五六七八九十", 1)}}
_ADD = re.compile(r"把?(.+?)[加放記][到進入](.*)|add (.+) to (?:my|our|the) (.+)", re.IGNORECASE)
_REMOVE = re.compile(r"(.+?)(?:買好了|買到了|已經買了|不用買了)|remove (.+) from", re.IGNORECASE)
_AMOUNT = re.compile(r"(\d+|[一兩二三四五六七八九十])\s*([個盒瓶包顆條罐袋斤份杯]|\s)(.+)")


def calls(asked: Asked, request: str, texts: Texts) -> Json | None:
    """The function calls for a request, or None once their results have come back."""
    if any("functionResponse" in part for part in asked.parts):
        return None
    if adding := _ADD.fullmatch(request):
        items, name = (adding[1], adding[2]) if adding[1] else (adding[3], adding[4])
        target = {"list_name": name or texts("offline.shopping")}
        things = re.split(r"\s*(?:[和跟、，,]|\band\b)\s*", items.removeprefix("幫我").lstrip("把"))
        return called([("add_item", {**target, **_item(thing)}) for thing in things if thing])
    named = re.search(r"(?:購物|待辦|採買)?清單", request)
    target = {"list_name": named[0] if named else "list"}
    if removing := _REMOVE.match(request):
        return called([("remove_item", {**target, "item": removing[1] or removing[2]})])
    if bookmarks := re.search(r"(?:收藏過?的|bookmarks (?:for|about) )(.+)", request):
        return called([("search_bookmarks", {"words": bookmarks[1]})])
    clearing = re.search(r"清空|清除|clear|empty", request, re.IGNORECASE)
    return called([("clear_list" if clearing else "show_list", target)])


def changed_something(asked: Asked) -> bool:
    responses = (part.get("functionResponse", {}).get("response") for part in asked.parts)
    return {"result": "Done."} in responses


def _item(thing: str) -> Json:
    if not (amount := _AMOUNT.fullmatch(thing)):
        return {"item": thing}
    quantity = _NUMERALS.get(amount[1]) or int(amount[1])
    return {"item": amount[3], "quantity": quantity, "unit": amount[2].strip()}
