"""The offline model's reading of the simplest reminders: a delay, or a day and a time."""

import re
from datetime import date, timedelta

from infra.standins.gemini import Asked, Json
from shared.dates import WEEKDAYS

_NUMBER = r"\d+|[一二兩三四五六七八九十]{1,3}"
_WANTED = re.compile(r"提醒我?|叫我|\bremind(?: me(?: to)?|ers?)\b", re.IGNORECASE)
_SENT_DAILY = re.compile(r"每(?:天|週.).*傳.*給我")
_DELAY = re.compile(
    rf"(?:in )?(半|{_NUMBER}) ?個?(秒|分鐘?|小時|天|sec|min|hour|day)(?:後|[a-z]*(?= |$))"
)
_DAY = re.compile(r"每天|今天|明天|後天|每週([一二三四五六日]+)|every day|today|tomorrow")
_CLOCK = re.compile(
    rf"(?:at )?(早上|上午|中午|下午|晚上)? ?({_NUMBER}) ?[點:](半|{_NUMBER})?分?(?: ?([ap]m))?"
)
_OWN_PART = re.compile(r"\(Your part of the next message: (.*)\)", re.DOTALL)
_UNITS = {"秒": 1, "s": 1, "分": 60, "m": 60, "小": 3600, "h": 3600, "天": 86400, "d": 86400}
_DAYS_AHEAD = {"今天": 0, "today": 0, "明天": 1, "tomorrow": 1, "後天": 2}


def is_wanted(text: str) -> bool:
    return bool(_WANTED.search(text) or _SENT_DAILY.search(text))


def read(asked: Asked) -> Json | None:
    """None for any other agent's schema."""
    if not {"topic", "changes"} <= {*asked.schema_fields}:
        return None
    part = next(filter(None, map(_OWN_PART.fullmatch, asked.texts)), None)
    is_resumed = any(text.startswith("(Later lines") for text in asked.texts)
    words = asked.texts[-1]
    if part:
        words = "\n".join([part[1], *words.splitlines()[1:] * is_resumed])
    if re.search("取消|cancel", words):
        listed = re.findall(r"^(\d+)\. \(.*?\) (.+) \|", "\n".join(asked.texts), re.MULTILINE)
        everything = re.search(r"全部|所有|\ball\b", words)
        numbers = [int(n) for n, text in listed if text in words or everything]
        return {"topic": "change", "changes": [{"action": "cancel", "numbers": numbers}]}
    if re.search("哪些|什麼提醒|reminders", words):
        return {"topic": "list"}
    kind = "request" if _SENT_DAILY.search(words) else "reminder"
    when, rest = _when(words, asked.system)
    text = re.sub("^傳|給我$", "", rest.strip()) if kind == "request" else _WANTED.sub("", rest)
    change = {"action": "add", "kind": kind, "text": text.strip(" \n，,。"), "when": when}
    return {"topic": "change", "changes": [change]}


def _when(words: str, system: str) -> tuple[Json, str]:
    """The time that the words name, and the words that are left."""
    if delay := _DELAY.search(words):
        amount = 0.5 if delay[1] == "半" else _number(delay[1])
        seconds = int(amount * _UNITS[delay[2][0]])
        return {"repeat": "once", "in_seconds": seconds}, words.replace(delay[0], "")
    when: Json = {"repeat": "once"}
    if day := _DAY.search(words):
        words = words.replace(day[0], " ")
        if day[0] in _DAYS_AHEAD:
            today = date.fromisoformat(re.findall(r"Today is \w+ (\S+)", system)[0])
            when["date"] = str(today + timedelta(_DAYS_AHEAD[day[0]]))
        else:
            weekdays = [WEEKDAYS["一二三四五六日".index(each)] for each in day[1] or ""]
            when = {"repeat": "weeks" if weekdays else "days", "weekdays": weekdays}
    if clocks := list(_CLOCK.finditer(words)):
        part, hour, minute, half_day = clocks[-1].groups("")
        afternoon = (part in ("下午", "晚上") or half_day == "pm") and _number(hour) < 12
        minutes = 30 if minute == "半" else _number(minute or "0")
        when["times"] = [f"{_number(hour) + 12 * afternoon:02}:{minutes:02}"]
    return when, _CLOCK.sub("", words)


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    tens, ten, ones = text.replace("兩", "二").rpartition("十")
    value = "一二三四五六七八九".find
    return (value(ones) + 1 if ones else 0) + (10 * (value(tens) + 1) if ten else 0)
