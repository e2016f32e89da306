"""Exchange rates, from Frankfurter."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import requests

from functions.ledger.kinds.money import HOME
from shared.base import logs
from shared.settings import Settings

ADDRESS = "https://api.frankfurter.dev"
TIMEOUT_SECONDS = 5
MAX_AGE_DAYS = 10
"""Banks publish no rate over the Lunar New Year. An older one is of a currency no longer listed."""


@dataclass(frozen=True)
class Rate:
    value: Decimal
    day: date


def fetch(settings: Settings, currency: str, day: date, today: date) -> Rate | None:
    """New Taiwan dollars for one unit. None if there is no rate that can be trusted."""
    url = f"{settings.money_url or ADDRESS}/v2/rate/{currency}/{HOME}"
    query = {"date": day.isoformat()} if day < today else {}
    try:
        response = requests.get(url, params=query, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
        body = response.json()
        rate = Rate(Decimal(str(body["rate"])), date.fromisoformat(body["date"]))
        is_recent = abs((min(day, today) - rate.day).days) <= MAX_AGE_DAYS
        if (body["base"], body["quote"]) == (currency, HOME) and is_recent and 0 < rate.value < 1e6:
            return rate
    except (requests.RequestException, ValueError, LookupError, TypeError, ArithmeticError):
        pass
    logs.warning("no exchange rate")
    return None
