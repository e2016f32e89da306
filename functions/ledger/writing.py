"""Adding, changing and deleting entries. Code checks all that the model has read."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice

from functions.ledger import costs
from functions.ledger.book import Book
from functions.ledger.doubts import DoubtError
from functions.ledger.kinds import Entry, categories, money, people
from functions.ledger.kinds.categories import Habit
from functions.ledger.kinds.invoices import Invoice, invoice_number
from functions.ledger.kinds.people import Share, name_key
from functions.ledger.reading import Named, Noted, Search
from functions.ledger.roster import Roster
from shared.outcomes import StepError
from shared.records import Record
from shared.settings import LANGUAGES
from shared.text.folding import fold, trim
from shared.texts import Texts
from shared.turns import digest

FIRST_DAY = date(2000, 1, 1)
MAX_DAYS_AHEAD = 366
MAX_ENTRIES = 100
"""In one message."""
MAX_SEARCHED = 1000
MAX_CHOICES = 8


def category_of(built_in: str | None, own: str) -> str:
    """A name that the catalogue has, in either language, is the built-in category."""
    if len(own := trim(" ".join(own.split()))) > categories.MAX_CHARS:
        raise StepError("ledger.category_too_long", limit=categories.MAX_CHARS)
    for key in categories.BUILT_IN:
        if fold(own) in (key, *(fold(categories.label(key, Texts(each))) for each in LANGUAGES)):
            return key
    return own or built_in or ""


def day_of(written: str, today: date) -> date:
    try:
        day = date.fromisoformat(written)
    except ValueError:
        raise DoubtError("ledger.ask_day") from None
    if not FIRST_DAY <= day <= today + timedelta(MAX_DAYS_AHEAD):
        raise DoubtError("ledger.ask_day")
    return day


class Writer:
    def __init__(self, book: Book, roster: Roster, listed: Sequence[Record[Entry]] = ()) -> None:
        """`listed` are the entries that the model was shown, numbered from 1."""
        self._book, self._roster, self._listed = book, roster, listed
        self._context, self._costs = book.context, costs.Costs(book)

    def write(self, entries: Sequence[Noted]) -> None:
        if len(entries) > MAX_ENTRIES:
            raise StepError("ledger.too_many", limit=MAX_ENTRIES)
        for noted in entries:
            if noted.action == "add":
                self._add(noted)
            elif noted.action == "delete":
                self._book.delete(self._meant(noted))
            else:
                self._change(self._meant(noted), noted)

    def _add(self, noted: Noted) -> None:
        invoice = self._invoice(noted, self._day(noted, None))
        if not invoice:
            self._book.add(self._entry(noted, None))
        elif not self._is_kept(invoice):
            entry, day = self._entry(noted, None), date.fromisoformat(invoice.day)
            for each in (each.value for each in self._book.entries(day, day)):
                if (each.type, each.cost, each.invoice) == (entry.type, entry.cost, None):
                    self._book.remark("ledger.invoice_alike", line=each.line(self._context.reader))
            self._book.add(replace(entry, invoice=invoice), invoice.entry_id)

    def _change(self, record: Record[Entry], noted: Noted) -> None:
        entry = self._entry(noted, record.value)
        invoice = self._invoice(noted, date.fromisoformat(entry.day))
        if not invoice or (entry.invoice and entry.invoice.number == invoice.number):
            self._book.put(record, entry)
        elif not self._is_kept(invoice):  # An invoice's entry has an id that follows from it.
            self._book.delete(record, replaced=True)
            self._book.add(replace(entry, invoice=invoice), invoice.entry_id)

    def _is_kept(self, invoice: Invoice) -> bool:
        if kept := self._context.records(Entry).get(invoice.entry_id):
            self._book.remark("ledger.invoice_kept", line=kept.value.line(self._context.reader))
        return bool(kept)

    def _entry(self, noted: Noted, old: Entry | None) -> Entry:
        kind, day = noted.type or (old.type if old else "expense"), self._day(noted, old)
        payers = self._shares(noted.payers) or (old.payers if old else ())
        shares = self._split(noted, old) or (old.shares if old else ())
        if not payers and (shares or (self._context.turn.in_group and not old)):
            payers = (Share(self._roster.me()),) if shares or self._context.turn.user else ()
        if len(payers) == 1 and not (noted.amount or old):
            noted = replace(noted, amount=payers[0].exact)
        keys = [{each.person.key for each in side} for side in (payers, shares)]
        if kind == "repayment" and (not shares or keys[0] & keys[1]):
            raise DoubtError("ledger.ask_repayment")
        if not (noted.amount or old):
            noted = self._with_total(noted, payers, shares)
        cost = self._costs.of(noted, day, old.cost if old else None)
        if len(payers) == 1:  # One payer has paid it all, whatever it is later corrected to.
            self._whole(cost, payers * bool(noted.payers), "ledger.payers")
            payers = (Share(payers[0].person),)
        if len(keys[0]) == 1 and keys[0] == keys[1] and not noted.shares[1:]:
            self._whole(cost, shares, "ledger.shares")
            shares = ()
        self._whole(cost, payers, "ledger.payers")
        self._whole(cost, shares, "ledger.shares")
        text = trim(" ".join(noted.text.split())) or (old.text if old else "")
        rotation = int(digest(self._context.key, str(len(self._book.done)))[:6], 16)
        entry = old or Entry("", cost, rotation=rotation, alone=not self._context.turn.in_group)
        entry = replace(entry, day=day.isoformat(), cost=cost, text=text, type=kind)
        return self._filed(replace(entry, payers=payers, shares=shares), noted, old)

    def _filed(self, entry: Entry, noted: Noted, old: Entry | None) -> Entry:
        """With its category."""
        named, is_income = category_of(noted.category, noted.own_category), entry.type == "income"
        if entry.type == "repayment":
            return replace(entry, category=categories.OTHER, chosen=False)
        if named and (noted.category_stated or (entry == old and named != entry.category)):
            return replace(entry, category=named, chosen=True)
        # A model's guess, made in passing, does not move an entry that is still the same thing.
        is_same = old and (old.chosen or not named or old.text == entry.text)
        if old and is_same and (old.type == "income") == is_income:
            return entry
        habit = self._context.derived(Habit, Habit.key(entry.text, is_income))
        return replace(entry, category=habit.category(named), chosen=False)

    def _day(self, noted: Noted, old: Entry | None) -> date:
        if noted.day:
            return day_of(noted.day, self._book.today)
        return date.fromisoformat(old.day) if old else self._book.today

    def _invoice(self, noted: Noted, day: date) -> Invoice | None:
        if noted.type in (None, "expense") and (number := invoice_number(noted.invoice)):
            return Invoice(number, day.isoformat(), noted.business)
        return None

    def _shares(self, named: Sequence[Named], others: Sequence[Share] = ()) -> tuple[Share, ...]:
        """Those who are named take their places among the `others`."""
        if len(named) + len(others) > 2 * people.MAX_PEOPLE:
            raise StepError("ledger.too_many_people", limit=people.MAX_PEOPLE)
        found: dict[str, Share] = {}
        for each in named:
            person, exact = self._roster.named(each.name), each.exact and costs.value(each.exact)
            weight = (0 if each.exact else 1) if each.weight is None else each.weight
            if not 0 <= weight <= 1000 or (name_key(person.name) or person.key) in found:
                raise DoubtError("ledger.ask_people")
            written = costs.decimal(exact) if exact else ""
            found[name_key(person.name) or person.key] = Share(person, weight, written)
        found = {name_key(each.person.name) or each.person.key: each for each in others} | found
        shares = tuple(each for each in found.values() if each.weight or each.exact)
        if len(shares) > people.MAX_PEOPLE:
            raise StepError("ledger.too_many_people", limit=people.MAX_PEOPLE)
        if found and not shares:
            raise DoubtError("ledger.ask_people")
        return shares

    def _split(self, noted: Noted, old: Entry | None) -> tuple[Share, ...]:
        others: Sequence[Share] = ()
        departed = []
        if old and noted.keeps_others and noted.shares:
            # With no split so far, it was the payers' own, or else the user's.
            others = old.shares or old.payers or [Share(self._roster.me())]
        elif noted.everyone:
            departed = self._roster.departed(everyone := self._roster.everyone())
            others = [Share(each) for each in everyone if each not in departed]
            if len(others) < 2:
                raise DoubtError("ledger.ask_everyone")
        shares = self._shares(noted.shares, others)
        texts, sharing = self._context.texts, {each.person for each in shares}
        if left_out := [each.label(texts) for each in departed if each not in sharing]:
            self._book.remark("ledger.departed", names=texts("common.comma").join(left_out))
        if noted.heads and noted.heads not in (len(shares), sum(each.weight for each in shares)):
            raise DoubtError("ledger.ask_heads", heads=noted.heads)
        return shares

    def _with_total(self, noted: Noted, payers: Sequence[Share], shares: Sequence[Share]) -> Noted:
        """Where none is stated: that of the parts, or all that is owed, which is in NT$."""
        for side in (payers, shares):
            if side and not any(each.weight for each in side):
                return replace(noted, amount="+".join(each.exact for each in side))
        if noted.type == "repayment" and len(payers) == len(shares) == 1:
            pair = [self._roster.member(side[0].person) for side in (payers, shares)]
            for each in Entry.transfers(self._book.sums):
                if [each.payer, each.payee] == [member and member.person for member in pair]:
                    return replace(noted, amount=str(each.amount), currency=money.HOME)
        return noted

    def _whole(self, cost: money.Cost, shares: Sequence[Share], side: str) -> None:
        if gap := people.gap(cost, shares):
            total, parts, by = (
                money.shown(money.rounded(each, cost.currency) or each, cost.currency)
                for each in (cost.spent, cost.spent - gap, abs(gap))
            )
            key = "ledger.ask_short" if gap > 0 else "ledger.ask_over"
            raise DoubtError(key, side=self._context.texts(side), total=total, parts=parts, gap=by)

    def _meant(self, noted: Noted) -> Record[Entry]:
        if noted.number and 1 <= noted.number <= len(self._listed):
            # Read again, since an earlier part of the message may have changed it.
            if record := self._context.records(Entry).get(self._listed[noted.number - 1].id):
                return record
        elif noted.search and noted.search != Search():
            return self._found(noted.search)
        raise DoubtError("ledger.ask_entry")

    def _found(self, search: Search) -> Record[Entry]:
        today, amount = self._book.today, search.amount and costs.value(search.amount)
        day = search.day and day_of(search.day, today)
        entries = self._book.entries(day or FIRST_DAY, day or today + timedelta(MAX_DAYS_AHEAD))
        found = [
            each
            for each in islice(entries, MAX_SEARCHED)
            if name_key(search.word) in name_key(each.value.text)
            and (not amount or amount in (each.value.cost.amount, each.value.cost.spent))
        ]
        if not found:
            raise DoubtError("ledger.ask_not_found")
        lines = list(dict.fromkeys(each.value.line(self._context.reader) for each in found))
        if len(lines) > 1:  # Between entries that read the same there is nothing to choose.
            shown = [*lines[:MAX_CHOICES], *["…"] * (len(lines) > MAX_CHOICES)]
            raise DoubtError("ledger.ask_which", lines="\n".join(shown))
        return max(found, key=lambda each: each.at)
