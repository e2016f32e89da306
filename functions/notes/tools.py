"""The model's tools. None takes a chat or a user: code has bound them to the current ones."""

from collections.abc import Callable

from functions.notes import shopping
from shared.context import Context
from shared.storage.bookmarks import Bookmark
from shared.storage.facts import MAX_FACT_CHARS, Fact
from shared.storage.lists import Item, NamedLists
from shared.text.truncation import clip
from shared.tools import Tool, ToolError

Change = Callable[[NamedLists], NamedLists]


class Tools:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._draft = context.lasting.lists.read().lists
        self._changes: list[Change] = []
        self._facts: list[Fact] = []
        self.touched: dict[str, None] = {}
        """The lists to show, in order."""
        self.found: list[Bookmark] = []
        self.skipped: bool | None = None
        """Whether a change no longer fitted when stored; None unless this run stored them."""

    def available(self) -> list[Tool]:
        tools: list[Tool] = [self.add_item, self.change_item, self.remove_item]
        tools += [self.show_list, self.clear_list, self.search_bookmarks]
        return [*tools, self.remember_fact] if self._context.lasting.facts else tools

    def overview(self) -> str:
        lines = [
            f"{name}: {', '.join(i.name for i in items)}" for name, items in self._draft.items()
        ]
        return "\n".join(clip(line, 1500) for line in lines) or "(none yet)"

    def commit(self) -> NamedLists:
        """Store the draft's changes on top of the lists as they are now, and return those."""
        lasting = self._context.lasting
        if self._facts and lasting.facts:
            lasting.facts.add(self._facts)
        if not self._changes or lasting.forgotten():
            return self._draft
        self.skipped = None
        lists = lasting.lists.apply(self._context.key, self._replay)
        if self.skipped is None:  # An earlier run's changes stand, whichever lists they were to.
            self.touched = dict.fromkeys(lists) or self.touched
        return lists

    def add_item(
        self, list_name: str, item: str, quantity: float = 0, unit: str = "", price: float = 0
    ) -> str:
        """Add one item to a list, creating the list if need be. `price` is for one unit.

        Give a quantity, unit or price only if the user did.
        """
        new = Item(item, quantity or None, unit, price or None)
        return self._change(
            list_name,
            lambda lists: shopping.added(lists, shopping.known_name(lists, list_name), new),
        )

    def change_item(
        self, list_name: str, item: str, quantity: float = 0, unit: str = "", price: float = 0
    ) -> str:
        """Set the quantity, unit or price for one unit of an item. What is not given stays."""
        name = self._list_with(item, list_name)
        new = Item(item, quantity or None, unit, price or None)
        return self._change(name, lambda lists: shopping.changed(lists, name, new))

    def remove_item(self, list_name: str, item: str) -> str:
        """Take an item off a list, because it is bought, done or not needed."""
        name = self._list_with(item, list_name)
        return self._change(name, lambda lists: shopping.without(lists, name, {item}))

    def clear_list(self, list_name: str) -> str:
        """Empty a list."""
        name = shopping.known_name(self._draft, list_name)
        # What another member adds meanwhile was not asked to go.
        seen = {item.name for item in self._draft.get(name, ())}
        return self._change(name, lambda lists: shopping.without(lists, name, seen))

    def show_list(self, list_name: str) -> str:
        """Show a list to the user, with its total."""
        name = shopping.known_name(self._draft, list_name)
        self.touched[name] = None
        return shopping.written(name, self._draft.get(name, ()), self._context.texts)

    def search_bookmarks(self, words: str) -> list[dict[str, str]]:
        """Find this chat's newest bookmarks whose title or summary has all the words."""
        self.found = self._context.lasting.bookmarks.search(words)[0]
        return [
            {"title": b.title, "url": b.url, "summary": clip(b.summary, 300)} for b in self.found
        ]

    def remember_fact(self, fact: str) -> str:
        """Keep a lasting fact about the user, only when they ask you to remember it."""
        if not 0 < len(fact) <= MAX_FACT_CHARS:
            raise ToolError(f"A fact must have 1 to {MAX_FACT_CHARS} characters.")
        turn = self._context.turn
        self._facts.append(Fact(fact, turn.at, turn.messages, self._context.key))
        return "Remembered."

    def _list_with(self, item: str, list_name: str) -> str:
        name = shopping.known_name(self._draft, list_name)
        if shopping.position(self._draft, name, item) is None:
            raise ToolError(f"It is not there. {self.show_list(name)}")
        return name

    def _change(self, list_name: str, change: Change) -> str:
        self._draft = change(self._draft)
        self._changes.append(change)
        return self.show_list(list_name)

    def _replay(self, lists: NamedLists) -> NamedLists:
        self.skipped = False
        for change in self._changes:
            try:
                lists = change(lists)
            except ToolError:
                self.skipped = True
        return lists
