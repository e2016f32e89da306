"""Frankfurter's exchange rates and the invoice lottery's feed, with the ways in which they fail."""

import re
import time
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta

from infra.loopback import Request, Response, json_response

FIRST_DAY = date(1999, 1, 4)


class MoneyFeeds:
    """One server stands in for both, at FANLINE_MONEY_URL. Its figures are made up."""

    def __init__(self, now: Callable[[], float] = time.time) -> None:
        self.now = now
        self.rates = {"JPY": 0.2051, "USD": 31.874, "EUR": 36.92, "KRW": 0.02213, "VND": 0.00121}
        self.prizes = {
            "特別獎": ["31415926"],
            "特獎": ["27182818"],
            "頭獎": ["16180339", "14142135", "17320508"],
        }
        """Of the latest draw, which is the only one in the feed."""
        self.broken: Response | None = None
        """A response to give instead."""
        self.requests: list[Request] = []

    def handle(self, request: Request) -> Response:
        if pair := re.fullmatch(r"/v2/rate/([^/]+)/([^/]+)", request.path):
            self.requests.append(request)
            return self.broken or self._rate(pair[1], pair[2], dict(request.query))
        if request.path == "/invoice.xml":
            self.requests.append(request)
            return self.broken or Response(200, self.feed(), {"Content-Type": "text/xml"})
        return Response(404)

    def feed(self) -> bytes:
        # A draw is on the 25th of each odd month, for the two months before.
        day = datetime.fromtimestamp(self.now(), UTC) - timedelta(24)
        year, month = divmod((day.year * 12 + day.month - 1) // 2 * 2 - 2, 12)
        title = f"{year - 1911}年 {month + 1:02}~{month + 2:02}月"
        about = "".join(f"<p>{name}：{'、'.join(each)}</p>" for name, each in self.prizes.items())
        item = f"<title><![CDATA[{title}]]></title><description><![CDATA[{about}]]></description>"
        channel = f"<channel><title>統一發票中獎號碼</title><item>{item}</item></channel>"
        return f'<?xml version="1.0" encoding="UTF-8"?><rss version="2.0">{channel}</rss>'.encode()

    def _rate(self, base: str, quote: str, query: dict[str, str]) -> Response:
        today = datetime.fromtimestamp(self.now(), UTC).date()
        try:
            day = date.fromisoformat(query.pop("date", str(today)))
        except ValueError:
            return json_response({"message": "invalid date"}, 422)
        if query or not re.fullmatch("[A-Z]{6}", base + quote):
            return json_response({"message": "invalid parameter"}, 422)
        if base not in self.rates or quote != "TWD" or not FIRST_DAY <= day <= today:
            return json_response({"message": "not found"}, 404)
        day -= timedelta(max(day.weekday() - 4, 0))  # A weekend has Friday's rate.
        body = {"date": str(day), "base": base, "quote": quote, "rate": self.rates[base]}
        return json_response(body)
