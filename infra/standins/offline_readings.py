"""The offline model's reading of health readings: a measure and its figures, or a wish to list."""

import re

from infra.standins.gemini import Asked, Json

_MEASURES = {
    "血壓": "blood_pressure",
    "脈搏": "pulse",
    "心跳": "pulse",
    "體重": "weight",
    "血糖": "blood_sugar",
    "體溫": "temperature",
    "血氧": "oxygen",
}
_NAMED = re.compile(rf"({'|'.join(_MEASURES)})[ 是:：]*((?:\d+(?:\.\d+)?[/／ ]*)*)")


def is_wanted(text: str) -> bool:
    return any(
        figures or re.search("紀錄|記錄|最近|這個?[週月]", text)
        for _, figures in _NAMED.findall(text)
    )


def read(asked: Asked) -> Json | None:
    """None for any other agent's schema. It keeps everything as of now, and lists 30 days."""
    if not {"entries", "measures"} <= {*asked.schema_fields}:
        return None
    named = _NAMED.findall(asked.texts[-1])
    entries = [
        {"action": "add", "measure": _MEASURES[name], "values": [*map(float, values)]}
        for name, figures in named
        if (values := re.findall(r"[\d.]+", figures))
    ]
    if entries:
        return {"topic": "change", "entries": entries}
    return {"topic": "list", "measures": [_MEASURES[name] for name, _ in named]}
