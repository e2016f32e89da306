"""Whether a message calls on the bot."""

import re

from functions.webhook.fields import Fields
from shared.text.folding import after_prefix, fold, trim


def without_call(text: str, message: Fields, bot_name: str) -> str | None:
    """The text less its mentions of the bot, or None if there are none."""
    own = [each for each in message["mention"].each("mentionees") if each.flag("isSelf")]
    if own:
        units = text.encode("utf-16-le")  # LINE's offsets count UTF-16 code units.
        spans = [(int(each.number("index") or 0), int(each.number("length") or 0)) for each in own]
        for index, length in sorted(spans, reverse=True):
            if index >= 0 and length > 0:
                units = units[: 2 * index] + units[2 * (index + length) :]
        return _tidy(units.decode("utf-16-le", errors="ignore"))
    # A name typed by hand has no mention data. After a letter, the @ is an e-mail address's.
    for at in re.finditer(r"(?<![A-Za-z0-9/])[@＠] ?", text):
        rest = after_prefix(text[at.end() :], bot_name)
        if rest is not None and not (bot_name[-1].isascii() and re.match("[a-z0-9]", fold(rest))):
            return _tidy(text[: at.start()] + rest)
    return None


def _tidy(text: str) -> str:
    return trim(trim(text).lstrip(",，:：、"))
