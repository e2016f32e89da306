"""The days and hours that a forecast covers, checked by code after a model has read them."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from functions.weather.open_meteo import MAX_DAYS
from functions.weather.reading import Reading

DEFAULT_DAYS = 3
SOON_HOURS = 6
"""How far "now" reaches."""


@dataclass(frozen=True)
class Period:
    days: tuple[date, ...]
    """In order, and never empty."""
    hours: range | None = None
    """Counted from each day's midnight, so an overnight period passes 24."""
    relative: bool = False
    """Counted from today, which abroad may be another date."""
    soon: bool = False
    """The next few hours, by the place's own clock."""

    def at(self, there: datetime, today: date) -> "Period":
        """For a place whose clock says `there`, when our own date is `today`."""
        if self.soon:
            return Period((there.date(),), range(there.hour, there.hour + SOON_HOURS))
        shift = there.date() - today if self.relative else timedelta()
        return replace(self, days=tuple(day + shift for day in self.days), relative=False)

    def times(self, day: date) -> list[datetime]:
        midnight = datetime.combine(day, time())
        return [midnight + timedelta(hours=hour) for hour in self.hours or ()]


def span(first: date, length: int) -> tuple[date, ...]:
    return tuple(first + timedelta(offset) for offset in range(length))


def of(reading: Reading, today: date) -> Period | None:
    """None if the reading holds no real date or time, which the user is then asked for."""
    if reading.when == "unclear":
        return None
    if reading.when == "now":
        return Period((today,), soon=True)
    try:
        hours = _hours(reading.from_hour, reading.to_hour)
        days = {day for each in reading.days for day in _run(each.first, each.last, today)}
    except (ValueError, OverflowError):
        return None
    if days:
        return Period(tuple(sorted(days)), hours, relative=reading.when == "relative")
    if reading.when != "unstated":
        return None
    # "Do I need an umbrella?" is about today, and "the weather in Taipei" about a few days.
    length = 1 if hours or reading.concerns else DEFAULT_DAYS
    return Period(span(today, length), hours, relative=True)


def _run(first: str, last: str, today: date) -> tuple[date, ...]:
    start, end = date.fromisoformat(first), date.fromisoformat(last or first)
    if end < start:
        raise ValueError("ends before it starts")
    # Keep only a day or so outside the forecast's range: enough to report that it is exceeded.
    reach = span(today - timedelta(1), MAX_DAYS + 3)
    end = min(end, max(start, reach[-1]))
    return (start, *(day for day in reach if start < day < end), end)


def _hours(start: int | None, end: int | None) -> range | None:
    # A model may write 0 for both to mean no time of day. The hour after midnight is 0 to 1.
    if start == end and not start:
        return None
    start = start or 0
    end = start + 1 if end is None or end == start else end
    if not (0 <= start <= 24 and 0 <= end <= 25):
        raise ValueError("no such hour")
    return range(start, end if end > start else end + 24)
