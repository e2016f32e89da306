"""Whether a day has the weather that a reminder depends on. No model is asked."""

from datetime import UTC, datetime, timedelta

from functions.weather import open_meteo, verdicts, whereabouts
from functions.weather.reading import Named
from shared.arguments import Forecast
from shared.context import Context
from shared.outcomes import NOTHING, Answer, StepError
from shared.turns import Step

EVENING_HOUR = 20
"""From then on, a reminder is taken to be about tomorrow."""


def check(step: Step, context: Context) -> Answer:
    """The figure, if the rest of the day reaches the level. Otherwise nothing."""
    asked = Forecast.of(step)
    named = Named(step.request, asked.english, asked.country_code)
    spot = whereabouts.locate(named, context).spot
    forecast = open_meteo.forecast(context.settings, spot, 3)
    local = datetime.fromtimestamp(max(asked.at, context.turn.at), UTC) + forecast.utc_offset
    since = local.replace(minute=0, second=0, microsecond=0, tzinfo=None)
    if since.hour >= EVENING_HOUR:
        since = since.replace(hour=0) + timedelta(days=1)
    hours = [e for e in forecast.hours if e.start >= since and e.start.date() == since.date()]
    if asked.weather == "cold":
        value = verdicts.least(hours, "low")
    else:
        value = verdicts.most(hours, "high" if asked.weather == "hot" else "rain_chance")
    if value is None:
        raise StepError("weather.unavailable")
    if value > asked.level if asked.weather == "cold" else value < asked.level:
        return NOTHING
    day, name = f"{since.month}/{since.day}", spot.place.name
    return Answer(context.texts(f"met.{asked.weather}", place=name, day=day, value=value))
