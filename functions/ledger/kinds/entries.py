"""One entry of the ledger. Other packages read the ledger through this class."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from itertools import groupby
from typing import Any, ClassVar, Literal, Self

from functions.ledger.kinds import categories, money, people, totals
from functions.ledger.kinds.categories import Habit
from functions.ledger.kinds.invoices import Invoice, Tickets
from functions.ledger.kinds.money import Cost
from functions.ledger.kinds.people import Balances, Member, Person, Share, Transfer
from functions.ledger.kinds.totals import Flow, Latest, Month, Sum
from shared.outcomes import StepError
from shared.records import Books, Kind, Reader, Record, Verb
from shared.texts import Texts

Type = Literal["expense", "income", "refund", "repayment"]
Day = date
"""A name for the type that `Entry.date` does not hide."""
MAX_TEXT_CHARS = 100


def midnight(day: date) -> float:
    """Entries are ordered by their day as if in UTC, so that no time zone can move them."""
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()


def short_day(day: date, reader: Reader) -> str:
    this_year = datetime.fromtimestamp(reader.now, reader.settings.zone).year == day.year
    return f"{'' if this_year else f'{day.year}/'}{day.month}/{day.day}"


@dataclass(frozen=True)
class Entry(Kind):
    """An unsend can take back any one edit, so no field is worked out from another."""

    GROUP_KEEPS: ClassVar[bool] = True
    day: str
    """The local date, as YYYY-MM-DD."""
    cost: Cost
    text: str = ""
    type: Type = "expense"
    category: str = categories.OTHER
    chosen: bool = False
    """Whether the user chose the category."""
    payers: tuple[Share, ...] = ()
    """For income or a refund, those who received it."""
    shares: tuple[Share, ...] = ()
    """With none, it is the payers' own. For a repayment, those who were paid."""
    rotation: int = 0
    """Decides who gets a spare dollar. It differs from entry to entry."""
    invoice: Invoice | None = None
    alone: bool = False
    """Of a 1:1 chat, where only the user's own share is spending or income."""

    @classmethod
    def sums(cls, books: Books, first: Day, last: Day) -> Iterator[Sum]:
        """By day, flow, category and person, for one read a month."""
        return totals.between(books, first, last)

    @classmethod
    def members(cls, books: Books) -> list[Member]:
        return books.derived(Balances).members()

    @classmethod
    def transfers(cls, books: Books) -> list[Transfer]:
        return books.derived(Balances).transfers()

    @classmethod
    def category_label(cls, category: str, texts: Texts) -> str:
        return categories.label(category, texts)

    @property
    def paid(self) -> list[tuple[Person, int]]:
        return people.divided(self.cost, self.payers, self.rotation)

    @property
    def shared(self) -> list[tuple[Person, int]]:
        return people.divided(self.cost, self.shares, self.rotation) or self.paid

    @property
    def owed(self) -> list[tuple[Person, int]]:
        """What it adds to each balance. That sums to zero."""
        sign = 1 if self.type in ("expense", "repayment") else -1
        sign = sign if self.payers else 0
        paid = [(person, sign * amount) for person, amount in self.paid]
        return paid + [(person, -sign * amount) for person, amount in self.shared]

    def figures(self, chat: str = "") -> list[Sum]:
        """What it adds to its month. A repayment adds nothing."""
        if self.type == "repayment":
            return []
        owner = Person(user=chat).key if chat.startswith("U") else ""
        whole, sign = [(owner, self.cost.amount)], -1 if self.type == "refund" else 1
        shared = [(person.key, amount) for person, amount in self.shared] or whole
        others = {each.key for each, _ in self.shared if self.alone and not each.user}
        found: list[tuple[Flow, str, int]]
        if self.type == "income":
            found = [("income", key, n) for key, n in shared if key not in others]
        else:
            paid = [(person.key, amount) for person, amount in self.paid] or whole
            found = [("others" if key in others else "spent", key, n) for key, n in shared]
            found += [("paid", key, n) for key, n in paid]
        sums = [Sum(self.day, flow, self.category, key, sign * n) for flow, key, n in found]
        return sums + [Sum(self.day, "count", self.category, "", 1)] * (self.type == "expense")

    def with_people(self, change: Callable[[Person], Person]) -> Self:
        payers, shares = (
            tuple(replace(each, person=change(each.person)) for each in side)
            for side in (self.payers, self.shares)
        )
        return replace(self, payers=payers, shares=shares)

    def row(self, reader: Reader) -> dict[str, str | int]:
        """In NT$. For totals use `spent`, which is net of refunds, and `income`. `amount` is the
        whole sum that changed hands, which includes repayments and other people's shares."""
        texts, cost, figures = reader.texts, self.cost, self.figures()
        return {
            "day": self.day,
            "type": texts(f"ledger.type_{self.type}"),
            "category": "" if self.type == "repayment" else categories.label(self.category, texts),
            "text": self.text,
            "amount": -cost.amount if self.type == "refund" else cost.amount,
            "spent": sum(each.amount for each in figures if each.flow == "spent"),
            "income": sum(each.amount for each in figures if each.flow == "income"),
            "currency": cost.currency,
            "foreign": cost.foreign,
            "rate": cost.rate,
            "payers": _listed(self.paid, texts),
            "shares": _listed(self.shared, texts) if self.shares else "",
            "invoice": self.invoice.number if self.invoice else "",
        }

    def line(self, reader: Reader) -> str:
        texts, cost, row = reader.texts, self.cost, self.row(reader)
        day = short_day(date.fromisoformat(self.day), reader)
        kind = "" if self.type == "expense" else f"[{row['type']}]"
        head = " ".join(filter(None, [day, kind, self.text, money.shown(cost.amount)]))
        parts = [head, str(row["category"])]
        if cost.foreign:
            foreign = money.shown(cost.spent, cost.currency)
            parts.append(f"{foreign} × {cost.rate}" if cost.rate else foreign)
        if self.invoice:
            key = "ledger.business_invoice" if self.invoice.business else "ledger.invoice"
            parts.append(texts(key, number=self.invoice.number))
        split = ""
        if self.type == "repayment":
            parts.append(texts("ledger.from_to", payer=row["payers"], payee=row["shares"]))
        elif self.payers:
            key = "ledger.paid_by" if self.type == "expense" else "ledger.received_by"
            parts.append(texts(key, names=row["payers"]))
            split = "\n" + texts("ledger.shared_by", names=row["shares"]) if self.shares else ""
        return texts("ledger.dot").join(filter(None, parts)) + split

    def heading(self, verb: Verb, reader: Reader) -> str:
        return reader.texts("ledger.added") if verb == "added" else super().heading(verb, reader)

    def erased_note(self, left: Self | None, reader: Reader) -> str:
        """It names nobody, since the note is stored where a later /forget would not find it."""
        if left:
            return super().erased_note(left, reader)
        texts = reader.texts
        what = texts("ledger.type_repayment" if self.type == "repayment" else "ledger.shared_entry")
        day = short_day(date.fromisoformat(self.day), reader)
        return texts("ledger.unsent", what=what.lower(), day=day) if self.shares else ""

    def date(self) -> float:
        return midnight(date.fromisoformat(self.day))

    def people(self) -> Iterable[str]:
        return {each.person.user for each in (*self.payers, *self.shares)} - {""}

    def without(self, user: str, is_author: bool) -> Self:
        """The amounts stay, because the others' balances rest on them."""
        left = self.with_people(lambda person: person.without(user))
        if not is_author:
            return left
        category = self.category if self.category in categories.BUILT_IN else categories.OTHER
        return replace(left, text="", category=category, invoice=None)

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        for record, by in ((before, -1), (after, 1)):
            if record:
                record.value._post(books, by)
        if bool(before) != bool(after) and (record := before or after):
            Latest.note(books, record.id, after.at if after else None)
        old, new = (each.value.invoice if each else None for each in (before, after))
        for invoice, checked in ((old, None), (new, False)):
            if invoice and old != new and not invoice.business:
                Tickets.mark(books, invoice.period, {invoice.number: checked})

    @classmethod
    def check(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        if after and len(after.value.text) > MAX_TEXT_CHARS:
            raise StepError("ledger.text_too_long", limit=MAX_TEXT_CHARS)

    def _post(self, books: Books, by: int) -> None:
        Month.post(books, self.day[:7], self.figures(books.chat), by)
        if owed := self.owed:
            Balances.post(books, self.day[:7], owed, by)
        if self.text and (self.chosen or self.category != categories.OTHER):
            key = Habit.key(self.text, self.type == "income")
            Habit.count(books, key, self.category, self.chosen, by)


def in_order(by_day: Iterable[Record[Entry]], newest_first: bool) -> Iterator[Record[Entry]]:
    """Each day's entries by when they were entered. The store orders them by id."""
    for _, day in groupby(by_day, lambda each: each.value.day):
        yield from sorted(day, key=lambda each: (each.at, each.id), reverse=newest_first)


def _listed(parts: list[tuple[Person, int]], texts: Texts) -> str:
    if len(parts) == 1:
        return parts[0][0].label(texts)
    named = (f"{person.label(texts)} {money.shown(amount)}" for person, amount in parts)
    return texts("common.comma").join(named)
