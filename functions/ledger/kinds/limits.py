"""A monthly limit on spending."""

from dataclasses import dataclass
from typing import ClassVar, Self

from functions.ledger.kinds import categories, money
from shared.records import Kind, Reader
from shared.texts import Texts


@dataclass(frozen=True)
class Limit(Kind):
    GROUP_KEEPS: ClassVar[bool] = True
    amount: int
    category: str = ""
    """Empty for all spending."""

    def name(self, texts: Texts) -> str:
        if not self.category:
            return texts("ledger.limit")
        return texts("ledger.limit_of", category=categories.label(self.category, texts))

    def line(self, reader: Reader) -> str:
        return f"{self.name(reader.texts)} {money.shown(self.amount)}"

    def without(self, user: str, is_author: bool) -> Self | None:
        """A category of their own naming is their words."""
        return self if self.category in ("", *categories.BUILT_IN) else None
