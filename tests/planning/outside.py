"""Open-Meteo and GitHub, as strict as their documentation says that they are."""

import uuid
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from infra.loopback import json_response
from tests.conftest import GITHUB_TOKEN

TOWNS = [
    {"name": "Paris", "country_code": "US", "country": "United States", "latitude": 33.66},
    {"name": "Paris", "country_code": "FR", "country": "France", "latitude": 48.85},
    {"name": "Tokyo", "country_code": "JP", "country": "Japan", "latitude": 35.69},
]


class Meteo:
    def __init__(self):
        self.today = datetime.now(ZoneInfo("Asia/Taipei")).date()
        """Of every place. It is fixed, so that midnight does not move a test's dates."""
        self.latitudes = []
        self.broken = {}
        """A response to give instead, by latitude."""
        self.values = {
            "weather_code": 80,
            "temperature_2m_min": 18.4,
            "temperature_2m_max": 26.6,
            "precipitation_probability_max": 40,
        }

    def forecast(self, request):
        query = request.query
        days, names = int(query.get("forecast_days", 7)), query.get("daily", "").split(",")
        complete = {"latitude", "longitude", "timezone"} <= query.keys()
        if not complete or not 1 <= days <= 16 or not set(names) <= self.values.keys():
            return json_response({"error": True, "reason": "Invalid parameters"}, 400)
        self.latitudes.append(latitude := float(query["latitude"]))
        daily = {name: [self.values[name]] * days for name in names}
        dates = [str(self.today + timedelta(n)) for n in range(days)]
        return self.broken.get(latitude) or json_response({"daily": {"time": dates, **daily}})

    def search(self, request):
        """Chinese finds nothing, no match has no `results`, and the country is not filtered on."""
        found = [
            {**town, "longitude": 2} for town in TOWNS if town["name"] == request.query["name"]
        ]
        return json_response({"results": found} if found else {"generationtime_ms": 0.1})

    def day(self, offset):
        """As the bot writes it."""
        day = self.today + timedelta(offset)
        return f"{day.month}/{day.day}（{'一二三四五六日'[day.weekday()]}）"


def issue(number, days_ago=1, **fields):
    when = f"{datetime.now(UTC) - timedelta(days_ago):%Y-%m-%dT%H:%M:%SZ}"
    return {
        "number": number,
        "title": f"Trouble {number}.",
        "html_url": f"https://github.com/o/r/issues/{number}",
        "state": "open",
        "created_at": when,
        "updated_at": when,
        "user": None,
        "labels": [],
        **fields,
    }


def pull_request(number):
    return issue(number, title=f"Patch {number}.", pull_request={"url": "https://example.com"})


class GitHub:
    def __init__(self, web):
        self._web = web
        self.pages_read = []

    def repository(self, items, *, private=False, failures=None):
        """Returns its name. `failures` has a response to give instead, by page number."""
        id = uuid.uuid4().hex[:8]
        name, later_pages = f"owner/repo-{id}", f"/repositories/{id}/issues"

        def guarded(respond):
            def handle(request):
                if not request.headers.get("user-agent"):
                    return json_response({"message": "A User-Agent is required"}, 403)
                if private and request.headers.get("authorization") != f"Bearer {GITHUB_TOKEN}":
                    return json_response({"message": "Not Found"}, 404)
                return respond(request.query)

            return handle

        def page(query):
            number, size = int(query.get("page", 1)), min(int(query.get("per_page", 30)), 100)
            self.pages_read.append(number)
            since = query.get("since", "1970-01-01T00:00:00Z")
            datetime.strptime(since, "%Y-%m-%dT%H:%M:%SZ")
            state = query.get("state", "open")
            listed = [i for i in items if i["updated_at"] >= since and state in ("all", i["state"])]
            following = f"{self._web.url}{later_pages}?{urlencode({**query, 'page': number + 1})}"
            link = {"Link": f'<{following}>; rel="next"'} if len(listed) > number * size else {}
            shown = listed[(number - 1) * size : number * size]
            return (failures or {}).get(number) or json_response(shown, **link)

        self._web.serve(guarded(lambda _: json_response({"private": private})), f"/repos/{name}")
        self._web.serve(guarded(page), f"/repos/{name}/issues")
        self._web.serve(guarded(page), later_pages)
        return name
