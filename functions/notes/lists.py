"""A chat's lists as one step sees them, and showing them with buttons that tick rows off."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from functions.notes.kinds import LISTS, MAX_ITEMS, Item, number
from shared import members
from shared.arguments import Tap
from shared.context import Context
from shared.outcomes import Answer, Button, StepError
from shared.records import Overview, Record
from shared.text.folding import fold
from shared.turns import digest

TICKS_AT_ONCE = 12
"""LINE shows 13 quick replies, and one is for the rest of the rows."""


class Pile(NamedTuple):
    """One line of a list. Each addition stays a row, so an unsend takes only its own."""

    value: Item
    rows: tuple[Record[Item], ...]


class Lists:
    def __init__(self, context: Context) -> None:
        self.items = context.records(Item)
        self._context = context

    @property
    def sizes(self) -> dict[str, int]:
        return self._context.derived(Overview).counts.get(LISTS, {})

    def rows(self, name: str) -> list[Record[Item]]:
        return list(self.items.on(name))

    def piles(self, name: str, by_author: bool = False) -> list[Pile]:
        found: list[Pile] = []
        for row in self.rows(name):
            for position, pile in enumerate(found):
                is_apart = by_author and pile.rows[0].author != row.author
                if not is_apart and (total := pile.value.plus(row.value)):
                    found[position] = Pile(total, (*pile.rows, row))
                    break
            else:
                found.append(Pile(row.value, (row,)))
        return found

    def add(self, item: Item) -> None:
        """The rows of one line share its price, so that they add up to its cost on the page too."""
        name = item.list_name
        may_matter = item.quantity is not None or self.sizes.get(name, 0) >= MAX_ITEMS
        piles = self.piles(name) if may_matter else []
        pile = next((each for each in piles if each.value.plus(item)), None)
        if not pile and len(piles) >= MAX_ITEMS:
            raise StepError("lists.full", name=item.name, limit=MAX_ITEMS)
        if pile and item.price is None:
            item = replace(item, price=pile.value.price)
        self.items.add(item)
        for row in pile.rows if pile else ():
            self.items.edit(row, replace(row.value, price=item.price))

    def change(self, pile: Pile, new: Item) -> None:
        """A new quantity is that of the whole line, so one row takes the place of all."""
        if not (rows := self._current(pile)):
            raise StepError("lists.not_there", name=new.name)
        if new.quantity != pile.value.quantity:
            self.items.edit(rows[0], new)
            self.items.delete(*rows[1:], replaced=True)
            return
        for row in rows:
            self.items.edit(row, replace(new, quantity=row.value.quantity))

    def remove(self, pile: Pile) -> None:
        self.items.delete(*self._current(pile))

    def _current(self, pile: Pile) -> list[Record[Item]]:
        """Its rows after whatever this step has done to them."""
        return self.items.get_all([each.id for each in pile.rows])

    def known_name(self, name: str) -> str:
        """`購物` and `購物清單` are one list, and no name at all means the only list."""

        def stem(text: str) -> str:
            return fold(text).removesuffix("清單").removesuffix("list").strip()

        name = " ".join(name.split())
        if not stem(name) and len(self.sizes) == 1:
            return next(iter(self.sizes))
        return next((each for each in self.sizes if stem(each) == stem(name)), name)

    def with_key(self, key: str) -> str | None:
        return next((name for name in self.sizes if _key(name) == key), None)

    def shown(self, names: list[str], start: int = 0) -> Answer:
        """One list comes with a button for each row from `start`. With none, it names them all."""
        texts, lists = self._context.texts, {name: self.piles(name) for name in names}
        users = (row.author for piles in lists.values() for pile in piles for row in pile.rows)
        authors = members.names(self._context, users)
        text, unnamed = (
            "\n\n".join(self._written(name, rows, who) for name, rows in lists.items())
            for who in (authors, {})
        )
        if len(lists) == 1:
            buttons = self._ticks(names[0], lists[names[0]], start)
        else:
            choices = [name for name in names or self.sizes if name in self.sizes][:TICKS_AT_ONCE]
            buttons = tuple(self._button(f"📝 {name}", "show", name, 0) for name in choices)
        if not text:
            every = texts("common.comma").join(self.sizes)
            text = texts("lists.names", names=every) if every else texts("lists.none")
        return Answer(text, buttons=buttons, without_names=unnamed if authors else "")

    def _written(self, name: str, rows: list[Pile], authors: dict[str, str]) -> str:
        texts, reader = self._context.texts, self._context.reader
        if not rows:
            return texts("lists.empty", name=name)
        lines = [f"📝 {name}"]
        for position, row in enumerate(rows, 1):
            parts: dict[str, float] = defaultdict(float)
            for each in row.rows:
                parts[each.author] += each.value.quantity or 0
            names = texts("common.comma").join(
                authors[user] + f" {number(part)}" * (len(parts) > 1)
                for user, part in parts.items()
                if user in authors
            )
            by = texts("lists.added_by", name=names) if names else ""
            lines.append(f"{position}. {row.value.line(reader)}{by}")
        if priced := [row.value.cost for row in rows if row.value.price is not None]:
            key = "lists.total" if len(priced) == len(rows) else "lists.partial_total"
            lines.append(texts(key, total=number(sum(priced))))
        return "\n".join(lines)

    def _ticks(self, name: str, rows: list[Pile], start: int) -> tuple[Button, ...]:
        start = start if start < len(rows) else 0
        end, names = start + TICKS_AT_ONCE, [row.value.name for row in rows]
        made = []
        for position, row in enumerate(rows[start:end], start + 1):
            # Rows with one name are told apart by their number in the list.
            mark = f"{position}. " if names.count(row.value.name) > 1 else ""
            label = f"✓ {mark}{row.value.name}"
            made.append(self._button(label, "tick", name, start, row.rows[0].id))
        if len(rows) > TICKS_AT_ONCE:
            made.append(self._button(self._context.texts("button.other_items"), "show", name, end))
        return tuple(made)

    def _button(self, label: str, action: str, name: str, start: int, *row: str) -> Button:
        tap = Tap(action=action, ids=(_key(name), str(start), *row))
        return Button(label, (tap.step(self._context.step.agent),))


def _key(name: str) -> str:
    """Stands for a list in a button, which holds no words."""
    return digest(name)[:12]
