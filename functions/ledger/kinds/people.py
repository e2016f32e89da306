"""Who paid and who shares, what each is owed, and the transfers that would settle it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar, Self

from functions.ledger.kinds import money
from functions.ledger.kinds.categories import tallied
from shared.records import Books, Derived, Kind, Reader, Record
from shared.text.folding import fold
from shared.texts import Texts
from shared.turns import digest

MAX_PEOPLE = 50
"""In one entry."""
MAX_NAME_CHARS = 24


def name_key(name: str) -> str:
    return "".join(fold(name).split())


@dataclass(frozen=True)
class Person:
    """A name, which may be tied to a user. A bot cannot list a group, and some never speak."""

    name: str = ""
    user: str = ""
    former: str = ""
    """After /forget, four characters that tell them from other former members."""

    @property
    def key(self) -> str:
        return self.former or digest(self.user or f"name {name_key(self.name)}")[:10]

    def label(self, texts: Texts) -> str:
        if self.former:
            return texts("ledger.former", code=self.former)
        return self.name or texts("ledger.nameless", code=self.key[:4].upper())

    def without(self, user: str) -> "Person":
        return Person(former=digest("former", user)[:4].upper()) if self.user == user else self


@dataclass(frozen=True)
class Share:
    """A claim on a total. Amounts are worked out from these, so they cannot miss the total."""

    person: Person
    weight: float = 1
    """Their part of what the exact amounts leave."""
    exact: str = ""
    """A decimal, in the currency that was spent."""


def gap(cost: money.Cost, shares: Sequence[Share]) -> Decimal:
    """By how much the exact amounts fall short of the cost, with nobody to bear it, or pass it."""
    rest = cost.spent - sum(Decimal(each.exact or 0) for each in shares)
    return rest if shares and (rest < 0 or not any(e.weight for e in shares)) else Decimal(0)


def divided(cost: money.Cost, shares: Sequence[Share], rotation: int) -> list[tuple[Person, int]]:
    """The converted total is what is divided. An unsend can leave a gap, which all then share."""
    exact = [Fraction(each.exact or 0) for each in shares]
    weights = [Fraction(str(each.weight)) for each in shares]
    each_weight = max(Fraction(cost.spent) - sum(exact), Fraction(0)) / (sum(weights) or 1)
    claims = [own + weight * each_weight for own, weight in zip(exact, weights, strict=True)]
    parts = money.apportion(cost.amount, claims, rotation) if shares else []
    return [(each.person, part) for each, part in zip(shares, parts, strict=True)]


@dataclass(frozen=True)
class Account:
    person: Person
    balance: int = 0
    """Positive if they are owed."""
    months: dict[str, int] = field(default_factory=dict)
    """How often each month's entries name them. The party counts under no month."""


@dataclass(frozen=True)
class Member:
    """One person as they are shown. A bare name joins the user who goes by it."""

    person: Person
    accounts: tuple[Account, ...]

    @property
    def balance(self) -> int:
        return sum(each.balance for each in self.accounts)

    @property
    def keys(self) -> set[str]:
        return {each.person.key for each in self.accounts}


@dataclass(frozen=True)
class Transfer:
    payer: Person
    payee: Person
    amount: int


@dataclass(frozen=True)
class Balances(Derived):
    accounts: tuple[Account, ...] = ()

    @classmethod
    def post(cls, books: Books, month: str, owed: Iterable[tuple[Person, int]], by: int) -> None:
        """`by` is 1 for a record that arrives, and -1 for one that goes."""
        accounts = {each.person: each for each in books.derived(cls).accounts}
        for person, amount in owed:
            old = accounts.get(person, Account(person))
            months = tallied(old.months, month, by)
            accounts[person] = Account(person, old.balance + by * amount, months)
        kept = (each for each in accounts.values() if each.months)
        books.keep(cls(tuple(sorted(kept, key=lambda each: (each.person.key, each.person.name)))))

    def members(self) -> list[Member]:
        """In an order that no amount affects."""
        tied = [each.person for each in self.accounts if each.person.user and each.person.name]
        users = {name_key(each.name): each.key for each in tied}
        grouped: dict[str, list[Account]] = {}
        for each in self.accounts:
            person = each.person
            key = person.key if person.user else users.get(name_key(person.name), person.key)
            grouped.setdefault(key, []).append(each)
        members = (
            Member(max((a.person for a in same), key=lambda p: (p.user, p.name)), tuple(same))
            for same in grouped.values()
        )
        return sorted(members, key=lambda each: (name_key(each.person.name), each.person.key))

    def transfers(self) -> list[Transfer]:
        """Fewer than there are people. Paying one, or part of it, leaves the others as they are.

        That is why debtors meet creditors in a fixed order, and not by the size of their balances.
        """
        left = {each.person: each.balance for each in self.members()}
        found = []
        for payer in left:
            for payee in left:
                if (amount := min(-left[payer], left[payee])) > 0:
                    found.append(Transfer(payer, payee, amount))
                    left[payer] += amount
                    left[payee] -= amount
        return found


@dataclass(frozen=True)
class Party(Kind):
    """Who "everyone" is, once the chat has said so."""

    GROUP_KEEPS: ClassVar[bool] = True
    ID: ClassVar[str] = "party"
    members: tuple[Person, ...]

    def line(self, reader: Reader) -> str:
        texts = reader.texts
        names = texts("common.comma").join(each.label(texts) for each in self.members)
        return texts("ledger.party", names=names)

    def people(self) -> Iterable[str]:
        return [each.user for each in self.members if each.user]

    def without(self, user: str, is_author: bool) -> Self | None:
        left = tuple(each for each in self.members if each.user != user)
        return replace(self, members=left) if left else None

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        for record, by in ((before, -1), (after, 1)):
            if record:
                Balances.post(books, "", [(each, 0) for each in record.value.members], by)
