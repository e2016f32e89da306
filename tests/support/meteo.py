"""Open-Meteo, as strict as its documentation says that it is."""

import time
from datetime import UTC, datetime, timedelta

from infra.loopback import json_response

TOWNS = [
    ("Paris", "US", "United States", 33.66, -95.56),
    ("Paris", "FR", "France", 48.85, 2.35),
    ("Tokyo", "JP", "Japan", 35.69, 139.69),
    ("Seoul", "KR", "South Korea", 37.57, 126.98),
    ("Daan", "TW", "Taiwan", 24.35, 120.59),
    ("Daan", "TW", "Taiwan", 25.03, 121.54),
]
_FIELDS = ("name", "country_code", "country", "latitude", "longitude")
_PARAMETERS = {"latitude", "longitude", "elevation", "daily", "hourly", "timezone", "forecast_days"}


class Meteo:
    def __init__(self):
        self.now = time.time
        self.utc_offset_hours = 8
        self.elevation = 12
        self.key = None
        """The paid plan's, which every request must then have."""
        self.queries = []
        """The queries of the forecasts that were served."""
        self.broken = {}
        """A response to give instead, by latitude."""
        self.daily = {
            "weather_code": 80,
            "temperature_2m_min": 18.4,
            "temperature_2m_max": 26.6,
            "precipitation_probability_max": 40,
            "snowfall_sum": 0,
            "uv_index_max": 6.2,
            "wind_speed_10m_max": 14,
        }
        self.hourly = {
            "weather_code": 80,
            "temperature_2m": 21.2,
            "precipitation_probability": 40,
            "snowfall": 0,
            "uv_index": 2,
            "wind_speed_10m": 9,
        }
        """In both, a value may be a function of the local time."""
        self.routes = {
            "/v1/forecast": self._keyed(self._forecast),
            "/v1/search": self._keyed(_search),
        }

    @property
    def latitudes(self):
        return [float(query["latitude"]) for query in self.queries]

    def _keyed(self, respond):
        def handle(request):
            query = dict(request.query)
            if (key := query.pop("apikey", None)) != self.key:
                return _refused("The API key is missing or invalid", 400 if key else 401)
            try:
                return respond(query)
            except (KeyError, ValueError) as error:
                return _refused(f"Invalid parameter {error}")

        return handle

    def _forecast(self, query):
        latitude, days = float(query["latitude"]), int(query.get("forecast_days", 7))
        on_earth = abs(latitude) <= 90 and abs(float(query["longitude"])) <= 180
        if not on_earth or not 1 <= days <= 16 or query.keys() - _PARAMETERS:
            return _refused("A parameter is unknown or out of range")
        if "daily" in query and "timezone" not in query:
            return _refused("Timezone is required")
        offset = timedelta(hours=self.utc_offset_hours if query.get("timezone") == "auto" else 0)
        today = (datetime.fromtimestamp(self.now(), UTC) + offset).date()
        hours = [datetime(*today.timetuple()[:3]) + timedelta(hours=n) for n in range(24 * days)]
        body = {
            "utc_offset_seconds": int(offset.total_seconds()),
            "elevation": float(query.get("elevation", self.elevation)),
        }
        if "daily" in query:
            body["daily"] = _table(query["daily"], self.daily, hours[::24], "%Y-%m-%d")
        if "hourly" in query:
            body["hourly"] = _table(query["hourly"], self.hourly, hours, "%Y-%m-%dT%H:%M")
        self.queries.append(query)
        return self.broken.get(latitude) or json_response(body)


def _table(names, values, times, time_format):
    columns = {
        name: [values[name](each) if callable(values[name]) else values[name] for each in times]
        for name in names.split(",")
    }
    return {"time": [each.strftime(time_format) for each in times], **columns}


def _search(query):
    """Chinese finds nothing, no match has no `results`, and the country is not filtered on."""
    if not 1 <= int(query.get("count", 10)) <= 100:
        return _refused("Parameter count must be between 1 and 100")
    found = [dict(zip(_FIELDS, town, strict=True)) for town in TOWNS if town[0] == query["name"]]
    return json_response({"results": found} if found else {"generationtime_ms": 0.1})


def _refused(reason, status=400):
    return json_response({"error": True, "reason": reason}, status)
