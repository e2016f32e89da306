"""The times that /remind reads with no model: 90s, 1h30m, 15:00 and 2027-01-05 08:30."""

import re

from functions.reminders.reading import When
from shared.text.folding import plain, trim

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_AMOUNT = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,3})?) ?([smhd])", re.IGNORECASE)
_TIME = re.compile(
    rf"(?P<delay>(?:{_AMOUNT.pattern})+)(?![a-z0-9])"
    r"|(?:(?P<date>[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2})(?:\s+|T))?"
    r"(?P<clock>[0-9]{1,2}:[0-9]{2})(?![a-z0-9:]|\s*[ap]\.?m\b)",
    re.IGNORECASE,
)
_UNTIL = re.compile(r"\s*[-~–〜到至]\s*[0-9]{1,2}:[0-9]{2}")


def split(argument: str) -> tuple[When, str] | None:
    """The time that the argument starts with, and the rest as it was typed."""
    narrow = "".join(each if len(plain(each)) != 1 else plain(each) for each in argument[:60])
    if not (found := _TIME.match(narrow)):
        return None
    text = trim(trim(argument[found.end() :]).lstrip(":：,，"))
    if found["delay"]:
        amounts = _AMOUNT.findall(found["delay"])
        seconds = sum(float(number) * _SECONDS[unit.lower()] for number, unit in amounts)
        return When("once", in_seconds=max(round(seconds), 1)), text
    if _UNTIL.match(narrow, found.end()):  # "15:00-16:00 meeting" reads best whole.
        text = trim(argument[found.start("clock") :])
    day = "-".join(part.zfill(2) for part in re.split("[-/]", found["date"] or "") if part)
    return When("once", date=day, times=(found["clock"],)), text
