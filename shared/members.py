"""Who is in a group, and their display names. Both are asked of LINE when needed."""

import contextlib
import re
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakKeyDictionary

import requests

from shared.context import Context
from shared.outcomes import StepError
from shared.runtime.services import Services
from shared.settings import Settings
from shared.text.truncation import clip

LINE_URL = "https://api.line.me"
TIMEOUT_SECONDS = 1.5
CACHED_SECONDS = 3600
MISSING_SECONDS = 60
MAX_ASKED = 60
MAX_NAME_CHARS = 20
_PARALLEL = 15
_MAX_CACHED = 5000

_cache: WeakKeyDictionary[Services, dict[tuple[str, str], tuple[str, float]]] = WeakKeyDictionary()
_cache_lock = threading.Lock()


def names(context: Context, users: Iterable[str]) -> dict[str, str]:
    """A different name for each user that LINE names. Members choose them, so they are data."""
    chat, now = context.turn.chat, context.services.clock.now()
    wanted = [user for user in dict.fromkeys(users) if user][:MAX_ASKED]
    if not (context.turn.in_group and context.settings.channel_token and wanted):
        return {}
    with _cache_lock:
        cache = _cache.setdefault(context.services, {})
        if len(cache) > _MAX_CACHED:
            cache.clear()
        known = {user: cache.get((chat, user), ("", 0)) for user in wanted}
    missing = [user for user in wanted if known[user][1] <= now]
    with ThreadPoolExecutor(_PARALLEL) as pool:
        for user, name in zip(missing, pool.map(lambda u: _ask(context, u), missing), strict=True):
            until = now + (CACHED_SECONDS if name else MISSING_SECONDS)
            known[user] = cache[chat, user] = (name, until)
    found: dict[str, str] = {}
    for number, (user, (name, _)) in enumerate(known.items(), 1):
        if name:
            found[user] = f"{name} ({number})" if name in found.values() else name
    return found


def speakers(context: Context) -> dict[str, str]:
    """The names of this turn's user and of all who are in the conversation."""
    said = (entry.user for entry in context.conversation.earlier if entry.said)
    return names(context, [context.turn.user, *said])


def tidied(name: str) -> str:
    return clip(re.sub(r"[][<>:]", " ", name), MAX_NAME_CHARS)


def is_member(settings: Settings, chat: str, user: str) -> bool:
    """Whether they are in the group now. It raises if LINE does not say."""
    with contextlib.suppress(requests.RequestException):
        if (status := _profile(settings, chat, user, 5).status_code) in (200, 404):
            return status == 200
    raise StepError("web.no_answer", retry=True)


def _ask(context: Context, user: str) -> str:
    """An answer can do without a name."""
    try:
        return tidied(_profile(context.settings, context.turn.chat, user).json()["displayName"])
    except (requests.RequestException, KeyError, TypeError):
        return ""


def _profile(
    settings: Settings, chat: str, user: str, timeout: float = TIMEOUT_SECONDS
) -> requests.Response:
    """Plain HTTP, because LINE's SDK is slow to import."""
    kind = "room" if chat.startswith("R") else "group"
    url = f"{settings.line_url or LINE_URL}/v2/bot/{kind}/{chat}/member/{user}"
    headers = {"Authorization": f"Bearer {settings.channel_token}"}
    return requests.get(url, headers=headers, timeout=timeout)
