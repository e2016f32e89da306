"""A text message as the bot reads it: without the bot's name, and with LINE's emoji spelled out."""

import re

from functions.webhook.fields import Fields
from shared.routing import commands
from shared.text.folding import after_prefix, fold, plain, trim

MAX_SPANS = 200
_EMOJI = re.compile(r"\[emoji[^\]]{0,40}\]")


def read(typed: str, message: Fields, bot_name: str) -> tuple[str, bool]:
    """The text, and whether it calls on the bot."""
    own = [each for each in message["mention"].each("mentionees") if each.flag("isSelf")]
    text = _respelled(typed, own, message.each("emojis"))
    without_name = text if own else _without_typed_name(text, bot_name)
    if without_name is None:
        without_name = _after_opening_name(trim(text), bot_name)
    if without_name is None:
        return trim(text), False
    text = trim(trim(without_name).lstrip(",，:：、"))
    # In `😀 @bot /help`, what stands before the command is only decoration.
    decoration, slash, rest = _EMOJI.sub(" ", text).replace("／", "/").partition("/")
    if decoration and not any(c.isalnum() for c in decoration) and commands.parse(slash + rest):
        text = text[re.search("[/／]", text).start() :]  # type: ignore[union-attr]
    return text, True


def users(message: Fields) -> tuple[str, ...]:
    """The members whom it mentions, where LINE says who they are."""
    others = (each for each in message["mention"].each("mentionees") if not each.flag("isSelf"))
    return tuple(filter(None, (each.id("userId") for each in others)))[:MAX_SPANS]


def _respelled(text: str, mentions: list[Fields], emojis: list[Fields]) -> str:
    units = text.encode("utf-16-le")  # LINE's offsets count UTF-16 code units.
    spans = [(each, False) for each in mentions] + [(each, True) for each in emojis]
    limit = len(units)
    for span, is_emoji in sorted(spans[:MAX_SPANS], key=lambda s: -(s[0].number("index") or 0)):
        start = 2 * int(span.number("index") or 0)
        end = start + 2 * int(span.number("length") or 0)
        if 0 <= start < end and start < limit:
            # An emoji arrives as its name in brackets, or as empty brackets.
            name = units[start:end].decode("utf-16-le", errors="ignore").strip("()（）$ ")[:30]
            new = f"[emoji {name}".rstrip() + "]" if is_emoji else ""
            units, limit = units[:start] + new.encode("utf-16-le") + units[min(end, limit) :], start
    return units.decode("utf-16-le", errors="ignore")


def _after_opening_name(text: str, bot_name: str) -> str | None:
    """A name that runs straight on may be part of the sentence, as in 小幫手是誰, so it stays."""
    if set(fold(bot_name)).isdisjoint(fold(text[: 4 * len(bot_name)])):
        return None  # As for most messages, which spares a cold start the table of characters.
    rest = after_prefix(text, bot_name)
    if rest is None or (bot_name[-1].isascii() and re.match("[a-z0-9'’]", plain(rest[:5]).lower())):
        return None
    return text if rest[:1].isalnum() else rest.lstrip("!！~～?？。")


def _without_typed_name(text: str, bot_name: str) -> str | None:
    """A name typed by hand has no mention data. After a letter, the @ is an e-mail address's."""
    for at in re.finditer(r"(?<![A-Za-z0-9/])[@＠] ?", text):
        nearby = text[at.end() : at.end() + 4 * len(bot_name) + 1]
        if (after := after_prefix(nearby, bot_name)) is not None:
            rest = text[at.end() + len(nearby) - len(after) :]
            if not (bot_name[-1].isascii() and re.match("[a-z0-9]", plain(rest[:5]).lower())):
                return text[: at.start()] + rest
    return None
