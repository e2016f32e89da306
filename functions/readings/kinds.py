"""A dated measurement, such as a blood pressure or a weight."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from shared.records import Kind, Reader

Measure = Literal[
    "blood_pressure", "pulse", "weight", "blood_sugar", "temperature", "oxygen", "other"
]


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


def figures(values: tuple[float, ...]) -> str:
    return "/".join(f"{each:.10g}" for each in values)
