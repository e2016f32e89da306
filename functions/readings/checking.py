"""From an entry as it was read to a reading."""

from dataclasses import replace
from datetime import date, datetime, time

from functions.readings.kinds import QuestionError, Reading, possible
from functions.readings.wish import Entry
from shared.text.folding import plain, trim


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
    return possible(reading)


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
