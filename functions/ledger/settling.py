"""/balance: who is owed what, and a button for each transfer that would settle it."""

from functions.ledger.book import Book
from functions.ledger.kinds import Entry, money
from functions.ledger.kinds.money import Cost
from functions.ledger.kinds.people import Balances, Share, Transfer
from shared.arguments import Tap
from shared.outcomes import Answer, Button, Card, StepError
from shared.turns import digest

MAX_BUTTONS = 12


def balances(book: Book) -> Answer:
    texts, agent = book.context.texts, book.context.step.agent
    members, transfers = Entry.members(book.sums), Entry.transfers(book.sums)
    if not transfers:
        key = "ledger.settled" if len(members) > 1 else "ledger.nothing_shared"
        may_mean_another = len(members) < 2 or not book.context.turn.in_group
        return Answer(texts(key), notes=(texts("ledger.each_its_own"),) * may_mean_another)
    lines, buttons = [texts("ledger.to_settle", count=len(transfers))], []
    for number, each in enumerate(transfers, 1):
        payer, payee = each.payer.label(texts), each.payee.label(texts)
        pair = texts("ledger.from_to", payer=payer, payee=payee)
        lines.append(f"{number}. {pair} {money.shown(each.amount)}")
        step = Tap(action="repaid", ids=(_id(each),)).step(agent)
        buttons.append(Button(texts("button.repaid", number=number), (step,)))
    rows = [
        texts(
            "ledger.is_owed"
            if each.balance > 0
            else "ledger.owes"
            if each.balance
            else "ledger.even",
            name=each.person.label(texts),
            amount=money.shown(abs(each.balance)),
        )
        for each in sorted(members, key=lambda each: -each.balance)
        if each.balance or not each.person.former
    ]
    if any(each.person.former and each.balance for each in members):
        rows += ["", texts("ledger.about_former")]
    card = Card(texts("ledger.balances"), "\n".join(rows))
    return Answer("\n".join(lines), cards=(card,), buttons=tuple(buttons[:MAX_BUTTONS]))


def repaid(id: str, book: Book) -> None:
    """Only while the transfer is still suggested, so that a second tap cannot pay it twice."""
    found = next((each for each in Entry.transfers(book.sums) if _id(each) == id), None)
    if not found:
        raise StepError("ledger.transfer_gone")
    # Two who tap at once see the same balances, and so try to add the same record.
    id = digest(id, repr(book.sums.derived(Balances)))[:16]
    while book.context.records(Entry).get(id):
        id = digest(id)[:16]
    payers, shares = (Share(found.payer),), (Share(found.payee),)
    entry = Entry(
        str(book.today), Cost(found.amount), "", "repayment", payers=payers, shares=shares
    )
    book.add(entry, id)


def _id(transfer: Transfer) -> str:
    return digest(transfer.payer.key, transfer.payee.key, str(transfer.amount))[:16]
