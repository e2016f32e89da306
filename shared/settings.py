"""Every setting: its variable, its default and what it accepts."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any
from zoneinfo import ZoneInfo

LANGUAGES = ("zh-TW", "en")
OPTIONAL_SECRETS = {"GITHUB_TOKEN", "OPEN_METEO_API_KEY"}
"""A function starts without these, although its manifest entry lists them."""


class SettingError(Exception):
    """A setting is missing or malformed. The message names it, and never holds its value."""


@dataclass(frozen=True)
class Kind:
    """How a variable's text is read, and how to describe good text when it cannot be."""

    expected: str
    parse: Callable[[str], object]


def _matching(expected: str, pattern: str) -> Kind:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError
        return text

    return Kind(expected, parse)


def _choice(*names: str, values: tuple[object, ...] = ()) -> Kind:
    options = dict(zip(map(str.lower, names), values or names, strict=True))
    return Kind("one of " + ", ".join(names), lambda text: options[text.lower().replace("_", "-")])


def _number(kind: type[float], low: float, high: float) -> Kind:
    def parse(text: str) -> float:
        if not low <= (number := kind(text)) <= high:
            raise ValueError
        return number

    return Kind(f"a {'whole ' if kind is int else ''}number from {low} to {high}", parse)


def _each(item: Kind) -> Kind:
    def parse(text: str) -> tuple[object, ...]:
        return tuple(
            map(item.parse, re.findall(r"[^\s,、;]+", unicodedata.normalize("NFKC", text)))
        )

    return Kind(f"{item.expected}, comma-separated", parse)


def _dollars(text: str) -> float | None:
    if text.lower() == "off":
        return None
    amount = r"(?:US ?\$?|\$)? ?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)"
    if not (found := re.fullmatch(amount, unicodedata.normalize("NFKC", text))):
        raise ValueError
    return float(found[1].replace(",", ""))


_DOLLARS = Kind("an amount in US dollars, such as 20, or off", _dollars)
_TEXT = Kind("text", str)
_TOKEN = _matching("one word of ASCII characters", r"[!-~]+")
_SWITCH = _choice("on", "off", values=(True, False))
_ADDRESS = _matching("an http or https address", r"https?://[^\s/]+\S*")
_URL = Kind(_ADDRESS.expected, lambda text: _ADDRESS.parse(text.rstrip("/")))
_ZONE = Kind("an IANA time zone such as Asia/Taipei", lambda text: ZoneInfo(text).key)
_IDS = _each(_matching("LINE ids, which start with U, C or R", r"[UCR][\w-]+"))
_HOSTS = _each(_matching("host:port addresses", r"(\[[0-9a-fA-F:]+\]|[\w.-]+):\d{1,5}"))
_NAMED_URLS = _each(_matching("function=address pairs", r"\w+=https?://[^\s/]+"))
_REPOS = _each(_matching("owner/repo names", r"[\w.-]+/[\w.-]+"))


def _setting(variable: str, default: Any, kind: Kind, *, secret: bool = False) -> Any:
    return field(default=default, repr=not secret, metadata={"variable": variable, "kind": kind})


@dataclass(frozen=True)
class Settings:
    channel_secret: str = _setting("LINE_CHANNEL_SECRET", "", _TOKEN, secret=True)
    channel_token: str = _setting("LINE_CHANNEL_ACCESS_TOKEN", "", _TOKEN, secret=True)
    gemini_key: str = _setting("GEMINI_API_KEY", "", _TOKEN, secret=True)
    github_token: str = _setting("GITHUB_TOKEN", "", _TOKEN, secret=True)

    line_url: str = _setting("LINE_API_URL", "", _URL)
    gemini_url: str = _setting("GOOGLE_GEMINI_BASE_URL", "", _URL)
    github_url: str = _setting("GITHUB_API_URL", "https://api.github.com", _URL)
    weather_url: str = _setting("FANLINE_WEATHER_URL", "", _URL)

    model: str = _setting("FANLINE_MODEL", "gemini-3.8-flash", _TOKEN)
    fast_model: str = _setting("FANLINE_FAST_MODEL", "gemini-3.5-flash-lite", _TOKEN)
    search: bool = _setting("FANLINE_SEARCH", True, _SWITCH)
    maps: bool = _setting("FANLINE_MAPS", True, _SWITCH)

    language: str = _setting("FANLINE_LANGUAGE", "zh-TW", _choice(*LANGUAGES))
    timezone: str = _setting("FANLINE_TIMEZONE", "Asia/Taipei", _ZONE)
    bot_name: str = _setting("FANLINE_BOT_NAME", "小幫手", _TEXT)

    session_minutes: float = _setting("FANLINE_SESSION_MINUTES", 30, _number(float, 0.01, 1440))
    history_messages: int = _setting("FANLINE_HISTORY_MESSAGES", 20, _number(int, 0, 60))
    reply_window_seconds: float = _setting(
        "FANLINE_REPLY_WINDOW_SECONDS", 50, _number(float, 0.1, 60)
    )
    push: str = _setting("FANLINE_PUSH", "auto", _choice("never", "direct", "auto", "always"))
    daily_limit: int = _setting("FANLINE_DAILY_LIMIT", 200, _number(int, 0, 1_000_000))
    allow: tuple[str, ...] = _setting("FANLINE_ALLOW", (), _IDS)
    admins: tuple[str, ...] = _setting("FANLINE_ADMINS", (), _IDS)
    fetch_allow: tuple[str, ...] = _setting("FANLINE_FETCH_ALLOW", (), _HOSTS)
    github_repos: tuple[str, ...] = _setting("FANLINE_GITHUB_REPOS", (), _REPOS)

    project: str = _setting("FANLINE_PROJECT", "", _TOKEN)
    database: str = _setting("FANLINE_DATABASE", "(default)", _TOKEN)
    model_location: str = _setting("FANLINE_MODEL_LOCATION", "global", _TOKEN)
    tasks_queue: str = _setting("FANLINE_TASKS_QUEUE", "", _TOKEN)
    tasks_account: str = _setting("FANLINE_TASKS_ACCOUNT", "", _TOKEN)

    # A new setting goes last, because programs may pass the earlier ones by position.
    weather_key: str = _setting("OPEN_METEO_API_KEY", "", _TOKEN, secret=True)
    image_model: str = _setting("FANLINE_IMAGE_MODEL", "gemini-nano-banana-2.1", _TOKEN)
    speech_model: str = _setting("FANLINE_SPEECH_MODEL", "gemini-3.8-flash-lite-tts", _TOKEN)
    daily_pictures: int = _setting("FANLINE_DAILY_PICTURES", 10, _number(int, 0, 500))
    public_url: str = _setting("FANLINE_PUBLIC_URL", "", _URL)
    addresses: tuple[str, ...] = _setting("FANLINE_ADDRESSES", (), _NAMED_URLS)
    bucket: str = _setting("FANLINE_BUCKET", "", _TOKEN)
    monthly_budget: float | None = _setting("FANLINE_MONTHLY_BUDGET", 20.0, _DOLLARS)
    backup_days: int = _setting("FANLINE_BACKUP_DAYS", 0, _number(int, 0, 98))
    group_memory: bool = _setting("FANLINE_GROUP_MEMORY", False, _SWITCH)
    money_url: str = _setting("FANLINE_MONEY_URL", "", _URL)
    call_minutes: float = _setting("FANLINE_CALL_MINUTES", 5, _number(float, 0, 8))
    live_model: str = _setting("FANLINE_LIVE_MODEL", "gemini-3.8-live", _TOKEN)
    live_location: str = _setting("FANLINE_LIVE_LOCATION", "us-central1", _TOKEN)
    live_url: str = _setting("FANLINE_LIVE_URL", "", _URL)

    @classmethod
    def read(cls, environment: Mapping[str, str]) -> "Settings":
        """An empty variable counts as unset."""
        values: dict[str, Any] = {}
        for each in fields(cls):
            variable, kind = each.metadata["variable"], each.metadata["kind"]
            if text := environment.get(variable, "").strip():
                try:
                    values[each.name] = kind.parse(text)
                except (ValueError, KeyError, OSError):
                    raise SettingError(f"{variable} must be {kind.expected}.") from None
        return cls(**values)

    def require(self, *variables: str) -> None:
        names = variable_names()
        if missing := [each for each in variables if not getattr(self, names[each])]:
            raise SettingError(f"{', '.join(missing)} must be set, in the environment or in .env.")

    def address_of(self, function: str) -> str:
        """Where a function with a route is reached. Locally, one address serves them all."""
        return dict(each.split("=", 1) for each in self.addresses).get(function, self.public_url)

    def allows(self, user: str, chat: str) -> bool:
        return not self.allow or user in self.allow or chat in self.allow or user in self.admins

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


def variable_names() -> dict[str, str]:
    """The attribute of Settings that each environment variable fills."""
    return {each.metadata["variable"]: each.name for each in fields(Settings)}
