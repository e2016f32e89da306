"""The offline model's reading of reminders: the manual's phrases, and no guess at any other."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from infra.standins.gemini import Asked, Json
from shared.dates import WEEKDAYS

_NUMBER = r"\d+|[一二兩三四五六七八九十]{1,3}"
_WANTED = re.compile(r"提醒我?|叫我|\bremind(?: me(?: to)?|ers?)\b", re.IGNORECASE)
_CARE = re.compile(
    r"(?P<watch>沒吃.*(?:跟.+[講說]|告訴|通知))|(?P<history>吃了[沒嗎]|漏了幾次)"
    r"|(?P<done>^我?(?:藥吃了|吃過?藥了|吃了)$)"
)
_CONDITION = re.compile(r"(?:如果)?([^\s，,]*?)(下雨|很冷|很熱)的話[，,]?|(?:如果|的話)")
_WEATHERS = {"下雨": "rain", "很冷": "cold", "很熱": "hot"}
_SENT_DAILY = re.compile(r"每(?:天|週.).*傳.*給我")
_DELAY = re.compile(
    rf"(?:in )?(半|{_NUMBER}) ?個?(秒|分鐘?|小時|天|sec|min|hour|day|[smhd](?= ))"
    r"(?:後|[a-z]*(?= |$))"
)
_UNITS = {"秒": 1, "s": 1, "分": 60, "m": 60, "小": 3600, "h": 3600, "天": 86400, "d": 86400}
_DAYS_AHEAD = {"今天": 0, "today": 0, "明天": 1, "tomorrow": 1, "後天": 2}
_WEEKDAYS = "一二三四五六日"
_DAYS: dict[str, Callable[[re.Match[str], date], Json]] = {
    r"每個?月的?最後一個(?:上班|工作)[日天]": lambda *_: _monthly(-1) | {"on_day_off": "earlier"},
    r"每個?月的?(?:最後一天|底)": lambda *_: _monthly(-1),
    r"(?:每個?月)?農曆(?:每個?月)?初一[、和跟]?十五": lambda *_: _monthly(1, 15) | {"lunar": True},
    rf"每個?月的? ?({_NUMBER}) ?[號日]": lambda found, _: _monthly(_number(found[1])),
    r"每個?(?:上班|工作)[日天]": lambda *_: {"repeat": "working_days"},
    rf"([每隔])個?(?:週|星期|禮拜)([{_WEEKDAYS}、]+)": lambda found, _: {
        "repeat": "weeks",
        "every": 2 if found[1] == "隔" else 1,
        "weekdays": [WEEKDAYS[_WEEKDAYS.index(each)] for each in found[2].replace("、", "")],
    },
    rf"每 ?({_NUMBER})? ?天|every day|daily": lambda found, _: {
        "repeat": "days",
        "every": _number(found[1] or "1"),
    },
    rf"每 ?({_NUMBER})? ?個?(小時|分鐘)": lambda found, _: {
        "repeat": "minutes",
        "every": _number(found[1] or "1") * _UNITS[found[2][0]] // 60,
    },
    rf"從?({_NUMBER}) ?[月/] ?({_NUMBER}) ?[號日]?(開始|起)?": lambda found, today: (
        {"date": f"{today.year}-{_number(found[1]):02}-{_number(found[2]):02}"}
        if found[3] and _number(found[1]) >= today.month - 6
        else {"month": _number(found[1]), "month_days": [_number(found[2])]}
    ),
    rf"(下)?個?(?:週|星期|禮拜)([{_WEEKDAYS}])": lambda found, today: _day(
        today,
        7 + _WEEKDAYS.index(found[2]) - today.weekday()
        if found[1]
        else (_WEEKDAYS.index(found[2]) - today.weekday()) % 7,
    ),
    r"今天|明天|後天|today|tomorrow": lambda found, today: _day(today, _DAYS_AHEAD[found[0]]),
}
_UNREAD = re.compile(r"[每隔]|農曆|週|星期|禮拜|\d ?[月號年]|月[初底]|[下上]個|\b(?:every|next)\b")
_PART_OF_DAY = re.compile("^[早上中下午晚 從起，,和跟、]+(?=提醒|叫我)")
_CLOCK = re.compile(
    rf"(?:at )?(早上|上午|中午|下午|晚上)? ?({_NUMBER}) ?[點:](半|{_NUMBER})?分?(?: ?([ap]m))?"
)
_OTHER_WISH = re.compile(r"^(?:(?!提醒).)*[？?](?=.*提醒)(?:然後)?|[，,](?:順便|另外)(?!.*提醒).*")


def is_wanted(text: str) -> bool:
    return bool(_WANTED.search(text) or _SENT_DAILY.search(text) or _CARE.search(text))


def read(asked: Asked) -> Json | None:
    """None for any other agent's schema."""
    if not {"topic", "changes"} <= {*asked.schema_fields}:
        return None
    words = _OTHER_WISH.sub("", asked.texts[-1])
    if care := _CARE.search(words):
        return _looking_after(care.lastgroup or "", words, asked)
    if re.search("取消|cancel", words):
        listed = re.findall(r"^(\d+)\. \(.*?\) (.+) \|", "\n".join(asked.texts), re.MULTILINE)
        everything = re.search(r"全部|所有|\ball\b", words)
        numbers = [int(n) for n, text in listed if text in words or everything]
        return {"topic": "change", "changes": [{"action": "cancel", "numbers": numbers}]}
    if re.search("哪些|什麼提醒|reminders", words):
        return {"topic": "list"}
    if moved := re.search("改[成到]?(.+)", words) if not _WANTED.search(words) else None:
        listed = re.findall(r"^(\d+)\. \((.*?)\) (.+) \|", "\n".join(asked.texts), re.MULTILINE)
        named = [n for n, _, text in listed if text in words]
        latest = [n for n, marks, _ in listed if "latest" in marks]
        when = _when(words[moved.start() :], asked.system)[0]
        change = {"action": "change", "numbers": [*map(int, named or latest)], "when": when}
        return {"topic": "change", "changes": [change]}
    if dated := _dates_read(asked):
        return {"topic": "change", "changes": dated}
    kind = "request" if _SENT_DAILY.search(words) else "reminder"
    condition: Json = {}
    if found := _CONDITION.search(words):
        place = found[1] or (words.splitlines()[1:] or [""])[0]
        weather = {"kind": _WEATHERS.get(found[2]), "place": place, "country_code": "TW"}
        condition = {"weather": weather} if found[2] else {"other_condition": words}
        words = words.replace(found[0], "").replace(place, "")
    when, rest = _when(words, asked.system)
    rest = _PART_OF_DAY.sub("", rest)
    text = re.sub("^傳|給我$", "", rest.strip()) if kind == "request" else _WANTED.sub("", rest)
    change = {"action": "add", "kind": kind, "text": text.strip(" \n，,。"), "when": when}
    return {"topic": "change", "changes": [change | condition]}


def _dates_read(asked: Asked) -> list[Json]:
    """A morning reminder for each sentence with a date, in the page or file that is meant."""
    pages = (text for text in asked.texts if text.startswith("<data>\nRead earlier"))
    sentences = re.findall(r"\d+ ?月 ?\d+ ?[日號][^。，；\n]*", "\n".join(pages))
    read = (_when(each, asked.system) for each in dict.fromkeys(sentences))
    return [
        {
            "action": "add",
            "kind": "reminder",
            "text": text.strip(),
            "when": when | {"times": when["times"] or ["08:00"]},
        }
        for when, text in read
    ]


def _looking_after(wish: str, words: str, asked: Asked) -> Json:
    """It takes the reminders that mention medicine to be meant."""
    listed = re.findall(r"^(\d+)\. \(.*?\) .*藥.* \|", "\n".join(asked.texts), re.MULTILINE)
    numbers = [*map(int, listed)]
    if wish != "history":
        return {"topic": "change", "changes": [{"action": wish, "numbers": numbers}]}
    period: Json = {"numbers": numbers}
    if re.search("禮拜|週|星期", words):
        period["first_day"] = re.findall(r"This week: Mon ([\d-]+)", asked.system)[0]
    if "早上" in words:
        period |= {"start": "04:00", "end": "11:59"}
    return {"topic": "history", "period": period}


def _when(words: str, system: str) -> tuple[Json, str]:
    """The time that the words name, and the words that are left."""
    if (delay := _DELAY.search(words)) and "每" not in words:
        amount = 0.5 if delay[1] == "半" else _number(delay[1])
        seconds = int(amount * _UNITS[delay[2][0]])
        when: Json = {"in_seconds": seconds}
        words = words.replace(delay[0], "")
    else:
        when = {}
    today = date.fromisoformat(re.findall(r"Today is \w+ (\S+)", system)[0])
    for pattern, fields in _DAYS.items():
        for found in re.finditer(pattern, words):
            when |= fields(found, today)
        words = re.sub(pattern, " ", words)
    words = re.sub(r"(\d+:\d\d) ?(早上|上午|中午|下午|晚上)", r"\2\1", words)
    # A later line answers a question, and overrides an earlier one.
    lines = [clocks for line in words.splitlines() if (clocks := _CLOCK.findall(line))]
    when["times"] = [_clock(*each) for each in lines[-1]] if lines else []
    words = _CLOCK.sub("", words)
    if unread := _UNREAD.search(words):
        when["unsupported"] = unread[0]
    return when, words


def _clock(part: str, hour: str, minute: str, half_day: str) -> str:
    afternoon = (
        part in ("下午", "晚上") or half_day == "pm" or (part == "中午" and _number(hour) < 3)
    )
    minutes = 30 if minute == "半" else _number(minute or "0")
    return f"{_number(hour) + 12 * (afternoon and _number(hour) < 12):02}:{minutes:02}"


def _monthly(*days: int) -> Json:
    return {"repeat": "months", "month_days": list(days)}


def _day(today: date, days_ahead: int) -> Json:
    return {"date": str(today + timedelta(days_ahead))}


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    tens, ten, ones = text.replace("兩", "二").rpartition("十")
    value = "一二三四五六七八九".find
    return (value(ones) + 1 if ones else 0) + (10 * (value(tens) + 1) if ten else 0)
