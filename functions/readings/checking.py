"""From an entry as it was read to a reading. Only what nobody could have measured is refused."""

import math
from dataclasses import replace
from datetime import date, datetime, time

from functions.readings.kinds import Measure, Reading, figures
from functions.readings.wish import Entry
from shared.outcomes import StepError
from shared.text.folding import plain, trim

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


def checked(entry: Entry, old: Reading | None, now: datetime) -> Reading:
    """`old` is the reading that the entry changes, which keeps all that the entry leaves out."""
    measure = entry.measure or (old.measure if old else None)
    if not measure or (measure == "other" and not (entry.name or (old and old.name))):
        raise QuestionError("readings.ask_what")
    reading = old or Reading(measure, (), "", now.timestamp())
    if measure != reading.measure:
        reading = replace(reading, measure=measure, unit="", name="")
    reading = replace(
        _dated(reading, entry, old is None, now),
        values=entry.values or reading.values,
        unit=trim(plain(entry.unit)) or reading.unit,
        name=(trim(entry.name) or reading.name) if measure == "other" else "",
        whose=trim(entry.whose) or reading.whose,
        note=trim(entry.note) or reading.note,
    )
    if max(map(len, (reading.unit, reading.name, reading.whose, reading.note))) > MAX_WORDS_CHARS:
        raise StepError("readings.too_long", limit=MAX_WORDS_CHARS)
    return _possible(reading)


def _dated(reading: Reading, entry: Entry, is_new: bool, now: datetime) -> Reading:
    if not (entry.day or entry.time):
        return reading
    was = datetime.fromtimestamp(reading.at, now.tzinfo)
    try:
        day = date.fromisoformat(entry.day) if entry.day else was.date()
        clock = time.fromisoformat(entry.time.zfill(5)) if entry.time else was.time()
    except ValueError:
        raise QuestionError("readings.ask_when") from None
    at = datetime.combine(day, clock, now.tzinfo)
    if day.year < 1971 or at.timestamp() > now.timestamp() + 600:
        raise QuestionError("readings.ask_when")
    timed = bool(entry.time) or (reading.timed and not is_new)
    return replace(reading, at=at.timestamp(), timed=timed)


def _possible(reading: Reading) -> Reading:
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
