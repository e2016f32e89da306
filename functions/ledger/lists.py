"""Moving a list that was used for spending into the ledger, as one proposal."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from functions.ledger.book import Book
from functions.ledger.kinds import Entry, categories, money
from functions.ledger.kinds.money import Cost
from functions.ledger.kinds.people import Share, name_key
from functions.ledger.reading import Category
from functions.ledger.roster import Roster
from functions.notes.kinds import LISTS, Item
from shared.outcomes import StepError
from shared.prompts import Prompt, Said, own

TASK = "These rows of a list were used as a money ledger. Say what each of them is."


@dataclass(frozen=True)
class Row:
    number: int
    type: Literal["expense", "income", "refund"] = "expense"
    category: Annotated[Category | None, "The best fit."] = None


@dataclass(frozen=True)
class Sorted:
    rows: tuple[Row, ...] = ()


def names(book: Book) -> list[str]:
    return list(book.context.overview.counts.get(LISTS, {}))


def move(written: str, book: Book, roster: Roster) -> None:
    """The model only sorts the rows. Their amounts and days are the list's own."""
    context = book.context
    name = next((each for each in names(book) if name_key(each) == name_key(written)), "")
    items = list(context.records(Item).on(name)) if name else []
    if not items:
        raise StepError("ledger.no_such_list", name=written)
    priced = [each for each in items if 0 < money.rounded(each.value.cost) <= money.MAX_AMOUNT]
    if not priced:
        raise StepError("ledger.no_prices", name=name)
    listed = "\n".join(f"{n}. {each.value.name}" for n, each in enumerate(priced, 1))
    prompt = Prompt(TASK, [Said([own(name, listed)])], fast=True, schema=Sorted)
    rows = {each.number: each for each in context.generate(prompt).parsed(Sorted).rows}
    for number, each in enumerate(priced, 1):
        row, item = rows.get(number, Row(number)), each.value
        day = datetime.fromtimestamp(each.at or context.turn.at, context.settings.zone).date()
        has_payer = context.turn.in_group and each.author
        payers = (Share(roster.of_user(each.author)),) if has_payer else ()
        cost, category = Cost(int(money.rounded(item.cost))), row.category or categories.OTHER
        book.add(Entry(str(day), cost, item.name, row.type, category, payers=payers))
    context.records(Item).delete(*priced, ask_first=True, replaced=True)
    if len(priced) < len(items):
        book.remark("ledger.left_on_list", count=len(items) - len(priced), name=name)
