"""Changing and writing out lists. Pure, so that a change can be made again on newer lists."""

from dataclasses import replace
from decimal import Decimal

from shared.storage.lists import MAX_ITEMS, MAX_LISTS, MAX_NAME_CHARS, Item, NamedLists
from shared.text.folding import fold
from shared.texts import Texts
from shared.tools import ToolError


class FullError(ToolError):
    """There is no room for another item or list."""


def known_name(lists: NamedLists, name: str) -> str:
    """`購物` and `購物清單` are one list, and no name at all means the only list."""

    def stem(text: str) -> str:
        return fold(text).removesuffix("清單").removesuffix("list").strip()

    if not stem(name) and len(lists) == 1:
        return next(iter(lists))
    return next((each for each in lists if stem(each) == stem(name)), name)


def position(lists: NamedLists, name: str, item: str) -> int | None:
    """Where the first item of that name stands in the list."""
    items = enumerate(lists.get(name, ()))
    return next((index for index, each in items if fold(each.name) == fold(item)), None)


def added(lists: NamedLists, name: str, item: Item) -> NamedLists:
    """More of something that is on the list, in the same unit and at the same price, adds up."""
    if not (name and item.name) or max(map(len, (name, item.name, item.unit))) > MAX_NAME_CHARS:
        raise ToolError(f"A name must have 1 to {MAX_NAME_CHARS} characters.")
    items = list(lists.get(name, ()))
    for index, other in enumerate(items):
        same_price = None in (item.price, other.price) or item.price == other.price
        if fold(other.name) == fold(item.name) and other.unit == item.unit and same_price:
            quantity = other.quantity
            if item.quantity:
                quantity = float(Decimal(str(quantity or 1)) + Decimal(str(item.quantity)))
            items[index] = replace(other, quantity=quantity, price=item.price or other.price)
            break
    else:
        items.append(item)
    if len(items) > MAX_ITEMS or len({*lists, name}) > MAX_LISTS:
        raise FullError(f"Not added: a chat has up to {MAX_LISTS} lists of {MAX_ITEMS} items.")
    return {**lists, name: tuple(items)}


def changed(lists: NamedLists, name: str, new: Item) -> NamedLists:
    """The first item of that name takes whatever `new` gives, and keeps its place."""
    items = list(lists.get(name, ()))
    index = position(lists, name, new.name)
    if index is None or len(new.unit) > MAX_NAME_CHARS:
        raise ToolError(
            f"It must be on the list, with a unit of up to {MAX_NAME_CHARS} characters."
        )
    old = items[index]
    quantity, price = new.quantity or old.quantity, new.price or old.price
    items[index] = replace(old, quantity=quantity, unit=new.unit or old.unit, price=price)
    return {**lists, name: tuple(items)}


def without(lists: NamedLists, name: str, unwanted: set[str]) -> NamedLists:
    """A list that ends up empty is gone."""
    folded = set(map(fold, unwanted))
    left = {**lists, name: tuple(i for i in lists.get(name, ()) if fold(i.name) not in folded)}
    return {key: items for key, items in left.items() if items}


def written(name: str, items: tuple[Item, ...], texts: Texts) -> str:
    if not items:
        return texts("lists.empty", name=name)
    lines = [f"📝 {name}", *(f"{n}. {_line(item)}" for n, item in enumerate(items, 1))]
    if any(item.price for item in items):
        key = "lists.total" if all(item.price for item in items) else "lists.partial_total"
        lines.append(texts(key, total=_number(sum(item.cost for item in items))))
    return "\n".join(lines)


def _line(item: Item) -> str:
    words = [item.name]
    if item.quantity:
        words.append(
            f"{_number(item.quantity)} {item.unit}" if item.unit else f"×{_number(item.quantity)}"
        )
    if item.price:
        words.append(f"${_number(item.cost)}")
    return " ".join(words)


def _number(value: Decimal | float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")
