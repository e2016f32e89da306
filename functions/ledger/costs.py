"""From the amounts in a message to a cost."""

import re
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial

from functions.ledger import rates
from functions.ledger.book import Book
from functions.ledger.doubts import DoubtError
from functions.ledger.kinds import amounts, money
from functions.ledger.kinds.money import HOME, Cost
from functions.ledger.reading import Noted
from shared.outcomes import StepError
from shared.text.truncation import clip


def value(written: str) -> Fraction:
    if (found := amounts.parse(written)) is None or found < 0:
        raise DoubtError("ledger.ask_written", written=clip(written, 20))
    if found > money.MAX_AMOUNT:
        raise StepError("ledger.too_much", limit=money.shown(money.MAX_AMOUNT))
    return found


def decimal(amount: Fraction) -> str:
    return f"{Decimal(round(amount * 10**8)).scaleb(-8).normalize():f}"


class Costs:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._rate = cache(partial(rates.fetch, book.context.settings, today=book.today))

    def of(self, noted: Noted, day: date, old: Cost | None) -> Cost:
        """`old` is the cost that is being corrected. Its rate stands while its currency does."""
        currency = noted.currency.strip().upper() or (old.currency if old else HOME)
        currency = {"NTD": HOME, "RMB": "CNY"}.get(currency, currency)
        if not re.fullmatch("[A-Z]{3}", currency):
            raise DoubtError("ledger.ask_currency")
        written = noted.amount or (noted.charged if currency == HOME else "")
        exact = value(written) if written else Fraction(old.spent if old else 0)
        if not (spent := money.rounded(exact, currency)):
            raise DoubtError("ledger.ask_amount")
        if spent != exact:
            self._book.remark("ledger.rounded", amount=money.shown(spent, currency))
        if currency == HOME:
            return Cost(int(spent))
        old = old if old and old.currency == currency else None
        if noted.charged or (old and not old.rate and not noted.rate):
            charged = money.rounded(value(noted.charged)) if noted.charged else old and old.amount
            return _checked(Cost(int(charged or 0), currency, str(spent)))
        if noted.rate:
            rate, rate_day = decimal(value(noted.rate)), ""
        elif old:
            rate, rate_day = old.rate, old.rate_day
        elif found := self._rate(currency, day):
            rate, rate_day = f"{found.value:f}", found.day.isoformat()
            self._book.remark("ledger.rate_from", day=self._book.day(found.day))
        else:
            raise DoubtError("ledger.ask_rate", amount=money.shown(spent, currency))
        amount = int(money.rounded(Fraction(spent) * Fraction(rate)))
        return _checked(Cost(amount, currency, str(spent), rate, rate_day))


def _checked(cost: Cost) -> Cost:
    if not cost.amount:
        raise DoubtError("ledger.ask_charge", amount=money.shown(cost.spent, cost.currency))
    if cost.amount > money.MAX_AMOUNT:
        raise StepError("ledger.too_much", limit=money.shown(money.MAX_AMOUNT))
    return cost
