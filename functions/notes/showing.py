"""Showing lists, with buttons that tick items off. A tap costs no model call."""

from dataclasses import dataclass

from functions.notes import shopping
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Button
from shared.storage.lists import NamedLists
from shared.texts import Texts
from shared.turns import Step

TICKS_AT_ONCE = 12
"""LINE shows 13 quick replies, and one is for the rest of the items."""


@dataclass(frozen=True)
class ListArguments(Common):
    """For a tap: `tick` has the item as its request, and `show` has none."""

    list_name: str = ""
    start: int = 0
    """The first item that gets a button."""


def tapped(step: Step, context: Context) -> Answer:
    asked, texts, stored = ListArguments.of(step), context.texts, context.lasting.lists
    name, lists, text = asked.list_name, stored.read().lists, ""
    if asked.command == "tick":
        lists = stored.apply(context.key, lambda now: shopping.without(now, name, {step.request}))
        text = texts("lists.ticked", item=step.request)
    start = asked.start if asked.start < len(lists.get(name, ())) else 0
    notes = tuple(written(lists, [name], texts))
    return Answer(text, notes=notes, buttons=buttons(lists, [name], context, start))


def written(lists: NamedLists, shown: list[str], texts: Texts) -> list[str]:
    return [shopping.written(name, lists.get(name, ()), texts) for name in shown]


def names(lists: NamedLists, texts: Texts) -> str:
    if not lists:
        return texts("lists.none")
    return texts("lists.names", names=texts("common.comma").join(lists))


def buttons(
    lists: NamedLists, shown: list[str], context: Context, start: int = 0
) -> tuple[Button, ...]:
    """For one list, its items to tick off. For several, the lists to choose from."""

    def button(label: str, arguments: ListArguments, item: str = "") -> Button:
        step = Step("1", context.step.agent, item, arguments.stored())
        return Button(label, (step,), once=bool(item))

    if len(shown) != 1:
        choices = [name for name in shown or lists if name in lists][:TICKS_AT_ONCE]
        return tuple(
            button(f"📝 {name}", ListArguments("show", list_name=name)) for name in choices
        )
    (name,) = shown
    items, end = (
        list(dict.fromkeys(item.name for item in lists.get(name, ()))),
        start + TICKS_AT_ONCE,
    )
    tick = ListArguments("tick", list_name=name, start=start)
    made = [button(f"✓ {item}", tick, item) for item in items[start:end]]
    if len(items) > TICKS_AT_ONCE:
        rest = ListArguments("show", list_name=name, start=end)
        made.append(button(context.texts("button.other_items"), rest))
    return tuple(made)
