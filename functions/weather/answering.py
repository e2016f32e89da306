"""Fetching each place's forecast, and putting the answer together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, timedelta

from functions.weather import offers, open_meteo
from functions.weather.comparing import comparison
from functions.weather.open_meteo import MAX_DAYS
from functions.weather.periods import Period
from functions.weather.places import Spot
from functions.weather.report import Report, dated
from functions.weather.whereabouts import Located
from shared.arguments import Planned
from shared.context import Context
from shared.outcomes import Answer, StepError
from shared.texts import Texts
from shared.turns import Step

MAX_PLACES = 4


@dataclass(frozen=True)
class Wanted:
    places: Sequence[Callable[[], Located]]
    """Each finds one place, or raises the StepError that says why it cannot."""
    period: Period
    concerns: tuple[str, ...] = ()
    compares: bool = False


def answer(wanted: Wanted, step: Step, context: Context) -> Answer:
    """A place that fails is named, and leaves the others."""
    texts = context.texts
    reports: dict[Spot, Report] = {}
    notes, errors = [], []
    for find in wanted.places[:MAX_PLACES]:
        name = ""
        try:
            found = find()
            name = found.spot.place.name
            reports[found.spot] = report = _report(found.spot, wanted.period, context)
        except StepError as error:
            errors.append(error)
            cause = texts(error.key, **error.values)
            notes.append(texts("weather.failed", place=name, cause=cause) if name else f"⚠️ {cause}")
            continue
        if found.instead_of:
            notes.append(texts("weather.instead", asked=found.instead_of, place=name))
        notes += _days_left_out(report)
    if not reports:
        raise errors[0]
    if len(wanted.places) > MAX_PLACES:
        notes.append(texts("weather.too_many", limit=MAX_PLACES))
    first = next(iter(reports.values()))
    next_steps = offers.buttons(
        step, list(reports), first.period, wanted.concerns, first.now.date(), texts
    )
    return Answer(
        _text(list(reports.values()), wanted, texts),
        notes=(*dict.fromkeys(notes), texts("weather.credit")),
        buttons=() if Planned.of(step).name else next_steps,
    )


def too_far(day: date, today: date, texts: Texts) -> StepError:
    last = today + timedelta(MAX_DAYS - 1)
    return StepError("weather.too_far", day=dated(day, texts), last=dated(last, texts))


def _report(spot: Spot, period: Period, context: Context) -> Report:
    here = context.local_time()
    # Two days to spare: the place may be a day off our own date, and a night runs into the next.
    count = min(max((period.days[-1] - here.date()).days, 0) + 3, MAX_DAYS)
    forecast = open_meteo.forecast(context.settings, spot, count)
    there = (here.astimezone(UTC) + forecast.utc_offset).replace(tzinfo=None)
    report = Report(spot.place.name, forecast, period.at(there, here.date()), there, context.texts)
    if report.rows:
        return report
    if (first := report.period.days[0]) > there.date():
        raise too_far(first, there.date(), context.texts)
    raise StepError("weather.passed")


def _days_left_out(report: Report) -> list[str]:
    days, last, texts = report.period.days, report.forecast.days[-1].start.date(), report.texts
    notes = [texts("weather.from_today")] if days[0] < report.now.date() else []
    return notes + [texts("weather.only_until", last=dated(last, texts))] * (days[-1] > last)


def _text(reports: list[Report], wanted: Wanted, texts: Texts) -> str:
    """Every place's answer comes before any table."""
    answers = [report.answer(wanted.concerns) for report in reports]
    if wanted.compares and len(reports) > 1:
        answers = [*comparison(reports, wanted.concerns, texts), *answers]
    headed = len(reports) > 1
    tables = ["\n".join([report.place] * headed + report.lines()) for report in reports]
    return "\n\n".join(["\n".join(answers), *tables])
