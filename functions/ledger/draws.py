"""The invoice lottery's winning numbers, from the Ministry of Finance's feed."""

import re
from dataclasses import dataclass
from datetime import date
from xml.etree import ElementTree

import requests

from functions.ledger.kinds.invoices import MINGUO_YEARS, Period
from shared.base import logs
from shared.settings import Settings
from shared.text.folding import plain

OFFICIAL_PAGE = "https://invoice.etax.nat.gov.tw"
TIMEOUT_SECONDS = 10
SPECIAL_PRIZE, GRAND_PRIZE, EXTRA_PRIZE = 10_000_000, 2_000_000, 200
FIRST_PRIZES = {8: 200_000, 7: 40_000, 6: 10_000, 5: 4_000, 4: 1_000, 3: 200}
"""By how many of the last digits match."""

_TITLE = re.compile(r"(\d{3})\s*年\s*(\d{1,2})\s*月?\s*[-~–至]\s*(\d{1,2})\s*月")
_PRIZE = re.compile(r"(特別獎|特獎|頭獎|增開六獎)\s*:([\d\s、,]*)")


@dataclass(frozen=True)
class Draw:
    special: tuple[str, ...]
    grand: tuple[str, ...]
    first: tuple[str, ...]
    extra: tuple[str, ...] = ()

    def prize(self, invoice: str) -> int:
        """An invoice wins only its largest."""
        won = [
            SPECIAL_PRIZE * invoice.endswith(self.special),
            GRAND_PRIZE * invoice.endswith(self.grand),
            EXTRA_PRIZE * invoice.endswith(self.extra),
        ]
        for digits, prize in FIRST_PRIZES.items():
            won.append(prize * invoice.endswith(tuple(each[-digits:] for each in self.first)))
        return max(won)


def fetch(settings: Settings) -> dict[Period, Draw]:
    """Empty if the feed fails."""
    try:
        url = f"{settings.money_url or OFFICIAL_PAGE}/invoice.xml"
        response = requests.get(url, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
        found = parse(response.content)
    except (requests.RequestException, ElementTree.ParseError, ValueError):
        found = {}
    if not found:
        logs.warning("no lottery numbers")
    return found


def parse(feed: bytes) -> dict[Period, Draw]:
    """A draw that is not whole is left out, since it would call a winner a loser."""
    found = {}
    for item in ElementTree.fromstring(feed).iter("item"):
        title = _TITLE.search(plain(item.findtext("title", "")))
        about = " ".join(text for each in item.iter("description") for text in each.itertext())
        prizes = _PRIZE.findall(re.sub(r"<[^<>]*>", " ", plain(about)))
        numbers = {name: tuple(re.findall(r"\d+", listed)) for name, listed in prizes}
        draw = Draw(*(numbers.get(name, ()) for name in ("特別獎", "特獎", "頭獎", "增開六獎")))
        is_whole = (
            bool(draw.special and draw.grand and len(draw.first) >= 3)
            and all(len(each) == 8 for each in (*draw.special, *draw.grand, *draw.first))
            and all(len(each) == 3 for each in draw.extra)
        )
        if title and is_whole and int(title[2]) in range(1, 12, 2):
            found[Period.of(date(int(title[1]) + MINGUO_YEARS, int(title[2]), 1))] = draw
    return found
