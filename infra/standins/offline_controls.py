"""The offline model's reading of the bot's own controls, such as reporting a wrong answer."""

import re

from infra.standins.gemini import Asked, Json

_CONTROLS = {
    "report": r"幫我回報|回報.*答|答錯.*回報|^report (?:that|this)",
    "clear": r"^(?:我們)?重新開始|清除對話|^start over",
    "status": r"我的 ?id|今天.*用了?幾次|^what is my id",
    "help": r"^你(?:會|能|可以)做?(?:些)?什麼|^what can you do",
}


def control_in(text: str) -> str:
    return next((name for name, words in _CONTROLS.items() if re.search(words, text.lower())), "")


def read(asked: Asked) -> Json | None:
    """None for any other agent's schema."""
    is_ours = "control" in asked.schema_fields
    return {"control": control_in(asked.texts[-1]) or "other"} if is_ours else None
