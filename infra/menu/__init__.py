"""The rich menu: what a household looks at daily. A tap sends a message."""

from pathlib import Path
from typing import Any

from shared.settings import LANGUAGES

PICTURE = Path(__file__).with_name("menu.png")
"""It has both languages, and is drawn from menu.svg."""
WIDTH, HEIGHT = 2400, 1440
COLUMNS, ROWS = 3, 2

_BAR = ("選單", "Menu")
_ENTRIES = (
    (("我的提醒", "/reminders"), ("Reminders", "/reminders")),
    (("購物清單", "購物清單上有什麼？"), ("Shopping list", "What is on the shopping list?")),
    (("本月花費", "/帳本"), ("Spending", "/spent")),
    (("查證真假", "/查證"), ("Is it a scam?", "/check")),
    (("我的資料", "/我的"), ("My things", "/my")),
    (("所有功能", "/說明"), ("Everything", "/help")),
)
"""In the picture's order: each one's label and message, in each language."""


def definition(language: str) -> dict[str, Any]:
    """LINE's rich menu object, without its name."""
    column, width, height = LANGUAGES.index(language), WIDTH // COLUMNS, HEIGHT // ROWS
    areas = [
        {
            "bounds": {
                "x": n % COLUMNS * width,
                "y": n // COLUMNS * height,
                "width": width,
                "height": height,
            },
            "action": {"type": "message", "label": label, "text": text},
        }
        for n, (label, text) in enumerate(entry[column] for entry in _ENTRIES)
    ]
    size = {"width": WIDTH, "height": HEIGHT}
    return {"size": size, "selected": True, "chatBarText": _BAR[column], "areas": areas}
