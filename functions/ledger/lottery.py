"""Checking the kept invoices against the lottery: once they are drawn, and whenever asked."""

from dataclasses import dataclass
from datetime import date, datetime

from functions.ledger import draws
from functions.ledger.book import Book
from functions.ledger.draws import Draw
from functions.ledger.kinds import Entry, money
from functions.ledger.kinds.invoices import MINGUO_YEARS, Invoice, Period, Tickets, Waiting
from shared.arguments import Common
from shared.base import codec
from shared.hosting import ticks
from shared.outcomes import NOTHING, Answer, Button, Card
from shared.records import Books
from shared.runtime import timers
from shared.runtime.services import Services
from shared.turns import Step, Turn, digest

WAKING_HOURS = range(9, 21)
HOUR = 3600


@dataclass(frozen=True)
class Drawn:
    """The request of a step that checks one chat's invoices."""

    period: Period
    draw: Draw


def tick(services: Services, deadline: float) -> None:
    """Hourly by day. The feed is asked only while some invoice waits for a draw that is due."""
    now = services.clock.now()
    local = datetime.fromtimestamp(now, services.settings.zone)
    if now % HOUR >= ticks.SECONDS or local.hour not in WAKING_HOURS:
        return
    due = {each.key: each for each in _open(local.date()) if each.drawn <= local.date()}
    waiting = Books(services, "").all_derived(Waiting, list(due))
    found = draws.fetch(services.settings) if any(e.chats for e in waiting.values()) else {}
    for key, period in due.items():
        for chat in waiting[key].chats if period in found else ():
            if services.clock.now() >= deadline:
                return
            id, user = digest("lottery", chat, key, str(now // HOUR)), chat * chat.startswith("U")
            request = codec.dumps(Drawn(period, found[period])).decode()
            step = Step("1", "ledger", request, Common("drawn").stored())
            timers.start(services, Turn(id, chat, user, now, now, origin="schedule"), step)


def tell(drawn: Drawn, book: Book) -> Answer:
    """The invoices are marked in the commit that saves the answer, so each is told of once."""
    period = drawn.period
    if not (numbers := book.context.derived(Tickets, period.key).unchecked):
        return NOTHING

    def mark(books: Books) -> None:
        still = books.derived(Tickets, period.key).checked
        Tickets.mark(books, period, {each: True for each in numbers if each in still})

    book.context.draft.also(mark)
    has_won = any(map(drawn.draw.prize, numbers))
    lines = _result(period, drawn.draw, numbers, book)
    return Answer("\n".join(lines), cards=(_official(book),) * has_won, can_wait=not has_won)


def standing(book: Book) -> Answer:
    texts, periods = book.context.texts, {each.key: each for each in _open(book.today)}
    kept = book.sums.all_derived(Tickets, list(periods))
    held = {periods[key]: list(each.checked) for key, each in kept.items() if each.checked}
    if not held:
        return Answer(texts("lottery.none_kept"))
    is_due = any(each.drawn <= book.today for each in held)
    found, lines = draws.fetch(book.context.settings) if is_due else {}, []
    for period, numbers in held.items():
        if period in found:
            lines += _result(period, found[period], numbers, book)
        else:
            key = "lottery.no_numbers" if period.drawn <= book.today else "lottery.not_drawn"
            name, day = _name(period, book), book.day(period.drawn)
            lines.append(texts(key, period=name, count=len(numbers), day=day))
    return Answer("\n".join(lines), cards=(_official(book),))


def _open(today: date) -> list[Period]:
    """Those whose prizes can still be claimed, the oldest first."""
    periods = (Period(Period.of(today).number - back) for back in (3, 2, 1, 0))
    return [each for each in periods if today <= each.claims_close]


def _result(period: Period, draw: Draw, numbers: list[str], book: Book) -> list[str]:
    texts, name = book.context.texts, _name(period, book)
    if not (won := sorted(filter(draw.prize, numbers), key=draw.prize, reverse=True)):
        return [texts("lottery.lost", period=name, count=len(numbers))]
    lines = [texts("lottery.won", period=name, count=len(won))]
    for number in won:
        record = book.context.records(Entry).get(Invoice(number, str(period.start)).entry_id)
        invoice = record.value.invoice if record else None
        day = book.day(date.fromisoformat(invoice.day)) if invoice else name
        prize = money.shown(draw.prize(number))
        lines.append(texts("lottery.prize", number=number, day=day, prize=prize))
    first, last = book.day(period.claims_open), book.day(period.claims_close)
    return [*lines, texts("lottery.claim", first=first, last=last)]


def _name(period: Period, book: Book) -> str:
    year, month = period.start.year - MINGUO_YEARS, period.start.month
    return book.context.texts("lottery.period", year=year, first=month, last=month + 1)


def _official(book: Book) -> Card:
    texts = book.context.texts
    return Card(texts("lottery.page"), "", (Button(texts("button.open"), url=draws.OFFICIAL_PAGE),))
