"""Forecasts from Open-Meteo. A model is asked only to name a place outside Taiwan's table."""

from dataclasses import replace

from functions.weather import open_meteo, whereabouts
from functions.weather.days import wanted_days
from functions.weather.open_meteo import CHEAP_DAYS, MAX_DAYS, Day
from functions.weather.whereabouts import MAX_PLACES
from shared.context import Context
from shared.outcomes import Answer, Ask, Button, Delegate, Outcome, StepError
from shared.texts import Texts
from shared.turns import Place, Step


def run(step: Step, context: Context) -> Outcome:
    texts, today = context.texts, context.local_time().date()
    question = f"{step.request} {step.args.get('answer', '')}"
    days = wanted_days(question, today)
    if days[-1] < today:  # What the weather was is a matter for a web search.
        return Delegate((replace(step, id="1", agent="chat", after=(), may_answer=False),))
    if (days[0] - today).days >= MAX_DAYS:
        raise StepError("weather.too_far", days=MAX_DAYS)
    if not (found := whereabouts.find(step, context)):
        button = Button(texts("button.share_location"))
        return Ask(texts("weather.where"), step, wants_place=True, buttons=(button,))
    # A day to spare, since the place may be a day off our own date.
    count = CHEAP_DAYS if (days[-1] - today).days < CHEAP_DAYS - 1 else MAX_DAYS
    return _report(found, question, count, context)


def _report(found: list[Place | StepError], question: str, count: int, context: Context) -> Answer:
    """A place that fails is named, and leaves the others."""
    texts = context.texts
    tables, notes, errors = [], [], []
    for place in found[:MAX_PLACES]:
        try:
            if isinstance(place, StepError):
                raise place
            forecast = open_meteo.forecast(context.settings, place, count)
            wanted = wanted_days(question, forecast[0].date)
            tables.append(_table(place, [day for day in forecast if day.date in wanted], texts))
            if wanted[-1] > forecast[-1].date:
                notes.append(texts("weather.too_far", days=MAX_DAYS))
        except StepError as error:
            errors.append(error)
            name = f"{place.name}: " if isinstance(place, Place) else ""
            notes.append(f"⚠️ {name}{texts(error.key, **error.values)}")
    if not tables:
        raise errors[0]
    if len(found) > MAX_PLACES:
        notes.append(texts("weather.too_many", limit=MAX_PLACES))
    return Answer("\n\n".join(tables), notes=(*dict.fromkeys(notes), texts("weather.credit")))


def _table(place: Place, days: list[Day], texts: Texts) -> str:
    if not days:
        raise StepError("weather.too_far", days=MAX_DAYS)
    title = texts("weather.title", place=place.name or texts("weather.here"))
    return "\n".join([title, *(_line(day, texts) for day in days)])


def _line(day: Day, texts: Texts) -> str:
    weekday = texts("weather.weekdays").split()[day.date.weekday()]
    words = [texts("weather.date", month=day.date.month, day=day.date.day, weekday=weekday)]
    if day.sky:
        words.append(texts(f"sky.{day.sky}"))
    if day.low is not None and day.high is not None:
        words.append(f"{round(day.low)}–{round(day.high)}°C")
    # One wet hour names the whole day, so the chance of rain goes beside it.
    if day.rain_chance is not None:
        words.append(texts("weather.rain", percent=round(day.rain_chance)))
    return " ".join(words)
