"""One place's forecast in words: the answer first, then a line for each day or hour."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from functions.weather.open_meteo import SKIES, Conditions, Forecast
from functions.weather.periods import Period
from functions.weather.verdicts import Verdicts, degrees, most
from shared.texts import Texts

HILL_METRES = 500
MAX_HOUR_LINES = 8


@dataclass(frozen=True)
class Report:
    name: str
    forecast: Forecast
    period: Period
    now: datetime
    """By the place's own clock."""
    texts: Texts

    @property
    def rows(self) -> list[Conditions]:
        """Those of the period that are still to come, and that the forecast reaches."""
        if not self.period.hours:
            days = [row for row in self.forecast.days if row.start.date() in self.period.days]
            return [self._rest_of(day) for day in days]
        times = {each for day in self.period.days for each in self.period.times(day)}
        return [row for row in self._hours_left if row.start in times]

    def answer(self, concerns: Sequence[str]) -> str:
        rows = self.rows
        verdict = Verdicts(rows, self.texts, self._day_of).on(concerns)
        return self.texts("weather.answer", place=self.place, when=self._when(), verdict=verdict)

    def lines(self) -> list[str]:
        rows, days = self.rows, self._days()
        if self.period.hours and len(days) == 1:
            size = math.ceil(len(rows) / MAX_HOUR_LINES)
            groups = [rows[at : at + size] for at in range(0, len(rows), size)]
            return [self._line(f"{group[0].start:%H:%M}", group) for group in groups]
        return [
            self._line(dated(day, self.texts), [row for row in rows if self._day(row) == day])
            for day in days
        ]

    @property
    def place(self) -> str:
        if self.forecast.metres < HILL_METRES:
            return self.name
        return self.texts("weather.height", place=self.name, metres=round(self.forecast.metres))

    @property
    def _hours_left(self) -> list[Conditions]:
        this_hour = self.now.replace(minute=0, second=0, microsecond=0)
        return [row for row in self.forecast.hours if row.start >= this_hour]

    def _rest_of(self, day: Conditions) -> Conditions:
        """This morning's rain is no reason for an umbrella this evening."""
        today = self.now.date()
        left = [row for row in self._hours_left if row.start.date() == today]
        if day.start.date() != today or not left:
            return day
        snow = day.snow and sum(row.snow or 0 for row in left)
        return replace(day, sky=most(left, "sky"), rain_chance=most(left, "rain_chance"), snow=snow)

    def _day(self, row: Conditions) -> date:
        """The small hours of an overnight period belong to the evening before."""
        overnight = self.period.hours and row.start.hour < self.period.hours.start
        return date.fromordinal(row.start.toordinal() - bool(overnight))

    def _day_of(self, row: Conditions) -> str:
        return dated(self._day(row), self.texts)

    def _days(self) -> list[date]:
        return list(dict.fromkeys(map(self._day, self.rows)))

    def _when(self) -> str:
        texts, days, rows = self.texts, self._days(), self.rows
        first, last = dated(days[0], texts), dated(days[-1], texts)
        if len(days) == 1:
            when = f"{relative(days[0], self.now.date(), texts)} {first}".strip()
        elif (days[-1] - days[0]).days == len(days) - 1:
            when = texts("weather.range", first=first, last=last)
        else:
            when = texts("common.comma").join(dated(day, texts) for day in days)
        if not (hours := self.period.hours):
            return when
        start = rows[0].start.hour if len(days) == 1 else hours.start
        if len(hours) == 1:  # Its own start, since the midnight that ends a day is its hour 24.
            return texts("weather.at_hour", when=when, start=hours.start)
        if hours.stop > 24 and start >= hours.start:
            return texts("weather.overnight", when=when, start=start, end=hours.stop - 24)
        return texts("weather.hours", when=when, start=start, end=hours.stop % 24 or 24)

    def _line(self, label: str, rows: Sequence[Conditions]) -> str:
        code, chance = most(rows, "sky"), most(rows, "rain_chance")
        sky = SKIES.get(code) if code is not None else None
        # One wet hour makes the whole day's code "rain", so the chance of rain is shown too.
        words = [
            self.texts(f"sky.{sky}") if sky else "",
            degrees(rows, self.texts),
            self.texts("weather.rain", percent=chance) if chance is not None else "",
        ]
        gap = "" if label.endswith("）") else " "  # A full-width bracket has its own space.
        return label + gap + " ".join(filter(None, words))


def dated(day: date, texts: Texts) -> str:
    weekday = texts("weather.weekdays").split()[day.weekday()]
    return texts("weather.date", month=day.month, day=day.day, weekday=weekday)


def relative(day: date, today: date, texts: Texts) -> str:
    """Today, tomorrow or nothing."""
    names, ahead = texts("weather.near_days").split(), (day - today).days
    return names[ahead] if 0 <= ahead < len(names) else ""
