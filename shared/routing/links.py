"""Finding links in text that has no spaces round them."""

import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import parse_qs, unquote, urlsplit

from shared.routing.folding import INVISIBLE

_SUFFIXES = "com|org|net|edu|gov|io|co|cc|me|be|ee|gl|ly|tv|ai|dev|app|news|info|tw|hk|cn|jp|kr|uk"
_LABEL = r"[a-z0-9](?:[a-z0-9_-]{0,61}[a-z0-9])?"
_START = re.compile(
    rf"""
    https?://(?:[a-z0-9._%:+-]{{1,99}}@)?
      (?: \[[0-9a-f:.]+\] | {_LABEL}(?:\.{_LABEL})+ | localhost
        | (?:[\w-]{{1,63}}\.)+(?:[a-z]{{2,}}|台灣|台湾) | {_LABEL} )(?::\d{{1,5}})?
    | (?<![a-z0-9@./_-])
      (?: www(?:\.{_LABEL}){{2,8}}(?::\d{{1,5}})? | (?:{_LABEL}\.){{1,8}}(?:{_SUFFIXES})(?=/) )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What no link contains: space, quotes, Chinese punctuation, symbols and emoji.
_END = re.compile(
    rf"""[\s{INVISIBLE}<>"`\\\x00-\x1f\u2014\u2018-\u2bff\u3000-\u3004\u3008-\u3020\u3030"""
    r"""\ufe00-\ufe6f，．！？；：～｜＜＞［］｛｝＂｡-､\ufffc\U0001f000-\U0001faff]"""
    r"""|(?<![=/])(?:https?://|(?<=[,;|])www\.)|[,;!?](?=[^\x00-\x7f])""",
    re.IGNORECASE,
)
_OPENERS = {")": "(", "]": "[", "}": "{", "）": "（"}
_TRAILING = ".,;:!?'*|"
_WORDS_AFTER_A_LINK = re.compile(
    "[幫帮]我|[幫帮]忙|[請请](?:[問问幫帮摘]|你)|麻[煩烦]|可以|[這这](?:篇|[個个]|是|[則则]|部|在)|摘要|"
    "是什[麼么]|在[講讲說说]|你[覺觉]得|看一下|[謝谢]{2}|然[後后]|[順顺]便|[和跟與与]$|[還还]有$"
)
_WIDE_LINK = re.compile(
    "[ｈＨ][ｔＴ]{2}[ｐＰ][ｓＳ]?：／／[０-９Ａ-Ｚａ-ｚ．／：＿－？＝＆％＃]+|https?：//"
)
_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|igsh|igshid|openExternalBrowser)=")
_YOUTUBE_HOST = re.compile(r"(?:[\w-]+\.)?youtube(?:-nocookie)?\.com|(?:www\.)?youtu\.be")
_VIDEO_PATH = re.compile(r"/(?:shorts|live|embed|v)/(?!videoseries|live_stream)([^/]+)")


@dataclass(frozen=True)
class Link:
    url: str
    other_reading: str = ""
    """`/a幫我摘要` and `/news/iPhone新機發表` have the same shape; this is the less likely link."""


def split(text: str, mark: str = " ") -> tuple[list[Link], str]:
    """The different links in `text`, and the rest of it with `mark` where each stood."""
    text = _WIDE_LINK.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    links: dict[str, Link] = {}
    rest, position = "", 0
    while start := _START.search(text, position):
        path = _path(text, start.end())
        likely, other = _readings(path)
        origin = start[0] if "://" in start[0] else f"https://{start[0]}"
        link = Link(origin + likely, "" if other is None else origin + other)
        links.setdefault(canonical(link.url), link)
        rest += text[position : start.start()] + mark
        position = start.end() + len(likely)
    return list(links.values()), rest + text[position:]


def canonical(url: str) -> str:
    """The same for two spellings of one link. It is a key, not an address to fetch."""
    if video := youtube_id(url):
        return f"youtube:{video}"
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    query = "&".join(each for each in parts.query.split("&") if not _TRACKING.match(each))
    # A fragment that is a route selects a page; any other only scrolls one.
    route = parts.fragment if parts.fragment.startswith(("/", "!", "gid=")) else ""
    return f"{parts.netloc.lower()}{unquote(parts.path) or '/'}?{unquote(query)}#{route}"


def host(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


def is_youtube(url: str) -> bool:
    return bool(_YOUTUBE_HOST.fullmatch(host(url)))


def youtube_id(url: str) -> str | None:
    """The video that a YouTube link names, if it names one."""
    if not is_youtube(url):
        return None
    parts = urlsplit(url)
    if host(url).endswith("youtu.be"):
        candidate = parts.path[1:]
    elif in_path := _VIDEO_PATH.match(parts.path):
        candidate = in_path[1]
    else:
        candidate = parse_qs(parts.query).get("v", [""])[0]
    video = re.match(r"[\w-]{11}(?![\w-])", candidate, re.ASCII)
    return video[0] if video else None


def _path(text: str, start: int) -> str:
    if text[start : start + 1] not in ("/", "?", "#"):
        return ""
    end = _END.search(text, start)
    return _tidy(text[start : end.start() if end else len(text)])


def _tidy(path: str) -> str:
    """Cut at a bracket that the link did not both open and close, and drop a sentence's end."""
    opened: list[int] = []
    for index, character in enumerate(path):
        if character in _OPENERS.values():
            opened.append(index)
        elif character in _OPENERS:
            if not opened or path[opened[-1]] != _OPENERS[character]:
                path = path[:index]
                break
            opened.pop()
    return (path[: opened[0]] if opened else path).rstrip(_TRAILING)


def _readings(path: str) -> tuple[str, str | None]:
    """The likelier end of a path that runs into Chinese, and the other possible one."""
    if words := _WORDS_AFTER_A_LINK.search(path):
        return _tidy(path[: words.start()]), path
    # After a separator, as in /wiki/台灣, the Chinese is all there is of the name.
    glued = re.search(r"(?<=[A-Za-z0-9)])[^\x00-\x7f][^/]*$", path)
    return path, _tidy(path[: glued.start()]) if glued else None
