"""Open-Meteo's forecast and place search."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import requests

from functions.weather.places import Spot
from shared.base import logs
from shared.outcomes import StepError
from shared.settings import Settings
from shared.turns import Place

TIMEOUT_SECONDS = 10
MAX_DAYS = 16

# Each field of Conditions, with its daily and its hourly variable.
_VARIABLES = {
    "sky": ("weather_code", "weather_code"),
    "low": ("temperature_2m_min", "temperature_2m"),
    "high": ("temperature_2m_max", "temperature_2m"),
    "rain_chance": ("precipitation_probability_max", "precipitation_probability"),
    "snow": ("snowfall_sum", "snowfall"),
    "uv": ("uv_index_max", "uv_index"),
    "wind": ("wind_speed_10m_max", "wind_speed_10m"),
}
_OF_THE_HOUR_BEFORE = ("precipitation_probability", "snowfall")
"""The value listed at 15:00 is for 14:00 to 15:00."""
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
SKIES = {code: sky for sky, codes in _WMO_CODES.items() for code in codes}


@dataclass(frozen=True)
class Conditions:
    """Of a day or an hour. Any value may be missing."""

    start: datetime
    """By the place's own clock."""
    sky: float | None
    """A WMO code. The worse the weather, the higher it is."""
    low: float | None
    high: float | None
    rain_chance: float | None
    snow: float | None
    """In centimetres."""
    uv: float | None
    wind: float | None
    """In kilometres an hour."""


@dataclass(frozen=True)
class Forecast:
    days: list[Conditions]
    """From the place's own today onwards."""
    hours: list[Conditions]
    utc_offset: timedelta
    metres: float


def forecast(settings: Settings, spot: Spot, days: int) -> Forecast:
    daily, hourly = (dict.fromkeys(names) for names in zip(*_VARIABLES.values(), strict=True))
    body = _get(
        settings,
        "api",
        "forecast",
        latitude=spot.place.latitude,
        longitude=spot.place.longitude,
        elevation=spot.metres,
        daily=",".join(daily),
        hourly=",".join(hourly),
        timezone="auto",
        forecast_days=days,
    )
    try:
        return Forecast(
            _rows(body["daily"], 0),
            _rows(body["hourly"], 1),
            timedelta(seconds=body["utc_offset_seconds"]),
            body.get("elevation", 0) if spot.metres is None else spot.metres,
        )
    except (ValueError, LookupError, TypeError):
        raise StepError("weather.unavailable", retry=True) from None


def _rows(table: dict[str, Any], column: int) -> list[Conditions]:
    if not (times := table["time"]):
        raise ValueError("no rows")
    columns = []
    for name in (names[column] for names in _VARIABLES.values()):
        values = table.get(name) or [None] * len(times)
        columns.append([*values[1:], None] if name in _OF_THE_HOUR_BEFORE else values)
    return [
        Conditions(datetime.fromisoformat(start), *values)
        for start, *values in zip(times, *columns, strict=True)
    ]


def search(settings: Settings, name: str, country_code: str) -> list[Place]:
    """The best first. Each is named in full, so that the user can tell if it is the wrong one."""
    country = country_code.upper() if len(country_code) == 2 else None
    query = {"name": name, "count": 10, "language": "en", "countryCode": country}
    return [
        Place(found["latitude"], found["longitude"], _full_name(found))
        for found in _get(settings, "geocoding-api", "search", **query).get("results", [])
        if not country or found.get("country_code") == country
    ]


def _full_name(found: dict[str, Any]) -> str:
    return ", ".join(dict.fromkeys(found[k] for k in ("name", "admin1", "country") if found.get(k)))


def address(settings: Settings, host: str) -> str:
    """The paid plan has hosts of its own."""
    plan = "customer-" if settings.weather_key else ""
    return settings.weather_url or f"https://{plan}{host}.open-meteo.com"


def _get(settings: Settings, host: str, path: str, **query: Any) -> dict[str, Any]:
    url, key = f"{address(settings, host)}/v1/{path}", settings.weather_key or None
    try:
        response = requests.get(url, params={**query, "apikey": key}, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
        body = response.json()
    except requests.RequestException as error:
        # Only the status: the error's text has the address, and so the key and a position.
        status = None if error.response is None else error.response.status_code
        logs.warning("weather service failed", status=status)
        raise StepError("weather.unavailable", retry=True) from None
    if not isinstance(body, dict):
        raise StepError("weather.unavailable", retry=True)
    return body
