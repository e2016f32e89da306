"""A dated measurement, such as a blood pressure or a weight."""

import math
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from shared.outcomes import StepError
from shared.records import Kind, Reader

Measure = Literal[
    "blood_pressure", "pulse", "weight", "blood_sugar", "temperature", "oxygen", "other"
]
MAX_WORDS_CHARS = 60
_POSSIBLE: dict[Measure, dict[str, tuple[float, float]]] = {
    "blood_pressure": {"mmHg": (20, 320)},
    "pulse": {"bpm": (15, 320)},
    "weight": {"kg": (0.2, 400), "lb": (0.5, 900), "斤": (0.3, 700)},
    "blood_sugar": {"mg/dL": (34, 1500), "mmol/L": (0.5, 80)},
    "temperature": {"°C": (25, 46), "°F": (77, 115)},
    "oxygen": {"%": (30, 100)},
}
"""Each measure's units, the usual one first, with the figures that it can have when unsaid."""


class QuestionError(StepError):
    """Something that the user can put right by answering."""


@dataclass(frozen=True)
class Reading(Kind):
    measure: Measure
    values: tuple[float, ...]
    """Two for a blood pressure, and otherwise one."""
    unit: str
    at: float
    timed: bool = True
    """False if only its day is known."""
    name: str = ""
    """What was measured, for `other`."""
    whose: str = ""
    """Empty for its author's own."""
    note: str = ""

    def date(self) -> float:
        return self.at

    def label(self, reader: Reader) -> str:
        return f"{self.whose} {self.name or reader.texts(f'measure.{self.measure}')}".strip()

    def entry(self, reader: Reader) -> str:
        """When and how much, without what."""
        at, now = (datetime.fromtimestamp(t, reader.settings.zone) for t in (self.at, reader.now))
        day = f"{at.year}/" * (at.year != now.year) + f"{at.month}/{at.day}"
        parts = [day, f"{at:%H:%M}" * self.timed, figures(self.values), self.unit, self.note]
        return " ".join(filter(None, parts))

    def line(self, reader: Reader) -> str:
        return f"{self.label(reader)} {self.entry(reader)}"

    def row(self, reader: Reader) -> dict[str, str | float]:
        """Health readings. A blood pressure's `value` is systolic, and its `second` diastolic.
        With `whose` NULL, it is of whoever entered it. Never mix people, measures or units."""
        at = datetime.fromtimestamp(self.at, reader.settings.zone)
        return {
            "at": f"{at:%Y-%m-%d %H:%M}" if self.timed else f"{at:%Y-%m-%d}",
            "measure": self.name or self.measure,
            "whose": self.whose,
            "value": self.values[0],
            "second": self.values[1] if self.values[1:] else "",
            "unit": self.unit,
            "note": self.note,
        }


def figures(values: tuple[float, ...]) -> str:
    return "/".join(f"{each:.10g}" for each in values)


def possible(reading: Reading) -> Reading:
    """With its unit. Only what nobody could have measured is refused."""
    if max(map(len, (reading.unit, reading.name, reading.whose, reading.note))) > MAX_WORDS_CHARS:
        raise StepError("readings.too_long", limit=MAX_WORDS_CHARS)
    values, is_pressure = reading.values, reading.measure == "blood_pressure"
    if len(values) != 1 + is_pressure or not all(map(math.isfinite, values)):
        raise QuestionError("readings.ask_pressure" if is_pressure else "readings.ask_figure")
    if not (units := _POSSIBLE.get(reading.measure)):
        return reading
    said = next((each for each in units if each.lower() == reading.unit.lower()), "")
    if reading.unit and not said and len(units) > 1:
        return reading  # A unit that is not known here is kept as it was said.
    unit = said or next(iter(units))
    # Someone who names mg/dL may really have a very low one. Unsaid, it is likelier mmol/L.
    low, high = (5 if said == "mg/dL" else units[unit][0]), units[unit][1]
    if not all(low <= each <= high for each in values) or (is_pressure and values[0] <= values[1]):
        raise QuestionError("readings.ask_again", figures=figures(values), unit=unit)
    return replace(reading, unit=unit)
