"""The sentence that answers the question: an umbrella, a coat, snow, how hot or cold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from functions.weather.open_meteo import SKIES, Conditions
from shared.texts import Texts

LIKELY_PERCENT = 60
POSSIBLE_PERCENT = 30
# Each scale lists its levels from the highest, with the least value that reaches each.
_RAIN = ((LIKELY_PERCENT, "rain_likely"), (POSSIBLE_PERCENT, "rain_possible"), (0, "rain_unlikely"))
_CLOTHES = ((24, "wear_light"), (19, "wear_layer"), (13, "wear_coat"), (-99, "wear_warm"))
_COLD = ((21, "not_cold"), (16, "cool"), (11, "cold"), (-99, "very_cold"))
_HEAT = ((34, "very_hot"), (30, "hot"), (26, "warm"), (-99, "not_hot"))
_SUN = ((8, "uv_very_high"), (6, "uv_high"), (3, "uv_moderate"), (0, "uv_low"))
_WIND = ((39, "wind_strong"), (20, "wind_fresh"), (0, "wind_light"))  # Beaufort 6 and 4.
MAX_NAMED_DAYS = 3


def least(rows: Sequence[Conditions], field: str) -> int | None:
    return min(_values(rows, field), default=None)


def most(rows: Sequence[Conditions], field: str) -> int | None:
    return max(_values(rows, field), default=None)


def _values(rows: Sequence[Conditions], field: str) -> list[int]:
    return [round(value) for row in rows if (value := getattr(row, field)) is not None]


def degrees(rows: Sequence[Conditions], texts: Texts) -> str:
    low, high = least(rows, "low"), most(rows, "high")
    if low is None or high is None:
        return ""
    if low == high:
        return f"{low}°C"
    return texts("weather.below_zero" if low < 0 else "weather.degrees", low=low, high=high)


@dataclass(frozen=True)
class Verdicts:
    rows: Sequence[Conditions]
    texts: Texts
    name: Callable[[Conditions], str]
    """Names a row's day. Over several days, the answer says which of them it means."""

    def on(self, concerns: Sequence[str]) -> str:
        """With no concern, it says what matters most: snow or rain, and the temperature."""
        if not concerns:
            wet = self._snow() if any(map(_snows, self.rows)) else self._rain()
            said = [degrees(self.rows, self.texts), wet]
            return self.texts("verdict.comma").join(filter(None, said)) or self._unknown
        low, high = least(self.rows, "low"), most(self.rows, "high")
        answers = {
            "rain": self._rain(),
            "snow": self._snow(),
            "clothes": self._on_scale(_CLOTHES, low),
            "cold": self._on_scale(_COLD, low),
            "heat": self._on_scale(_HEAT, high),
            "sun": self._on_scale(_SUN, most(self.rows, "uv")),
            "wind": self._on_scale(_WIND, most(self.rows, "wind")),
        }
        asked = list(dict.fromkeys(concerns))
        if "cold" in asked and "heat" in asked:  # "How many degrees?" needs only one of them.
            asked.remove("cold" if (high or 0) >= 26 else "heat")
        said = [answers[each] for each in asked]
        return self.texts("verdict.semicolon").join(filter(None, said)) or self._unknown

    @property
    def _unknown(self) -> str:
        return self.texts("verdict.unknown")

    def _rain(self) -> str:
        if (chance := most(self.rows, "rain_chance")) is None:
            return ""
        floor, key = next(step for step in _RAIN if chance >= step[0])
        wet = [row for row in self.rows if round(row.rain_chance or 0) >= floor]
        return self._which(wet) + self.texts(f"verdict.{key}", value=chance)

    def _snow(self) -> str:
        if snowy := [row for row in self.rows if _snows(row)]:
            return self._which(snowy) + self._on_scale(((-99, "snow"),), least(snowy, "low"))
        if all(row.snow is None for row in self.rows):
            return ""
        return self._on_scale(((-99, "no_snow"),), least(self.rows, "low"))

    def _which(self, rows: Sequence[Conditions]) -> str:
        days = list(dict.fromkeys(map(self.name, rows)))
        if len(days) == len(set(map(self.name, self.rows))):
            return ""
        if len(days) > MAX_NAMED_DAYS:
            return self.texts("verdict.on_some_days", count=len(days))
        return self.texts("verdict.on_days", days=self.texts("common.comma").join(days))

    def _on_scale(self, scale: Sequence[tuple[int, str]], value: int | None) -> str:
        if value is None:
            return ""
        key = next(key for floor, key in scale if value >= floor)
        return self.texts(f"verdict.{key}", value=value, degrees=degrees(self.rows, self.texts))


def _snows(row: Conditions) -> bool:
    return bool(row.snow) or SKIES.get(round(row.sky or 0)) == "snow"
