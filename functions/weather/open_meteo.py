"""Open-Meteo's forecast and place search."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import requests

from shared.outcomes import StepError
from shared.settings import Settings
from shared.turns import Place

FORECAST_URL = "https://api.open-meteo.com"
GEOCODING_URL = "https://geocoding-api.open-meteo.com"
TIMEOUT_SECONDS = 10
MAX_DAYS = 16
CHEAP_DAYS = 14
"""More than this counts as several calls against the free quota."""

_DAILY = (
    "weather_code",
    "temperature_2m_min",
    "temperature_2m_max",
    "precipitation_probability_max",
)
_WMO_CODES = {
    "clear": (0,),
    "mostly_clear": (1,),
    "cloudy": (2,),
    "overcast": (3,),
    "fog": (45, 48),
    "drizzle": (51, 53, 55),
    "rain": (61, 63),
    "heavy_rain": (65, 82),
    "freezing_rain": (56, 57, 66, 67),
    "snow": (71, 73, 75, 77, 85, 86),
    "showers": (80, 81),
    "thunder": (95,),
    "severe_thunder": (96, 99),
}
_SKIES = {code: sky for sky, codes in _WMO_CODES.items() for code in codes}


@dataclass(frozen=True)
class Day:
    date: date
    sky: str | None
    low: float | None
    high: float | None
    rain_chance: float | None


def forecast(settings: Settings, place: Place, days: int) -> list[Day]:
    """From the place's own today onwards."""
    body = _get(
        f"{settings.weather_url or FORECAST_URL}/v1/forecast",
        latitude=place.latitude,
        longitude=place.longitude,
        daily=",".join(_DAILY),
        timezone="auto",
        forecast_days=days,
    )
    try:
        return _days(body["daily"])
    except (ValueError, LookupError, TypeError):
        raise StepError("weather.unavailable", retry=True) from None


def _days(daily: dict[str, Any]) -> list[Day]:
    dates = daily["time"]
    if not dates:
        raise ValueError("no days")
    columns = [daily.get(name) or [None] * len(dates) for name in _DAILY]
    return [
        Day(date.fromisoformat(day), _SKIES.get(code), low, high, rain)
        for day, code, low, high, rain in zip(dates, *columns, strict=True)
    ]


def geocode(settings: Settings, name: str, country_code: str) -> Place:
    """The place is named in full, so that the user can tell if it is the wrong one."""
    country = country_code.upper() if len(country_code) == 2 else None
    url = f"{settings.weather_url or GEOCODING_URL}/v1/search"
    results = _get(url, name=name, count=10, language="en", countryCode=country).get("results", [])
    found = next((r for r in results if not country or r.get("country_code") == country), None)
    if found is None:
        raise StepError("weather.unknown_place", name=name)
    names = dict.fromkeys(found[key] for key in ("name", "admin1", "country") if found.get(key))
    return Place(found["latitude"], found["longitude"], ", ".join(names))


def _get(url: str, **query: Any) -> dict[str, Any]:
    try:
        response = requests.get(url, params=query, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
        body: dict[str, Any] = response.json()
    except requests.RequestException:
        raise StepError("weather.unavailable", retry=True) from None
    return body
