"""Marks that carry meaning, in words. A speech model may pass over a symbol in silence."""

import unicodedata

import regex

from shared.text import links
from shared.texts import Texts

_MARKS = {
    "cross": "❌❎✗✘☒✖✕×╳",
    "tick": "✅✔✓☑",
    "circle": "⭕○◯🙆",
    "forbidden": "🚫⛔🛑🙅🚷🈲",
    "no_smoking": "🚭",
    "no_drinking": "🚱",
    "no_phones": "📵",
    "no_cycling": "🚳",
    "no_litter": "🚯",
    "adults_only": "🔞",
    "thumb_down": "👎",
    "thumb_up": "👍",
    "caution": "⚠🚨❗‼☠",
    "unticked": "☐⬜",
    "red": "🔴",
    "yellow": "🟡",
    "green": "🟢",
    "unequal": "≠",
    "at_most": "≤≦",
    "at_least": "≥≧",
    "less": "<",
}
_NAMES = {mark: name for name, each in _MARKS.items() for mark in each}
_PLAIN = str.maketrans(
    dict(zip("＜＞[]【】｜➕➖➗⬆⬇➡⬅", "<>（）  ，+−÷↑↓→←", strict=True))
    | {mark: unicodedata.normalize("NFKC", mark) for mark in "🈚🈶🈵🈳🉑ℹⓂ"}
    | {"🔟": "10", "💯": "100", "🆓": "free", "🆗": "OK", "🆖": "NG", "🆘": "SOS"}
    | dict.fromkeys("\ufe0f\u20e3", "")
)
_AMOUNT = r" ?[-+]?(?:[A-Z]{0,3}\$)?(?:\d|[一二兩三四五六七八九十]+[十百千萬歲個天年元度次顆])"
_WRITTEN_MARKS = [
    (r"(?m)(?<=^[ •*-]*)\[ \]", "☐"),
    (r"(?m)(?<=^[ •*-]*)\[[xX]\]", "☑"),
    (r"(?<![A-Za-z])[(（][XＸ][)）]", "❌"),
    (r"(?<![A-Za-z])[(（][OＯ][)）]", "⭕"),
    (r"</?(?:s|del)>", "~~"),
    (r"(?:.\u0336)+", r" ~~\g<0>~~ "),
    (r"\u0336|(?<=[🙅🙆👍👎])\p{Emoji_Modifier}?(?:\u200d[♀♂])?", ""),
]
"""Other ways to write a box, a cross, a circle or a struck-out word."""
_SPELLINGS = [
    (r"[-=]>", "→"),
    (r"<=", "≤"),
    (r">=", "≥"),
    (r"(?<=[\w)] ?)!=(?= ?\w)|<>", "≠"),
    (rf"(?<![A-Za-z0-9])<(?!{_AMOUNT}| )([^<>\n]{{1,40}})>(?!\d)", r"（\1）"),
    (rf"(?m)^ *>+(?!{_AMOUNT})", ""),
    (r"~{2,}", "~"),
]
"""Angle brackets must not reach the speech model, which takes `<…>` for a sound to make."""
_STRUCK = regex.compile(
    r"(?:(?<![\w~])|(?<![\d~])(?=~~[^~\n]*\d)|(?<=\w)(?=~~[^~\n]+~~\w)(?<!\d))"
    r"~~([^\s~](?:[^~\n]*[^\s~])?)~~(?!~)"
)
"""Not two ranges, as in `3~~5 或 7~~9`, or a drawl, as in `好喔~~謝謝~~`."""
_MARK = regex.compile(
    rf"(?P<times>(?<=\S ?)[×✕✖](?= ?[\d(])|(?<=[\d)] ?)[×✕✖]|(?<=\w ?)×(?= ?\w))"
    rf"|(?P<blank>(?<=\w)[○◯]+|[○◯]{{2,}})|(?P<more>>(?={_AMOUNT})|(?<=\d ?)>)"
    rf"|(?P<stars>[⭐★]+)☆*|[{''.join(_NAMES)}]"
)
_EMOJI = r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\u200d]++"
_DECORATION = regex.compile(
    rf"[\p{{Block=Box_Drawing}}•]|^[ •]*{_EMOJI}(?= ?\p{{L}})|(?<=[\w。！!] ?){_EMOJI} *$"
)
"""An emoji elsewhere may stand for a word, as in `☔ 70%`, so the speech model is given it."""


def in_words(text: str, texts: Texts) -> str:
    """Empty if there is nothing to say. A link is named by its site."""
    for link, start, end in reversed(list(links.find(text))):
        text = f"{text[:start]} {texts('mark.link', site=links.host(link.url))} {text[end:]}"
    for pattern, replacement in _WRITTEN_MARKS:
        text = regex.sub(pattern, replacement, text)
    text = _STRUCK.sub(lambda found: texts("mark.struck", words=found[1]), text)
    text = text.replace("[.]", ".").translate(_PLAIN)
    for pattern, replacement in _SPELLINGS:
        text = regex.sub(pattern, replacement, text)
    text = _MARK.sub(lambda found: _named(found, texts), text)
    lines = (" ".join(_DECORATION.sub(" ", line).split()) for line in text.splitlines())
    return "\n".join(line for line in lines if any(map(str.isalnum, line)))


def _named(found: regex.Match[str], texts: Texts) -> str:
    if found["times"] or found["blank"]:  # As in 雞排×2 and 王○明.
        return "×" if found["times"] else found[0]
    if found["stars"]:
        return texts("mark.stars", count=len(found["stars"]))
    return texts(f"mark.{'more' if found['more'] else _NAMES[found[0]]}")
