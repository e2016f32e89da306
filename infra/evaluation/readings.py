"""How the dates and place that a model read compare with a case's."""

from datetime import date

from functions.location import reading as location_reading
from functions.weather import periods
from functions.weather import reading as weather_reading
from infra.evaluation.cases import Case
from infra.evaluation.verdicts import Verdict
from shared.outcomes import StepError
from shared.prompts import Generated
from shared.text.folding import fold


def wanted(case: Case) -> tuple[str, ...]:
    """The case's expected dates and place. Empty if it states neither."""
    places = None if case.place is None else [case.place]
    return tuple(_described(case.dates, places))


def reader_of(case: Case) -> str:
    is_forecast = case.dates is not None or "weather" in case.label
    return "weather" if is_forecast else "location"


def judged(case: Case, generated: Generated | None, today: date) -> tuple[list[str], Verdict]:
    """What was read, and whether it is right."""
    if generated is None:
        return [], Verdict.FELL_BACK
    try:
        if reader_of(case) == "weather":
            days, places = _of_forecast(generated.parsed(weather_reading.Reading), today)
        else:
            area = generated.parsed(location_reading.Reading).area
            days, places = None, [area] if area else []
    except StepError:
        return [], Verdict.FELL_BACK
    got = _described(days, places)
    if case.dates is not None and days != case.dates:
        return got, Verdict.WRONG_DATES
    if case.place is not None and not _is_only(case.place, places):
        return got, Verdict.WRONG_PLACE
    return got, Verdict.RIGHT


def _of_forecast(read: weather_reading.Reading, today: date) -> tuple[tuple[str, ...], list[str]]:
    period = periods.of(read, today) if read.topic == "forecast" else None
    days = tuple(day.isoformat() for day in period.days) if period else ()
    return days, [f"{each.name} ({each.english})" for each in read.places]


def _is_only(place: str, places: list[str]) -> bool:
    if not place:
        return not places
    return len(places) == 1 and fold(place) in fold(places[0])


def _described(days: tuple[str, ...] | None, places: list[str] | None) -> list[str]:
    described = [] if days is None else [" ".join(days) or "no date"]
    return described if places is None else [*described, ", ".join(places) or "no place"]
