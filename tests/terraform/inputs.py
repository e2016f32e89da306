"""What the mocked applies are given."""

from tests.terraform.workspace import MANIFEST, REQUIRED

STRAY_FILES = [
    ".env",
    "secrets.txt",
    "infra/cli.py",
    "tests/test_bot.py",
    "shared/.env",
    "shared/.backup/settings.py",
    "shared/settings.py.orig",
    "shared/__pycache__/settings.cpython-313.pyc",
    "functions/chat/test_chat.py",
    "functions/chat/tests/cases.json",
    "functions/chat/notes [1].docx",
    "functions.bak/chat/__init__.py",
    "share/keys/key.json",
    "main.py.orig",
    "m",
]

NEW_AGENTS = {
    # The name of one of the fixed accounts.
    "tasks": {"rights": ["store", "delay"], "secrets": ["TODO_KEY"], "deadline_seconds": 550},
    # Too long for an account's id, and the same as far as one goes.
    "currency_exchange_rates_for_travellers_in_east_asia": {},
    "currency_exchange_rates_for_travellers_in_europe": {},
}
NEW_PAGE = {"purpose": "New.", "route": "/page/", "wave": 2, "publishes": [], "receives": ["tick"]}
GROWN_MANIFEST = {
    **MANIFEST,
    "functions": {
        **{name: MANIFEST["functions"][name] for name in ("webhook", "reply", "github", "weather")},
        **{name: {"purpose": "New.", **entry} for name, entry in NEW_AGENTS.items()},
        "page": NEW_PAGE,
    },
    "collections": {"rates": {"expires": True}},
}

SMALL_MANIFEST = {
    **MANIFEST,
    "functions": {
        name: MANIFEST["functions"][name]
        for name in ("webhook", "reply", "chat", "github", "memory", "media")
    },
}
"""A function of each sort, for the tests whose time grows with their number."""

SETTINGS = {
    "model": "model-a",
    "fast_model": "model-b",
    "image_model": "model-c",
    "speech_model": "model-d",
    "backup_days": 98,
    "daily_pictures": 500,
    "model_location": "eu",
    "search": False,
    "maps": False,
    "group_memory": True,
    "language": "en",
    "timezone": "America/Argentina/Buenos_Aires",
    "bot_name": "阿福 Bot",
    "session_minutes": 0.01,
    "history_messages": 0,
    "reply_window_seconds": 60,
    "push": "never",
    "daily_limit": 1_000_000,
    "monthly_budget": 12.5,
    "allow": ["U1", "C2"],
    "admins": ["U3"],
    "fetch_allow": ["wiki.internal:8080", "[fd00::1]:443"],
    "github_repos": ["a/b", "c.d/e-f"],
    "database": "bot-data",
    "call_minutes": 8,
    "live_model": "gemini-4-live",
    "live_location": "eu",
}
"""Named alike in Terraform and in Settings. None has its default, and numbers are at a limit."""
ADDRESSES = {
    "line_api_url": "line_url",
    "gemini_base_url": "gemini_url",
    "github_api_url": "github_url",
    "weather_url": "weather_url",
    "money_url": "money_url",
    "live_url": "live_url",
}
EVERY_VARIABLE = {
    **REQUIRED,
    **SETTINGS,
    **{variable: f"https://{name}.example" for variable, name in ADDRESSES.items()},
    "alert_email": "ops@example.com",
    "github_token": "the-github-token",
    "open_meteo_api_key": "the-open-meteo-key",
    "gemini_api_key": "the-gemini-key",
    "extra_secrets": {"TODO_KEY": "the-todo-key"},
    "extra_settings": {"FANLINE_CURRENCY": "TWD"},
}
