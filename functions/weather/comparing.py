"""Which of several places is the coldest, hottest, wettest, windiest or sunniest."""

from collections.abc import Sequence

from functions.weather.report import Report
from functions.weather.verdicts import least, most
from shared.texts import Texts

# For each concern: its name in the catalogue, the field compared, and the unit.
_MEASURES = {
    "cold": ("colder", "low", "°C"),
    "clothes": ("colder", "low", "°C"),
    "snow": ("colder", "low", "°C"),
    "heat": ("hotter", "high", "°C"),
    "rain": ("wetter", "rain_chance", "%"),
    "rain_time": ("wetter", "rain_chance", "%"),
    "sun": ("sunnier", "uv", ""),
    "wind": ("windier", "wind", " km/h"),
}


def comparison(reports: Sequence[Report], concerns: Sequence[str], texts: Texts) -> list[str]:
    """A sentence for each concern. "Which is better?" is about rain and cold."""
    lines = []
    for name, field, unit in dict.fromkeys(
        _MEASURES[each] for each in concerns or ("rain", "cold")
    ):
        pick = least if field == "low" else most
        values = {r.name: value for r in reports if (value := pick(r.rows, field)) is not None}
        if len(values) < 2:
            continue
        extreme = (min if field == "low" else max)(values.values())
        comma = texts("common.comma")
        figures = comma.join(f"{place} {value}{unit}" for place, value in values.items())
        ahead = [place for place, value in values.items() if value == extreme]
        who = comma.join(ahead)
        verdict = texts("compare.same" if len(ahead) == len(values) else f"compare.{name}", who=who)
        lines.append(texts(f"compare.{field}", verdict=verdict, figures=figures))
    return lines
