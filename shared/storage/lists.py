"""A chat's named lists. They share a document, so one step's changes land together."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import ClassVar

from shared.storage.documents import Documents
from shared.storage.store import IndexFields

MAX_LISTS = 20
MAX_ITEMS = 100
MAX_NAME_CHARS = 60
_REMEMBERED_STEPS = 200


@dataclass(frozen=True)
class Item:
    name: str
    quantity: float | None = None
    unit: str = ""
    price: float | None = None
    """For one unit."""
    at: float = 0
    """When it was asked for, so that /forget can spare what was added afterwards."""
    messages: tuple[str, ...] = ()
    """The LINE messages that added it. Unsending one removes it."""

    @property
    def cost(self) -> Decimal:
        return Decimal(str(self.price or 0)) * Decimal(str(self.quantity or 1))


NamedLists = dict[str, tuple[Item, ...]]


@dataclass(frozen=True)
class ListBook:
    COLLECTION: ClassVar[str] = "lists"
    lists: NamedLists = field(default_factory=dict)
    applied: tuple[str, ...] = ()
    """The latest steps that changed it."""

    def filing(self) -> IndexFields:
        return IndexFields()


class Lists:
    def __init__(self, documents: Documents, chat: str) -> None:
        self._documents = documents
        self._chat = chat

    def read(self) -> ListBook:
        return self._documents.get(ListBook, self._chat) or ListBook()

    def apply(self, step_key: str, change: Callable[[NamedLists], NamedLists]) -> NamedLists:
        """Make a step's change once, on top of whatever other members did meanwhile."""

        def once(stored: ListBook | None) -> ListBook:
            book = stored or ListBook()
            if step_key in book.applied:
                return book
            applied = (*book.applied, step_key)[-_REMEMBERED_STEPS:]
            return replace(book, lists=change(book.lists), applied=applied)

        return (self._documents.update(ListBook, self._chat, once).value or ListBook()).lists

    def remove(self, unwanted: Callable[[Item], bool]) -> list[Item]:
        """Take items off every list, and return them. A list that ends up empty is gone."""
        removed: list[Item] = []

        def change(book: ListBook | None) -> ListBook | None:
            lists = book.lists if book else {}
            removed[:] = [item for items in lists.values() for item in items if unwanted(item)]
            left = {
                name: tuple(i for i in items if not unwanted(i)) for name, items in lists.items()
            }
            return book and replace(book, lists={name: kept for name, kept in left.items() if kept})

        self._documents.update(ListBook, self._chat, change)
        return removed

    def erase(self) -> None:
        self._documents.delete(ListBook, self._chat)
