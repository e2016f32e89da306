"""Tags such as `[短]`, which set the length of a summary."""

import re

from shared.text.folding import INVISIBLE, simplified

LENGTHS = {
    "短": "short",
    "简短": "short",
    "short": "short",
    "标准": "normal",
    "normal": "normal",
    "详": "detail",
    "详细": "detail",
    "detail": "detail",
    "detailed": "detail",
    "贴文": "post",
    "post": "post",
}
"""By each tag as `simplified` spells it."""
# `Power_(short)` and `?sort[post]=1` are parts of links, and `[post](…)` is a Markdown link.
_TAG = re.compile(
    rf"(?<!_)[\[(（［【〔] ?([\w\u3000{INVISIBLE}]{{1,12}}) ?[\])）］】〕]"
    r"(?![=/]|\.[a-z]|\((?:http|www))"
)


def take_length(text: str) -> tuple[str, str]:
    """The summary length that a tag such as `[短]` asks for, and the text without the tag."""
    asked: list[str] = []

    def take(tag: re.Match[str]) -> str:
        if not (length := LENGTHS.get(simplified(tag[1]).strip())):
            return tag[0]
        asked.append(length)
        return " "

    rest = _TAG.sub(take, text)
    return (asked[-1] if asked else ""), rest
