"""One place's forecast in words: the answer first, then a line for each day or hour."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import takewhile

from functions.weather.open_meteo import SKIES, Conditions, Forecast
from functions.weather.periods import Period
from functions.weather.verdicts import LIKELY_PERCENT, POSSIBLE_PERCENT, Verdicts, degrees, most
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
        others = [each for each in concerns if each not in ("rain", "rain_time")]
        timed = self._rain_time() if "rain_time" in concerns else ""
        asked = others if timed else ["rain" if c == "rain_time" else c for c in concerns]
        said = Verdicts(rows, self.texts, self._day_of).on(asked) if asked or not timed else ""
        verdict = self.texts("verdict.semicolon").join(filter(None, [timed, said]))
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

    def _rain_time(self) -> str:
        """When the first spell of rain starts and ends. Empty if no hour is wet."""
        starts, days = {row.start for row in self.rows}, self.period.days
        hours = [
            row
            for row in self._hours_left
            if (row.start in starts if self.period.hours else row.start.date() in days)
        ]
        highest = most(hours, "rain_chance") or 0
        floor = LIKELY_PERCENT if highest >= LIKELY_PERCENT else POSSIBLE_PERCENT

        def is_wet(row: Conditions) -> bool:
            return round(row.rain_chance or 0) >= floor

        def at(row: Conditions) -> str:
            is_plain = len(days) == 1 and row.start.date() == days[0]
            day = "" if is_plain else dated(row.start.date(), self.texts)
            return f"{day} {row.start:%H:%M}".strip()

        if not (first := next(filter(is_wet, hours), None)):
            return ""
        later = [row for row in self._hours_left if row.start >= first.start]
        spell = list(takewhile(is_wet, later))
        key = "verdict.rain_now" if first.start <= self.now else "verdict.rain_from"
        begins = self.texts(key, time=at(first), value=most(spell, "rain_chance"))
        dry = later[len(spell) :]
        return begins + (self.texts("verdict.rain_until", time=at(dry[0])) if dry else "")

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
