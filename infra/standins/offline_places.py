"""The offline model's readings of dates and places, by word lists."""

import re
from datetime import date, timedelta

from infra.standins.gemini import Asked, Json
from infra.standins.wordlists import areas, forecasts, places, towns, wishes
from infra.standins.wordlists.days import wanted_days
from infra.standins.wordlists.spelling import fold
from shared import dates

_CONCERNS = {
    "rain": "雨|傘|rain|umbrella",
    "rain_time": "幾點.*[下停]|when.*rain",
    "snow": "雪|snow",
    "clothes": "穿|外套|coat|jacket",
    "cold": "冷|cold",
    "heat": "熱|hot",
}
_HOURS = {
    "早上|上午|morning": (6, 12),
    "下午|午後|afternoon": (12, 18),
    "晚|evening|tonight": (18, 24),
}
_PROPER_NAME = re.compile(r"(?<!^)\b[A-Z][a-z]+(?: [A-Z][a-z]+)*|^[A-Z][a-z]+(?= ?天氣| weather|$)")
_ANSWER = re.compile(r"\(Asked where they are, the user answered: (.*)\)", re.DOTALL)
_SHARED = "[location]"


def read(asked: Asked) -> Json | None:
    """The JSON for the weather or location agent's schema. None for any other request."""
    if "concerns" in asked.schema_fields:
        return _forecast(asked, asked.texts[-1])
    if "look_in" in asked.schema_fields:
        return _where_to_look(asked, asked.texts[-1])
    return None


def _forecast(asked: Asked, question: str) -> Json:
    today = date.fromisoformat(re.findall(r"Today is \w+ (\S+)", asked.system)[0])
    text = fold(question)
    hours = next((hours for words, hours in _HOURS.items() if re.search(words, text)), (None, None))
    days = wanted_days(_with_plain_dates(text, today), today)
    if hours[0] and days == wanted_days("", today):
        days = [today]  # A time with no day.
    return {
        "topic": "forecast",
        "places": _places(question) or _earlier_places(asked, question),
        "when": "dated",
        "days": [{"first": str(day), "last": str(day)} for day in days],
        "compares": bool(re.search("比較|哪邊|which", text)),
        "from_hour": hours[0],
        "to_hour": hours[1],
        "concerns": [name for name, words in _CONCERNS.items() if re.search(words, text)],
    }


def _with_plain_dates(text: str, today: date) -> str:
    """Festivals and shortened dates, written out in the forms that the word lists can read."""
    for day, name in dates.festivals(today - timedelta(7)):
        text = text.replace(name.split()[0], f" {day} ")
    next_month = today.replace(day=28) + timedelta(4)
    text = re.sub(r"下個?月(\d\d?)[日號]", rf"{next_month:%Y-%m}-\1", text)
    text = re.sub(r"(?<![\d月來])([12]\d|3[01])日", r"\1號", text)
    text = re.sub(r"(下?(?:週|星期|禮拜))(.[到至~])([一二三四五六日])", r"\1\2\1\3", text)
    return text.replace("午後", "下午")


def _places(text: str) -> list[Json]:
    """Abroad, only an English name can be looked up, since the rules cannot translate."""
    if found := towns.named_in(text):
        # In 屏東墾丁, the county only says where the town is.
        small = found.keys() - towns.COUNTIES.keys()
        wanted = [name for name in found if not any(name[:2] + town in text for town in small)]
        return [{"name": n, "english": found[n], "country_code": "TW"} for n in wanted]
    named = _PROPER_NAME.search(text) or areas.ABROAD.search(fold(text))
    return [{"name": named[0], "english": named[0].title(), "country_code": ""}] if named else []


def _earlier_places(asked: Asked, question: str) -> list[Json]:
    if forecasts.HERE.search(fold(question)) and _has_shared(asked):
        return []
    for said in [*_said_earlier(asked), *_facts(asked)]:
        if said.startswith(_SHARED):
            return []
        if towns.named_in(said):
            return _places(said)
    return []


def _where_to_look(asked: Asked, request: str) -> Json:
    if answer := next(filter(None, map(_ANSWER.fullmatch, asked.texts)), None):
        return {"look_in": "said_position", "area": answer[1]}
    after_a_step = any(text.startswith("<data>\nStep ") for text in asked.texts)
    if after_a_step or not places.needs_position(request):
        return {"look_in": "named_area", "area": ""}
    for said in _said_earlier(asked):
        if said.startswith(_SHARED):
            break
        if places.says_where(fold(said)) and wishes.names_a_place(said):
            return {"look_in": "said_position", "area": said}
    return {"look_in": "shared_location" if _has_shared(asked) else "unknown", "area": ""}


def _has_shared(asked: Asked) -> bool:
    return "(The user has shared a location.)" in asked.texts


def _said_earlier(asked: Asked) -> list[str]:
    """The latest first."""
    return re.findall(
        r"^(?:(?:\(.*?\) )?User: |Your answer\n\n)(.*)", "\n".join(asked.texts[:-1]), re.MULTILINE
    )[::-1]


def _facts(asked: Asked) -> list[str]:
    listed = "\n".join(text for text in asked.texts if "What you know about this user" in text)
    return [fact for fact in re.findall(r"^- (.*)", listed, re.MULTILINE) if "住" in fact]
