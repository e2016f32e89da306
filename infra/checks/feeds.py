"""The ledger's two feeds, read by the ledger's own code. The bot works without either."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from functions.ledger import draws, rates
from functions.ledger.kinds.invoices import Period
from infra.checks.findings import Finding
from shared.settings import Settings


def check(settings: Settings) -> Iterator[Finding]:
    today = datetime.now(settings.zone).date()
    # A past day, since that request has all the parts of the other and one more.
    if rate := rates.fetch(settings, "JPY", today - timedelta(1), today):
        yield Finding("ok", "exchange rates", f"a yen was NT${rate.value} on {rate.day}.")
    else:
        mend = "Until it does, users are asked for the rate or the real charge."
        yield Finding("warn", "exchange rates", "Frankfurter gave no recent rate.", mend)
    periods = (Period(Period.of(today).number - back) for back in (1, 2))
    latest = next(each for each in periods if each.drawn < today)
    if latest in draws.fetch(settings):
        yield Finding("ok", "invoice lottery", f"the feed has the draw of {latest.drawn}.")
    else:
        seen = f"the feed did not give the draw of {latest.drawn}."
        yield Finding("warn", "invoice lottery", seen, "Invoices wait, and are tried hourly.")
