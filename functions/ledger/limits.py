"""Monthly limits: setting them, and how a month stands against them."""

from collections.abc import Sequence

from functions.ledger import costs, writing
from functions.ledger.book import Book
from functions.ledger.kinds import Limit, money
from functions.ledger.kinds.totals import Sum
from functions.ledger.reading import NewLimit
from shared.texts import Texts
from shared.turns import digest

WARN_PERCENT = 80


def set_to(wanted: NewLimit, book: Book) -> None:
    category = writing.category_of(wanted.category, wanted.own_category)
    amount, id = int(money.rounded(costs.value(wanted.amount))), digest(category)[:16]
    record = book.context.records(Limit).get(id)
    if amount:
        book.put(record, Limit(amount, category), id)
    elif record:
        book.delete(record)
    else:
        book.remark("ledger.no_limit")


def used(limit: Limit, month: Sequence[Sum]) -> int:
    return sum(e.amount for e in month if e.flow == "spent" and limit.category in ("", e.category))


def is_near(limit: Limit, month: Sequence[Sum]) -> bool:
    return used(limit, month) * 100 >= limit.amount * WARN_PERCENT


def standing(limit: Limit, month: Sequence[Sum], texts: Texts) -> str:
    left = limit.amount - used(limit, month)
    key = "ledger.limit_over" if left < 0 else "ledger.limit_left"
    amount, gap = money.shown(limit.amount), money.shown(abs(left))
    return "⚠️ " * is_near(limit, month) + texts(key, name=limit.name(texts), limit=amount, gap=gap)
