"""The receipt: what was kept, in the records' own words, and where that leaves the month."""

from datetime import date
from itertools import groupby

from functions.ledger import limits, periods
from functions.ledger.book import Book, Done, month_of
from functions.ledger.kinds import Entry, Limit, categories, money
from shared.arguments import Tap
from shared.context import Context
from shared.outcomes import Answer, Button, Card
from shared.records import Reader, Record

MAX_CARD_CHARS = 1200
MAX_MONTHS = 2


def of(book: Book) -> Answer:
    """If the change becomes a proposal, only the notes stay."""
    context, reader = book.context, book.context.reader
    blocks = []
    for heading, same in groupby(book.done, lambda e: e.record.value.heading(e.verb, reader)):
        blocks += [heading, *(_line(each, reader) for each in same)]
    if book.renamed:
        blocks += ["" if blocks else context.texts("change.changed"), *book.renamed]
    totals, warnings = _months(book)
    notes = tuple(dict.fromkeys([*warnings, *book.remarks]))
    if not blocks:
        return Answer(notes=notes)
    buttons, choices = _buttons(book)
    text, below = "\n".join(blocks[1:]), "\n".join(totals)
    if len(text) > MAX_CARD_CHARS:
        card = Card(blocks[0], below, buttons)
        return Answer(f"{blocks[0]}\n{text}", notes=notes, cards=(card,))
    card = Card(blocks[0], f"{text}\n\n{below}".strip(), buttons)
    return Answer(notes=notes, cards=(card,), buttons=choices)


def category_buttons(record: Record[Entry], context: Context) -> tuple[Button, ...]:
    keys = categories.EARNING if record.value.type == "income" else categories.SPENDING
    return tuple(
        Button(
            categories.label(key, context.texts),
            (Tap(action="file", ids=(record.id, key)).step(context.step.agent),),
        )
        for key in keys
        if key != record.value.category
    )


def _line(done: Done, reader: Reader) -> str:
    line = done.record.value.line(reader)
    return f"{done.old.line(reader)}\n→ {line}" if done.old else line


def _months(book: Book) -> tuple[list[str], list[str]]:
    """Each month's spending, and a warning for each limit that the change has brought near."""
    values = [each.record.value for each in book.done]
    spending = [e for e in values if isinstance(e, Entry) and e.type in ("expense", "refund")]
    touched = {each.category for each in values if isinstance(each, Limit)}
    days = {date.fromisoformat(each.day) for each in spending}
    months = sorted({month_of(day) for day in days | ({book.today} if touched else set())})
    texts, totals, warnings = book.context.texts, list[str](), list[str]()
    for first, last in months[-MAX_MONTHS:]:
        sums, name = list(Entry.sums(book.sums, first, last)), periods.name(first, last, book)
        spent = money.shown(limits.used(Limit(0), sums))
        totals.append(texts("ledger.total_spent", period=name, about="", amount=spent))
        if first <= book.today <= last:
            concerned = {"", *touched, *(each.category for each in spending)}
            for limit in (each.value for each in book.context.records(Limit)):
                if limit.category in concerned:
                    lines = warnings if limits.is_near(limit, sums) else totals
                    lines.append(limits.standing(limit, sums, texts))
    return totals, warnings


def _buttons(book: Book) -> tuple[tuple[Button, ...], tuple[Button, ...]]:
    """For the card, and as quick replies."""
    context, kept = book.context, [each.record for each in book.done if each.verb != "deleted"]
    entry = kept[0].value if len(kept) == 1 else None
    if not isinstance(entry, Entry) or entry.type == "repayment":
        return (context.undo_button,), ()
    can_split = entry.type == "expense" and entry.payers and not entry.shares
    actions = ["recategorise", *["split"] * bool(can_split and Entry.members(book.sums)[1:])]
    buttons = (
        context.undo_button,
        *(
            Button(
                context.texts(f"button.{action}"),
                (Tap(action=action, ids=(kept[0].id,)).step(context.step.agent),),
            )
            for action in actions
        ),
    )
    record = context.records(Entry).get(kept[0].id)
    is_unfiled = entry.category == categories.OTHER and not entry.chosen
    return buttons, category_buttons(record, context) if record and is_unfiled else ()
