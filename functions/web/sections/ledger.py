"""A month of the ledger. Its figures come from the kept sums, and never from adding up a page."""

from calendar import monthrange
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from flask import Response

from functions.ledger.kinds import Entry, Limit, categories, money
from functions.ledger.kinds.entries import in_order, midnight, short_day
from functions.ledger.kinds.totals import Flow, Sum
from functions.web import rows
from functions.web.rows import PAGE_SIZE, Block, Row
from functions.web.visit import Visit
from shared.records import Record

MAX_SCANNED = 200
"""For one page of a category, since entries are stored by day."""


@dataclass(frozen=True)
class Bar:
    label: str
    amount: str
    share: int
    """Of the month's spending, in percent."""
    href: str
    chosen: bool


def this_month(visit: Visit) -> date:
    return datetime.fromtimestamp(visit.turn.at, visit.services.settings.zone).date().replace(day=1)


def sums_of(visit: Visit, month: date) -> list[Sum]:
    return list(Entry.sums(visit.draft.archive, month, _following(month) - timedelta(1)))


def total(sums: list[Sum], flow: Flow, category: str = "") -> int:
    return sum(e.amount for e in sums if e.flow == flow and category in ("", e.category))


def show(visit: Visit) -> Response:
    texts, month, category = visit.texts, this_month(visit), visit.query.get("category", "")
    with suppress(ValueError):
        asked = date.fromisoformat(visit.query.get("month", "") + "-01")
        month = asked if 1970 < asked.year < 3000 else month
    sums = sums_of(visit, month)
    spent, income = total(sums, "spent"), total(sums, "income")
    net = texts("ledger.net", income=money.shown(income), net=money.shown(income - spent))
    limits = (_limit(visit, each.value, sums) for each in visit.records(Limit))
    earlier, later = (
        visit.href("ledger", month=f"{each:%Y-%m}")
        for each in (month - timedelta(1), _following(month))
    )
    return rows.section(
        visit,
        texts("web.ledger"),
        [*_balances(visit), _entries(visit, month, category)],
        "ledger.html",
        month=texts("ledger.month_of_year", day=month),
        earlier=earlier,
        later=later,
        spent=money.shown(spent),
        remarks=[*[net] * bool(income), *limits],
        bars=_bars(visit, month, sums, category),
    )


def _bars(visit: Visit, month: date, sums: list[Sum], chosen: str) -> list[Bar]:
    spent = Counter[str]()
    for each in sums:
        spent[each.category] += each.amount if each.flow == "spent" else 0
    outlay = (+spent).total()  # Refunds can leave a category below zero.
    return [
        Bar(
            categories.label(name, visit.texts),
            money.shown(amount),
            round(100 * max(amount, 0) / (outlay or 1)),
            visit.href("ledger", month=f"{month:%Y-%m}", category=name * (name != chosen)),
            name == chosen,
        )
        for name, amount in spent.most_common()
        if amount
    ]


def _limit(visit: Visit, limit: Limit, sums: list[Sum]) -> str:
    left = limit.amount - total(sums, "spent", limit.category)
    key = "ledger.limit_over" if left < 0 else "ledger.limit_left"
    name, amount = limit.name(visit.texts), money.shown(limit.amount)
    return visit.texts(key, name=name, limit=amount, gap=money.shown(abs(left)))


def _balances(visit: Visit) -> list[Block]:
    texts, books = visit.texts, visit.draft.archive
    owing = [
        Row(
            texts(
                "ledger.is_owed" if each.balance > 0 else "ledger.owes",
                name=each.person.label(texts),
                amount=money.shown(abs(each.balance)),
            )
        )
        for each in Entry.members(books)
        if each.balance
    ]
    transfers = [
        Row(
            texts("ledger.from_to", payer=each.payer.label(texts), payee=each.payee.label(texts)),
            figure=money.shown(each.amount),
        )
        for each in Entry.transfers(books)
    ]
    to_settle = texts("ledger.to_settle", count=len(transfers))
    return [Block(texts("web.balances"), owing), Block(to_settle, transfers)]


def _entries(visit: Visit, month: date, category: str) -> Block:
    texts = visit.texts
    found, cursor = _page(visit, month, MAX_SCANNED if category else PAGE_SIZE)
    if category:
        found = [e for e in found if e.value.category == category and e.value.type != "repayment"]
    title = categories.label(category, texts) if category and found else texts("web.entries")
    empty = texts("web.none_so_far" if cursor else "web.no_entries")
    shown = [_row(visit, each) for each in found]
    return Block(title, shown, empty, rows.next_page(visit, after=cursor))


def _page(visit: Visit, month: date, size: int) -> tuple[list[Record[Entry]], str]:
    """Only a whole day can be put in order, so a page ends with one where it can.

    The cursor is then that day. Within a day that fills the page, it is the store's own.
    """
    cursor, end = visit.query.get("after", ""), _following(month)
    with suppress(ValueError):
        cursor, end = "", min(end, date.fromisoformat(cursor))
    found, cursor = visit.records(Entry).page(size, cursor, midnight(month), midnight(end))
    if cursor and (whole := [each for each in found if each.value.day != found[-1].value.day]):
        found, cursor = whole, whole[-1].value.day
    return list(in_order(found, newest_first=True)), cursor


def _row(visit: Visit, record: Record[Entry]) -> Row:
    entry, texts = record.value, visit.texts
    cells, cost = entry.row(visit.reader), entry.cost
    details = [
        short_day(date.fromisoformat(entry.day), visit.reader),
        cells["type"] if entry.type != "expense" else "",
        cells["category"] if entry.text else "",
        money.shown(cost.spent, cost.currency) if cost.foreign else "",
    ]
    if entry.type == "repayment":
        details.append(texts("ledger.from_to", payer=cells["payers"], payee=cells["shares"]))
    elif entry.payers:
        key = "ledger.paid_by" if entry.type == "expense" else "ledger.received_by"
        details.append(texts(key, names=cells["payers"]))
    return Row(
        str(entry.text or cells["category"] or cells["type"]),
        texts("ledger.dot").join(str(each) for each in details if each),
        rows.edit_href(visit, record),
        "+" * (entry.type in ("income", "refund")) + money.shown(cost.amount),
    )


def _following(month: date) -> date:
    return month + timedelta(monthrange(month.year, month.month)[1])
