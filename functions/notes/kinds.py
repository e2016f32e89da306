"""A row of a named list. A list exists for as long as it has a row."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, ClassVar

from shared.base import codec
from shared.outcomes import StepError
from shared.records import Adopted, Books, ChatForm, Kind, Overview, Reader, Record
from shared.storage.store import Row
from shared.text.folding import fold
from shared.turns import digest

LISTS = "lists"
"""The overview's topic that counts each list's rows."""
MAX_LISTS = 20
MAX_ITEMS = 100
"""Lines of a list, as the chat shows it."""
MAX_ROWS = 200
"""A line has a row for each addition to it."""
MAX_NAME_CHARS = 60


@dataclass(frozen=True)
class OldItem:
    name: str
    quantity: float | None = None
    unit: str = ""
    price: float | None = None
    at: float = 0
    messages: tuple[str, ...] = ()


@dataclass(frozen=True)
class ListBook:
    """All of a chat's lists, as releases 1.0 and 1.1 stored them."""

    lists: dict[str, tuple[OldItem, ...]] = field(default_factory=dict)
    applied: tuple[str, ...] = ()


class _ListBookForm(ChatForm):
    def records(self, kind: type[Kind], row: Row, books: Books) -> Iterable[Adopted]:
        for name, items in codec.loads(ListBook, row.body).lists.items():
            for number, old in enumerate(items):
                item = Item(name, old.name, old.quantity, old.unit, old.price)
                id = f"{number:03}{digest(repr(item), repr(old.at))[:13]}"
                yield Adopted(item, id, old.at, messages=old.messages)


@dataclass(frozen=True)
class Item(Kind):
    GROUP_KEEPS: ClassVar = True
    OLD_FORM: ClassVar = _ListBookForm("lists")
    list_name: str
    name: str
    quantity: float | None = None
    unit: str = ""
    price: float | None = None
    """For one unit."""

    @property
    def cost(self) -> Decimal:
        quantity = 1 if self.quantity is None else self.quantity
        return Decimal(str(self.price or 0)) * Decimal(str(quantity))

    def plus(self, more: "Item") -> "Item | None":
        """None unless both count one thing, in one unit and with no difference in price."""
        if self.quantity is None or more.quantity is None or more.quantity < 0:
            return None
        prices = {self.price, more.price} - {None}
        if (fold(self.name), fold(self.unit)) != (fold(more.name), fold(more.unit)):
            return None
        total = float(Decimal(str(self.quantity)) + Decimal(str(more.quantity)))
        price = next(iter(prices), None)
        return replace(self, quantity=total, price=price) if len(prices) < 2 else None

    def line(self, reader: Reader) -> str:
        words = [self.name]
        if self.quantity is not None:
            amount = number(self.quantity)
            words.append(f"{amount} {self.unit}" if self.unit else f"×{amount}")
        if self.price is not None:
            words.append(f"${number(self.cost)}")
        return " ".join(words)

    def topic(self, reader: Reader) -> str:
        return self.list_name

    def shelf(self) -> str:
        return self.list_name

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        # In this order, an edit leaves its list where it stood among the others.
        if after:
            books.count(LISTS, after.value.list_name, 1)
        if before:
            books.count(LISTS, before.value.list_name, -1)

    @classmethod
    def check(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        if after is None:
            return
        item, sizes = after.value, books.derived(Overview).counts[LISTS]
        texts = (item.list_name, item.name, item.unit)
        if too_long := next((each for each in texts if len(each) > MAX_NAME_CHARS), ""):
            raise StepError("lists.too_long", name=too_long, limit=MAX_NAME_CHARS)
        if min(item.quantity or 0, item.price or 0) < 0:
            raise StepError("lists.negative", name=item.name)
        if before and before.value.list_name == item.list_name:
            return
        if sizes[item.list_name] > MAX_ROWS:
            raise StepError("lists.too_many_additions", name=item.name, limit=MAX_ROWS)
        if len(sizes) > MAX_LISTS and sizes[item.list_name] == 1:
            raise StepError("lists.too_many", name=item.name, limit=MAX_LISTS)


def number(value: Decimal | float) -> str:
    return f"{value:,.4f}".rstrip("0").rstrip(".")
