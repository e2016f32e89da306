"""The ids of stored bookmarks and facts.

Release 1.0 stored ids made by these rules, and a stored thing is found by working its id out
again, so they must never change. They therefore repeat parts of `shared.text` instead of using it.
"""

import re
from urllib.parse import parse_qs, unquote, urlsplit

from shared.turns import digest

_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|igsh|igshid|openExternalBrowser)=")
_YOUTUBE = re.compile(r"(?:[\w-]+\.)?youtube(?:-nocookie)?\.com|(?:www\.)?youtu\.be")
_VIDEO_PATH = re.compile(r"/(?:shorts|live|embed|v)/(?!videoseries|live_stream)([^/]+)")


def bookmark_id(chat: str, url: str) -> str:
    return digest(chat, _address_key(url))


def _address_key(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    if _YOUTUBE.fullmatch(host := (parts.hostname or "").rstrip(".")):
        in_path = _VIDEO_PATH.match(parts.path)
        named = in_path[1] if in_path else parse_qs(parts.query).get("v", [""])[0]
        candidate = parts.path[1:] if host.endswith("youtu.be") else named
        if video := re.match(r"[\w-]{11}(?![\w-])", candidate, re.ASCII):
            return f"youtube:{video[0]}"
    query = "&".join(each for each in parts.query.split("&") if not _TRACKING.match(each))
    route = parts.fragment if parts.fragment.startswith(("/", "!", "gid=")) else ""
    return f"{parts.netloc.lower()}{unquote(parts.path) or '/'}?{unquote(query)}#{route}"
