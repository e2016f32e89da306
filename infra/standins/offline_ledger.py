"""The offline model's reading of the commonest ways to talk about money."""

import re
from datetime import date, timedelta

from functions.ledger import barcodes, typed
from functions.ledger.book import month_of
from functions.ledger.doubts import DoubtError
from infra.standins.gemini import Asked, Json
from shared.base import codec
from shared.text.folding import plain

_CATEGORIES = {
    "food": "餐|飯|麵|便當|咖啡|飲料|奶茶|宵夜|火鍋|lunch|dinner|breakfast|coffee",
    "groceries": "全聯|買菜|水果|超市|7-11|groceries",
    "transport": "車|捷運|高鐵|加油|taxi|bus",
    "home": "房租|管理費|rent",
    "bills": "電費|水費|瓦斯|電話費",
    "health": "掛號|看診|藥局",
    "salary": "薪水|salary",
    "bonus": "獎金|年終",
}
_TOPICS = {
    "balance": "誰欠|欠我|結算|who owes",
    "lottery": "發票.*中|對發票|對獎",
    "entries": "明細",
    "spent": "花了?多少|花費多少|(?:did|have) (?:i|we) spen",
}
_CORRECTION = re.compile(r"(?:剛剛?|上一|那).{0,2}筆(?:是|改成)(.+)")
_DELETION = re.compile(r"刪[掉除](?:剛剛?|上一|那).{0,2}筆")
_LIMIT = re.compile(r"(.*)預算(?:是|設為|設成)? ?(\S*[\d千萬])元?")
_MOVE = re.compile(r"把(.+?)[搬移]到帳本")
_NAMING = re.compile(r"(?:帳本裡的)(.+)就是(.+)")
_REPAYMENT = re.compile(r"(\S{1,8}?)還(\D{1,8}?) ?(\d+)元?")
_SPLIT = re.compile(r"(.+?)[, ]+(?:(?:split (?:between|with) (.+))|(.+?)平分)", re.IGNORECASE)
_AND = re.compile(r"\s*(?:[跟和、,]|\band\b)\s*")


def is_wanted(text: str) -> bool:
    """A word and a number could be anything, so an entry needs a word that is known here."""
    found = _reading(plain(text), date.today())
    entries = found.get("entries", [])
    is_unsure = entries and all(e.get("text") and not e.get("category") for e in entries)
    return bool(found) and not is_unsure


def shows_an_invoice(asked: Asked) -> bool:
    """It cannot see, so it knows a receipt only by its QR code."""
    return "enter_receipt" in asked.functions and any(barcodes.scan(d) for _, d in asked.blobs)


def read(asked: Asked) -> Json | None:
    """None for another agent's schema."""
    if "namings" not in asked.schema_fields:
        return None
    today = date.fromisoformat(re.findall(r"(\S+) \(today\)", asked.system)[0])
    # After a question, only the answer is read.
    return _reading(plain(asked.texts[-1].rpartition(")\n")[2]), today) or {"entries": []}


def _reading(text: str, today: date) -> Json:
    if topic := next((t for t, words in _TOPICS.items() if re.search(words, text, re.I)), None):
        day = today.replace(day=1) - timedelta(1) if re.match("上個月|last month", text) else today
        first, last = month_of(day)
        period = {"first": str(first), "last": str(last), "category": _category(text)}
        return {"questions": [{"topic": topic, **period}]}
    if found := _CORRECTION.fullmatch(text):
        new = {"amount": found[1]} if re.search(r"\d", found[1]) else {"own_category": found[1]}
        return {"entries": [{"action": "change", "number": 1, **new}]}
    if _DELETION.fullmatch(text):
        return {"entries": [{"action": "delete", "number": 1}]}
    if (found := _LIMIT.fullmatch(text)) and re.search("每個?月", text):
        return {"limits": [{"amount": found[2], "category": _category(found[1])}]}
    if found := _MOVE.fullmatch(text):
        return {"move_list": found[1]}
    if found := _NAMING.fullmatch(text):
        return {"namings": [{"name": found[1], "same_as": found[2]}]}
    if (found := _REPAYMENT.fullmatch(text)) and "我" in found.groups():
        sides = {"payers": [{"name": found[1]}], "shares": [{"name": found[2]}]}
        return {"entries": [{"type": "repayment", "amount": found[3], **sides}]}
    split: Json = {}
    if found := _SPLIT.fullmatch(text):
        text, who = found[1], found[2] or found[3]
        named = [{"name": name} for name in _AND.split(who) if name]
        split = {"everyone": True} if who == "大家" else {"shares": named}
    entries = [_entry(each, today) for each in re.split(r"[、\n]|,(?!\d)", text) if each.strip()]
    return {"entries": [each | split for each in entries]} if entries and all(entries) else {}


def _entry(words: str, today: date) -> Json:
    try:
        noted = next(iter(typed.entries(words, today) or ()), None)
    except DoubtError:
        return {}
    if not noted or not 0 < len(noted.text) <= 12 or re.search("提醒|清單|[?嗎]", noted.text):
        return {}
    category = _category(noted.text)
    kind = "income" if category in ("salary", "bonus") else noted.type
    return {**codec.encode(noted), "category": category, "type": kind}


def _category(text: str) -> str | None:
    return next((key for key, words in _CATEGORIES.items() if re.search(words, text, re.I)), None)
