"""The times that /remind reads with no model: 90s, 1h30m, 15:00 and 2027-01-05 08:30."""

import re

from functions.reminders.reading import When
from shared.text.folding import plain, trim

_DAY = 86400
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": _DAY}
_AMOUNT = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,3})?) ?([smhd])", re.IGNORECASE)
_TIME = re.compile(
    rf"(?P<delay>{_AMOUNT.pattern}(?: ?{_AMOUNT.pattern})*)(?![a-z0-9])"
    r"|(?:(?P<date>[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2})(?:\s+|T))?"
    r"(?P<clock>[0-9]{1,2}:[0-9]{2})(?![a-z0-9:])"
    r"(?P<until>\s*[-~–〜到至]\s*[0-9]{1,2}:[0-9]{2})?",
    re.IGNORECASE,
)
_MAY_BE_A_TIME = re.compile(
    r"(?<![a-z0-9])[0-9]"
    r"|[早晚午晨朝夜昏週周拜期曜月年天日號号點点時时分秒鐘钟刻每毎隔初節节假夕旦曆历]|^半"
    r"|\b(?:[ap]\.?m|to(?:day|night|morrow)|tmrw?|(?:after)?noon|morning|evening|(?:mid)?night"
    r"|every\w*|each|next|until|daily|(?:hour|week|month|year|day)\w*|(?:min(?:ute)?|sec(?:ond)?)s?"
    r"|time|utc|gmt|[ecp][sd]?t"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:days?)?"
    r"|besok|lusa|(?:se)?tiap|pagi|siang|sore|malam)\b"
    r"|[^\W\x00-\x7f\u3400-\u9fff]",  # A letter of any other script.
    re.IGNORECASE,
)


def may_hold_a_time(text: str) -> bool:
    """It errs towards yes, which only costs a call to the model."""
    return bool(_MAY_BE_A_TIME.search(plain(text)))


def split(argument: str) -> tuple[When, str] | None:
    """The time that the argument starts with, and the rest as it was typed.

    None unless that is sure to be all that it says about the time.
    """
    narrow = "".join(each if len(plain(each)) != 1 else plain(each) for each in argument[:60])
    if not (found := _TIME.match(narrow)):
        return None
    rest = argument[found.end() :]
    text = trim(trim(rest).lstrip(":：,，"))
    if may_hold_a_time(text):
        return None
    if found["delay"]:
        amounts = _AMOUNT.findall(found["delay"])
        units = [_SECONDS[unit.lower()] for _, unit in amounts]
        # In "10m 3d printer" and "3D列印", the 3d is part of the text.
        if units != sorted({*units}, reverse=True) or (units[-1] == _DAY and rest[:1].isalpha()):
            return None
        seconds = sum(float(each[0]) * unit for each, unit in zip(amounts, units, strict=True))
        return When("once", in_seconds=max(round(seconds), 1)), text
    if found["until"]:  # "15:00-16:00 meeting" reads best whole.
        text = trim(argument[found.start("clock") :])
    day = "-".join(part.zfill(2) for part in re.split("[-/]", found["date"] or "") if part)
    return When("once", date=day, times=(found["clock"],)), text
