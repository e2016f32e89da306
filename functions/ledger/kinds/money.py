"""Amounts of money. The ledger is kept in whole New Taiwan dollars."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

HOME = "TWD"
MAX_AMOUNT = 999_999_999
_WHOLE = "TWD JPY KRW VND CLP ISK PYG UGX XAF XOF XPF"
_THOUSANDTHS = "BHD IQD JOD KWD LYD OMR TND"


@dataclass(frozen=True)
class Cost:
    """A foreign cost keeps both amounts, so that neither is ever worked out from the other."""

    amount: int
    currency: str = HOME
    foreign: str = ""
    """The amount in `currency`, as a decimal."""
    rate: str = ""
    """Empty if the user gave the real charge."""
    rate_day: str = ""
    """Empty if the user gave the rate."""

    @property
    def spent(self) -> Decimal:
        """In the currency that it was spent in."""
        return Decimal(self.foreign or self.amount)


def rounded(amount: Fraction | Decimal, currency: str = HOME) -> Decimal:
    """To the currency's smallest unit in use, a half going up."""
    places = 0 if currency in _WHOLE else 3 if currency in _THOUSANDTHS else 2
    return Decimal(math.floor(Fraction(amount) * 10**places + Fraction(1, 2))).scaleb(-places)


def shown(amount: int | Decimal, currency: str = HOME) -> str:
    sign = "-" if amount < 0 else ""
    return f"{sign}{'$' if currency == HOME else f'{currency} '}{abs(amount):,}"


def apportion(total: int, claims: Sequence[Fraction], rotation: int) -> list[int]:
    """Whole parts in proportion to the claims, which add up to exactly `total`.

    The largest remainders get the spare dollars, and `rotation` says where a tie starts. Balances
    are kept from this, so a change to its results would be a change of the stored format.
    """
    whole = sum(claims)
    exact = [total * each / whole for each in claims]
    parts = [math.floor(each) for each in exact]
    order = sorted(
        range(len(parts)), key=lambda n: (parts[n] - exact[n], (n - rotation) % len(parts))
    )
    for n in order[: total - sum(parts)]:
        parts[n] += 1
    return parts
