"""Categories. A built-in one is stored as its key, and a chat's own as the user wrote it."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from shared.records import Books, Derived
from shared.text.folding import fold
from shared.texts import Texts

Spending = Literal[
    "food",
    "groceries",
    "transport",
    "home",
    "bills",
    "shopping",
    "health",
    "education",
    "fun",
    "travel",
    "gifts",
    "other",
]
Earning = Literal["salary", "bonus", "investment", "other"]
SPENDING: tuple[str, ...] = get_args(Spending)
EARNING: tuple[str, ...] = get_args(Earning)
BUILT_IN = tuple(dict.fromkeys(SPENDING + EARNING))
OTHER = "other"
MAX_CHARS = 12


def label(category: str, texts: Texts) -> str:
    return texts(f"ledger.category_{category}") if category in BUILT_IN else category


@dataclass(frozen=True)
class Habit(Derived):
    """How often the entries with one text were put in each category."""

    guessed: dict[str, int] = field(default_factory=dict)
    chosen: dict[str, int] = field(default_factory=dict)
    """By the user."""

    @staticmethod
    def key(text: str, is_income: bool) -> str:
        return f"{is_income} {''.join(fold(text).split())}"

    @classmethod
    def count(cls, books: Books, key: str, category: str, is_chosen: bool, by: int) -> None:
        habit = books.derived(cls, key)
        guessed = tallied(habit.guessed, category, 0 if is_chosen else by)
        books.keep(cls(guessed, tallied(habit.chosen, category, by if is_chosen else 0)), key)

    def category(self, guess: str) -> str:
        """What the user has chosen before outranks a model's guess."""
        counts = self.chosen or ({guess: 1} if guess else self.guessed)
        return max(sorted(counts), key=counts.__getitem__, default=OTHER)


def tallied(counts: dict[str, int], name: str, by: int) -> dict[str, int]:
    """A copy with one count changed. A count of zero is left out."""
    return {key: n for key, n in {**counts, name: counts.get(name, 0) + by}.items() if n}
