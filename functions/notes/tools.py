"""The model's tools. None takes a chat or a user: code has bound them to the current ones."""

from collections.abc import Callable

from functions.notes import shopping
from shared import briefing
from shared.context import Context
from shared.conversation.sessions import MAX_ANSWER_CHARS, Entry
from shared.outcomes import Answer
from shared.prompts import data
from shared.protocol.fan_in import TurnRecord, load_steps, outcomes_of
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
        self._replaced: set[str] = set()
        self._recent = [entry for entry in context.conversation.earlier if entry.said][-3:]
        self._seen_outside_text = briefing.has_outside_results(context)
        self._may_add = True
        self.asked_for_a_missing_list = False
        self.overflowed = False
        """Whether an item was refused because a list was full."""
        self.touched: dict[str, None] = {}
        """The lists to show, in order."""
        self.found: list[Bookmark] = []
        self.skipped: bool | None = None
        """Whether a change no longer fitted when stored; None unless this run stored them."""

    def available(self) -> list[Tool]:
        """Once the model has seen text that a stranger may have written, it can only add."""
        tools: list[Tool] = [self.add_item, self.show_list]
        if self._seen_outside_text:
            return tools if self._may_add else [self.show_list]
        tools += [self.change_item, self.remove_item, self.clear_list, self.search_bookmarks]
        if self._context.lasting.facts:
            tools.append(self.remember_fact)
        if any(briefing.answer_of(each, shielded=True) != each.answer for each in self._recent):
            tools.append(self.read_earlier_answers)
        return tools

    def earlier_answers(self, shielded: bool = True) -> list[str]:
        """The recent exchanges with their answers uncut, since "add them all" needs every item."""
        lines = [
            f"User: {clip(entry.said, 500)}\nAssistant: "
            + (
                answer
                if (answer := briefing.answer_of(entry, shielded)) != entry.answer
                else self._whole(entry)
            )
            for entry in self._recent
        ]
        return [data("The conversation so far", "\n".join(lines))] if lines else []

    def overview(self) -> str:
        lines = [
            f"{name}: {', '.join(i.name for i in items)}" for name, items in self._draft.items()
        ]
        return "\n".join(clip(line, 1500) for line in lines) or "(none yet)"

    def commit(self) -> NamedLists:
        """Store the draft's changes on top of the lists as they are now, and return those."""
        lasting = self._context.lasting
        if self._facts and lasting.facts:
            lasting.facts.add(self._facts, self._replaced)
        if not self._changes:
            return self._draft
        self.skipped = None
        lists = lasting.lists.apply(self._context.key, self._replay)
        # An earlier attempt stored its changes, perhaps to other lists, so show them all.
        if self.skipped is None:
            self.touched = dict.fromkeys(lists) or self.touched
        return lists

    def add_item(
        self, list_name: str, item: str, quantity: float = 0, unit: str = "", price: float = 0
    ) -> str:
        """Add one item to a list, creating the list if need be. `price` is for one unit.

        Give a quantity, unit or price only if the user, or what they refer to, did.
        """
        turn, list_name = self._context.turn, " ".join(list_name.split())
        new = Item(
            " ".join(item.split()), quantity or None, unit, price or None, turn.at, turn.messages
        )
        try:
            return self._change(
                list_name,
                lambda lists: shopping.added(lists, shopping.known_name(lists, list_name), new),
            )
        except shopping.FullError:
            self.overflowed = True
            raise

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
        name = self._existing(list_name)
        # Remove only the items seen now, not those that another member adds meanwhile.
        seen = {item.name for item in self._draft.get(name, ())}
        return self._change(name, lambda lists: shopping.without(lists, name, seen))

    def show_list(self, list_name: str) -> str:
        """Show a list to the user, with its total."""
        return self._show(self._existing(list_name))

    def read_earlier_answers(self) -> list[str]:
        """Read the answers that are not shown, only if the user wants things from them added."""
        self._seen_outside_text = True
        return self.earlier_answers(shielded=False)

    def search_bookmarks(self, words: str) -> list[dict[str, str]]:
        """Find this chat's newest bookmarks whose title or summary has all the words."""
        self._seen_outside_text, self._may_add = True, False
        self.found = self._context.lasting.bookmarks.search(words)[0]
        return [
            {"title": b.title, "url": b.url, "summary": clip(b.summary, 300)} for b in self.found
        ]

    def remember_fact(self, fact: str, replaces: str = "") -> str:
        """Keep a lasting fact about the user, only when they ask you to remember it.

        Write a day as its date. `replaces` is the text of a known fact that this one corrects.
        """
        fact = " ".join(fact.split())
        if not 0 < len(fact) <= MAX_FACT_CHARS:
            raise ToolError(f"A fact must have 1 to {MAX_FACT_CHARS} characters.")
        turn = self._context.turn
        self._facts.append(Fact(fact, turn.at, turn.messages, self._context.key))
        known = self._context.known_facts if replaces else ()
        self._replaced |= {each.id for each in known if replaces.startswith(each.text)}
        return "Remembered."

    @property
    def changed(self) -> bool:
        return bool(self._changes)

    @property
    def did_anything(self) -> bool:
        return bool(self.touched or self.found or self._facts)

    def _whole(self, entry: Entry) -> str:
        """History keeps only the start of a very long answer, and its steps keep the rest."""
        documents = self._context.services.documents
        record = len(entry.answer) >= MAX_ANSWER_CHARS and documents.get(TurnRecord, entry.turn)
        if not record:
            return entry.answer
        outcomes = outcomes_of(load_steps(documents, entry.turn, record.plan)).values()
        return "\n\n".join(each.transcript for each in outcomes if isinstance(each, Answer))

    def _existing(self, list_name: str) -> str:
        name = shopping.known_name(self._draft, list_name)
        if name not in self._draft and name not in self.touched:
            self.asked_for_a_missing_list = True
            raise ToolError(f"There is no such list. The lists are: {list(self._draft)}")
        return name

    def _show(self, name: str) -> str:
        self.touched[name] = None
        return shopping.written(name, self._draft.get(name, ()), self._context.texts)

    def _list_with(self, item: str, list_name: str) -> str:
        name = self._existing(list_name)
        if shopping.position(self._draft, name, item) is None:
            raise ToolError(f"It is not there. {self._show(name)}")
        return name

    def _change(self, list_name: str, change: Change) -> str:
        self._draft = change(self._draft)
        self._changes.append(change)
        self.touched[shopping.known_name(self._draft, list_name)] = None
        return "Done."

    def _replay(self, lists: NamedLists) -> NamedLists:
        self.skipped = False
        for change in self._changes:
            try:
                lists = change(lists)
            except ToolError:
                self.skipped = True
        return lists
