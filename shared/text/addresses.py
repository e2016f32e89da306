"""What a link points at, however it is spelled."""

import re
from functools import cache
from typing import Any
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|igsh|igshid|openExternalBrowser)=")
_YOUTUBE_HOST = re.compile(r"(?:[\w-]+\.)?youtube(?:-nocookie)?\.com|(?:www\.)?youtu\.be")
_VIDEO_PATH = re.compile(r"/(?:shorts|live|embed|v)/(?!videoseries|live_stream)([^/]+)")


def canonical(url: str) -> str:
    """The same for two spellings of one link. It is a key, not an address to fetch."""
    if video := youtube_id(url):
        return f"youtube:{video}"
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    parts = _impersonal(parts)
    return f"{parts.netloc.lower()}{unquote(parts.path)}?{unquote(parts.query)}#{parts.fragment}"


def shareable(url: str) -> str:
    """The address to fetch for the same page, without the parts that only describe its reader."""
    if video := youtube_id(url):
        return f"https://www.youtube.com/watch?v={video}"
    try:
        return _impersonal(urlsplit(url)).geturl()
    except ValueError:
        return url


def _impersonal(parts: SplitResult) -> SplitResult:
    query = "&".join(each for each in parts.query.split("&") if not _TRACKING.match(each))
    # A fragment that is a route selects a page; any other only scrolls one.
    route = parts.fragment if parts.fragment.startswith(("/", "!", "gid=")) else ""
    return parts._replace(path=parts.path or "/", query=query, fragment=route)


def host(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


@cache
def suffixes() -> Any:
    """The package's own copy of the Public Suffix List, loaded at its first use."""
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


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
