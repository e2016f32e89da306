"""An exact ledger, for one person or a group. A model reads the words, and code does every sum."""

from dataclasses import dataclass, replace

from functions.ledger import in_words, lottery, periods, receipt, reports, settling, typed
from functions.ledger.book import Book
from functions.ledger.doubts import DoubtError
from functions.ledger.kinds import Entry, categories
from functions.ledger.lottery import tick
from functions.ledger.reading import Noted
from functions.ledger.roster import Roster
from functions.ledger.writing import Writer
from shared.arguments import Common, Tap
from shared.base import codec
from shared.context import Context
from shared.outcomes import Answer, Ask, Outcome, StepError
from shared.turns import Step

__all__ = ["run", "tick"]


@dataclass(frozen=True)
class Asked(Common):
    """What a step keeps while it waits for the answer to a question."""

    question: str = ""
    mentioned: tuple[str, ...] = ()


def run(step: Step, context: Context) -> Outcome:
    asked, book = Asked.of(step), Book(context)
    mentioned = (*asked.mentioned, *context.turn.mentioned)
    if asked.answer is not None:
        # The answer joins the request, so that a second question cannot lose it.
        exchange = f"\n(You asked: {asked.question})\n{asked.answer}" if asked.question else ""
        context.own_words = f"{context.own_words}{exchange}" if exchange else asked.answer
        step = replace(step, request=context.own_words)
        context.step = step = Common(words=context.own_words).added_to(step)
    try:
        return _run(step, asked, book, Roster(book, mentioned))
    except DoubtError as doubt:
        context.draft.discard()
        question = context.texts(doubt.key, **doubt.values)
        waiting = Asked(
            words=context.own_words, outside=context.tainted, question=question, mentioned=mentioned
        )
        note = "" if book.only_asked else context.texts("ledger.nothing_kept")
        return Ask(f"{note}\n{question}".strip(), waiting.added_to(step))


def _run(step: Step, asked: Asked, book: Book, roster: Roster) -> Outcome:
    command = asked.command if asked.answer is None else ""
    if command == "tap":
        return _tapped(Tap.of(step), book, roster)
    if command == "entries":
        page = codec.loads(reports.Page, step.request)
        return reports.Report(page.question, book, roster).listing(page.skip)
    if command == "drawn":
        return lottery.tell(codec.loads(lottery.Drawn, step.request), book)
    if command == "balance":
        return settling.balances(book)
    if command == "spent":
        if month := periods.typed_month(step.request, book.today) if step.request else book.today:
            return reports.month(month, book, roster)
        if not any(map(str.isalpha, step.request)):
            raise StepError("ledger.bad_month")
    if command == "spend" and not (step.request or step.given or asked.quoted or asked.about):
        return Ask(book.context.texts("ledger.ask_what"), step)
    if command != "spend":
        return in_words.answer(book, roster)
    if entries := typed.entries(step.request, book.today):
        Writer(book, roster).write(entries)
        return in_words.finished(book, roster)
    literal = typed.entries(step.request, book.today, literally=True)
    return in_words.answer(book, roster, literal or ())


def _tapped(tap: Tap, book: Book, roster: Roster) -> Answer:
    context, id, category = book.context, *(*tap.ids, "", "")[:2]
    if tap.action == "month" and (month := periods.typed_month(id, book.today)):
        return reports.month(month, book, roster)
    if tap.action == "repaid":
        settling.repaid(id, book)
        return receipt.of(book)
    if not (record := context.records(Entry).get(id)):
        raise StepError("ledger.entry_gone")
    if tap.action == "split":
        if record.value.shares:
            raise StepError("ledger.split_already")
        Writer(book, roster, [record]).write([Noted("change", 1, everyone=True)])
        return in_words.finished(book, roster)
    if tap.action == "file" and category in categories.BUILT_IN:
        book.put(record, replace(record.value, category=category, chosen=True))
        return receipt.of(book)
    question = context.texts("ledger.choose_category", line=record.value.line(context.reader))
    return Answer(question, buttons=receipt.category_buttons(record, context))
