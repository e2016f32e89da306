"""A request in plain words: the model reads it, and code does all that it asks."""

from collections.abc import Sequence
from dataclasses import replace

from functions.ledger import limits, lists, lottery, photos, reading, receipt, reports, settling
from functions.ledger.book import Book, month_of
from functions.ledger.doubts import DoubtError
from functions.ledger.kinds import Entry, Party, categories
from functions.ledger.kinds.people import MAX_PEOPLE
from functions.ledger.kinds.totals import Latest
from functions.ledger.reading import Noted, Question, Reading
from functions.ledger.roster import Roster
from functions.ledger.writing import Writer
from shared import briefing, manifest, subject
from shared.arguments import Common
from shared.outcomes import Answer, Delegate, Outcome, StepError
from shared.prompts import Blob, order, own
from shared.records import Record

MAX_QUESTIONS = 5
UNKNOWN_WRITER = (
    '(Any member may have written the message that is replied to, so its "I" need not be the user. '
    'If that leaves open who paid or shares, `doubt` is "people".)'
)


def answer(book: Book, roster: Roster, literal: Sequence[Noted] = ()) -> Outcome:
    """`literal` is what the command says by its syntax alone, which serves if the model fails."""
    context, asked = book.context, Common.of(book.context.step)
    command = asked.command if context.own_words else ""
    listed = context.records(Entry).get_all(list(context.derived(Latest).added))[::-1]
    about, invoices = photos.scanned(subject.parts(context))
    quotes_a_member = asked.quoted and not (asked.corrects or context.step.given)
    parts = [
        *background(book, roster, listed),
        *briefing.recent_exchanges(context),
        *about,
        *[UNKNOWN_WRITER] * bool(context.turn.in_group and quotes_a_member),
        *[f"(The next message followed the command /{command}.)"] * bool(command),
        *(briefing.request(context) if context.own_words else [order("Enter this.")]),
    ]
    try:
        has_photos = any(isinstance(each, Blob) for each in about)
        read = context.generate(reading.prompt(book.today, parts, not has_photos)).parsed(Reading)
    except StepError:
        if not literal and (context.own_words or not invoices):
            raise
        read = Reading(entries=tuple(literal))
        context.tainted |= bool(invoices)  # Their codes say enough, but only for a proposal.
    if invoices and (not context.own_words or any(each.action == "add" for each in read.entries)):
        doubt = None if read.doubt in ("amount", "currency", "day") else read.doubt
        read = replace(read, doubt=doubt, entries=photos.corrected(read.entries, invoices))
    if unable := read.unable.strip():
        is_quoted = unable in context.own_words  # Anything else may be outside text.
        book.remark("ledger.unable" if is_quoted else "ledger.unable_part", part=unable)
    read = replace(read, unable="")
    if read == Reading() and not context.own_words:
        raise StepError("ledger.nothing_to_enter")
    if read.chart and read == Reading(questions=read.questions, chart=True):
        step = replace(context.step, id="1", agent=manifest.receiver("file"), after=())
        return Delegate((Common("chart").added_to(step),))
    if read != Reading():
        return carry_out(read, book, roster, listed)
    if asked.answer:  # It was no answer to our question, so only the new words go on.
        context.step = replace(context.step, request=asked.answer, args={})
    return context.hand_back()


def background(book: Book, roster: Roster, listed: list[Record[Entry]]) -> list[str]:
    """What the model needs to know of the ledger."""
    context, texts = book.context, book.context.texts
    user, party = context.turn.user, context.records(Party).get(Party.ID)
    people = [
        each.person.label(texts) + " (the user)" * (each.person.user == user != "")
        for each in roster.members
    ]
    used = {each.category for each in Entry.sums(book.sums, *month_of(book.today))}
    used |= {each.value.category for each in listed}
    lines = [
        f"{number}. " + "(the user's) " * (each.author == user) + each.value.line(context.reader)
        for number, each in enumerate(listed, 1)
    ]
    owing = [
        f"{each.payer.label(texts)} owes {each.payee.label(texts)} NT${each.amount}"
        for each in Entry.transfers(book.sums)
    ]
    blocks = {
        "The ledger's people": [*people, *([party.value.line(context.reader)] if party else [])],
        "Debts. One that is paid off is a repayment with no amount": owing,
        "Its own categories": sorted(used - {*categories.BUILT_IN}),
        "The chat's lists": lists.names(book),
        "The entries that were added last, the newest first": lines,
    }
    return [own(heading, "\n".join(rows)) for heading, rows in blocks.items() if rows]


def carry_out(read: Reading, book: Book, roster: Roster, listed: list[Record[Entry]]) -> Answer:
    context = book.context
    rest = replace(read, doubt=None, questions=(), chart=False)
    book.only_asked = bool(read.questions) and rest == Reading()
    unpriced = [e.text for e in read.entries if e.action == "add" and e.text and not e.amount]
    if read.doubt == "amount" and unpriced and unpriced[0] in context.own_words:
        raise DoubtError("ledger.ask_amount_of", text=unpriced[0])
    if read.doubt:
        raise DoubtError(f"ledger.ask_{read.doubt}")
    if len(read.questions) > MAX_QUESTIONS:
        raise StepError("ledger.too_many_questions", limit=MAX_QUESTIONS)
    # A proposal changes nothing yet, so the figures beside it are those from before.
    answers = [_answer(each, book, roster) for each in read.questions if context.tainted]
    for naming in read.namings:
        roster.join(naming)
    if len(read.party) > MAX_PEOPLE:
        raise StepError("ledger.too_many_people", limit=MAX_PEOPLE)
    if party := tuple(dict.fromkeys(map(roster.named, read.party))):
        book.put(context.records(Party).get(Party.ID), Party(party), Party.ID)
    Writer(book, roster, listed).write(read.entries)
    for each in read.limits:
        limits.set_to(each, book)
    if read.move_list:
        lists.move(read.move_list, book, roster)
    done = finished(book, roster)
    if context.tainted and done.cards:
        caveat = [context.texts("ledger.before_proposal")] * bool(answers)
        return replace(done, notes=(*caveat, *(each.text for each in answers), *done.notes))
    answers = answers or [_answer(each, book, roster) for each in read.questions]
    return _joined([done, *answers])


def finished(book: Book, roster: Roster) -> Answer:
    """The receipt for all that the step has written."""
    context = book.context
    if book.done and not context.tainted:
        roster.tie()
    if book.done and (names := [each.name for each in roster.new.values()]):
        book.remark("ledger.new_people", names=context.texts("common.comma").join(names))
    return receipt.of(book)


def _answer(question: Question, book: Book, roster: Roster) -> Answer:
    if question.topic == "balance":
        return settling.balances(book)
    if question.topic == "lottery":
        return lottery.standing(book)
    with book.context.meter.working():
        return reports.Report(question, book, roster).answer()


def _joined(answers: list[Answer]) -> Answer:
    """What two answers have in common is shown once."""
    cards = {(card.title, card.text): card for each in answers for card in each.cards}
    return Answer(
        "\n\n".join(dict.fromkeys(each.text for each in answers if each.text)),
        notes=tuple(dict.fromkeys(note for each in answers for note in each.notes)),
        cards=tuple(cards.values()),
        buttons=next((each.buttons for each in reversed(answers) if each.buttons), ()),
    )
