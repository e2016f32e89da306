"""What holds for any ledger."""

import json
from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from functions.ledger.kinds import Entry
from functions.ledger.kinds.money import Cost
from functions.ledger.kinds.people import Account, Balances, Person, Share
from shared.base import codec
from shared.records import Reader, changes
from shared.records.access import Records
from tests.support.kept import draft
from tests.support.ledger import balances, entry, tell

PEOPLE = [Person(name) for name in "甲乙丙丁戊己"]
shares = st.lists(
    st.builds(
        Share,
        st.sampled_from(PEOPLE),
        st.sampled_from([0.5, 1, 1, 2, 3]),
        st.sampled_from(["", "", "0.35", "100"]),
    ),
    min_size=1,
    max_size=6,
).map(tuple)
dollars = st.integers(1, 10**7)
entries = st.builds(
    Entry,
    day=st.sampled_from(["2026-11-30", "2026-12-01", "2026-12-15"]),
    cost=st.builds(Cost, dollars) | st.builds(Cost, dollars, st.just("USD"), st.just("123.45")),
    text=st.sampled_from(["", "午餐"]),
    type=st.sampled_from(["expense", "income", "refund", "repayment"]),
    category=st.sampled_from(["food", "寵 物"]),
    payers=shares,
    shares=shares | st.just(()),
    rotation=st.integers(0, 1000),
)


def standing(ledger):
    owed = Counter()
    for each in ledger:
        for person, amount in each.owed:
            owed[person] += amount
    return Balances(tuple(Account(person, amount) for person, amount in owed.items()))


def repayment(transfer, amount):
    sides = {"payers": (Share(transfer.payer),), "shares": (Share(transfer.payee),)}
    return Entry("2026-12-15", Cost(amount), type="repayment", **sides)


@given(entries)
def test_shares_are_whole_dollars_that_sum_to_the_total(entry):
    for parts in (entry.paid, entry.shared):
        assert sum(amount for _, amount in parts) == entry.cost.amount
        assert all(isinstance(amount, int) and amount >= 0 for _, amount in parts)


@given(st.lists(entries, max_size=6))
def test_balances_sum_to_zero_and_the_transfers_settle_them(ledger):
    owing = [each.balance for each in standing(ledger).accounts if each.balance]
    assert sum(owing) == 0
    transfers = standing(ledger).transfers()
    assert len(transfers) <= max(len(owing) - 1, 0)
    settled = standing([*ledger, *(repayment(each, each.amount) for each in transfers)])
    assert not any(each.balance for each in settled.accounts)


@settings(max_examples=50)
@given(st.lists(entries, max_size=6))
def test_one_repayment_leaves_the_other_transfers_as_they_were(ledger):
    transfers = standing(ledger).transfers()
    for paid in transfers:
        others = [each for each in transfers if each != paid]
        assert standing([*ledger, repayment(paid, paid.amount)]).transfers() == others
        after_part = standing([*ledger, repayment(paid, 1)]).transfers()
        assert [each for each in after_part if each in others] == others


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(entries, min_size=2, max_size=5), entries, entries)
def test_undo_restores_every_figure(bot, ledger, added, corrected):
    person = bot.group()[0]

    def figures():
        books = draft(bot, person).archive
        sums = sorted(Entry.sums(books, date(2026, 1, 1), date(2026, 12, 31)))
        return sums, Entry.members(books), Entry.transfers(books)

    first = draft(bot, person)
    records = [Records(first, Entry).add(each) for each in ledger]
    first.commit()
    before, second = figures(), draft(bot, person)
    Records(second, Entry).add(added)
    Records(second, Entry).edit(records[0], corrected)
    Records(second, Entry).delete(records[1])
    changes.note(second)
    second.commit()
    now = standing([added, corrected, *ledger[2:]])
    assert figures()[2] == now.transfers()
    undoing = draft(bot, person)
    changes.undo(undoing, second.id, Reader(bot.texts, bot.stack.services.settings, bot.now))
    undoing.commit()
    assert figures() == before


def test_the_spare_dollar_does_not_always_fall_on_one_person(bot, person):
    tell(bot, person, "分帳", *[entry("茶", 100, shares=["me", "甲", "乙"])] * 60)
    borne = [-balances(bot, person)[name] - 60 * 33 for name in "甲乙"]
    assert min(*borne, 60 - sum(borne)) > 2


def test_stored_shares_are_always_divided_the_same_way():
    tea = Entry("2026-12-15", Cost(100), shares=tuple(map(Share, PEOPLE[:3])))
    divided = [[amount for _, amount in replace(tea, rotation=n).shared] for n in range(3)]
    assert divided == [[34, 33, 33], [33, 34, 33], [33, 33, 34]]


def test_a_stored_entry_opens_whole():
    stored = json.loads(Path(__file__).with_name("stored_entry.json").read_text())
    opened = codec.decode(Entry, stored)
    assert codec.encode(opened) == stored
    assert [amount for _, amount in opened.shared] == [143, 62, 41]
