"""Having the fast model read a request about lists. It names rows by id, and code does the rest."""

from dataclasses import dataclass
from datetime import datetime
from string import ascii_uppercase
from typing import Annotated, Literal

from functions.notes.lists import Lists, Pile
from shared import briefing, members, subject
from shared.context import Context
from shared.prompts import Prompt, Said, instructions, own
from shared.text.folding import fold

TASK = """
Read what the user wants done with this chat's lists. Change only what they ask for.
Use an existing list when they mean it; with only one list, "the list" is that one. Something bought
or done is removed. For more of something, add only the extra: like rows are summed. A
correction is a change to its row. Give a quantity, unit or price only if the user, or what they
refer to, did. The lists are shown to the user afterwards, with their totals.
"""


@dataclass(frozen=True)
class Edit:
    """For `change`, give only what is to differ."""

    action: Literal["add", "change", "remove"]
    row: Annotated[str, "Such as A2. If what they name is not there, give `item`."] = ""
    list_name: Annotated[str, "For add, or to move a row to another list."] = ""
    item: str = ""
    quantity: Annotated[float | None, "Zero is a quantity: none left."] = None
    unit: str = ""
    price: Annotated[float | None, "For one unit."] = None


@dataclass(frozen=True)
class Wish:
    about_lists: Annotated[bool, "False if it is not a request to show or change lists."] = True
    open: Annotated[
        tuple[str, ...],
        "To change or remove rows that you cannot see, name every list that may hold them, and "
        "leave the rest empty. You will be asked again.",
    ] = ()
    edits: tuple[Edit, ...] = ()
    clear: Annotated[tuple[str, ...], "Lists to empty."] = ()
    show: Annotated[tuple[str, ...], "Lists that they ask to see, or ask about."] = ()
    question: Annotated[str, "Only if you cannot tell what to do: what to ask the user."] = ""


def read(lists: Lists, context: Context) -> tuple[Wish, dict[str, Pile]]:
    """The wish, and the rows that the model was shown, by the ids that it knows them by.

    Only the lists that matter are read, so a chat's other lists cost nothing. What one member
    added of one thing is shown as one row.
    """
    names = list(lists.sizes) if len(lists.sizes) == 1 else []
    wish, rows = _ask(names, lists, context)
    wanted = [name for name in map(lists.known_name, wish.open) if name in lists.sizes]
    if set(wanted) - set(names):
        return _ask(list(dict.fromkeys(wanted)), lists, context)
    return wish, rows


def _ask(names: list[str], lists: Lists, context: Context) -> tuple[Wish, dict[str, Pile]]:
    rows = {
        f"{letter}{position}": row
        for letter, name in zip(ascii_uppercase, names, strict=False)
        for position, row in enumerate(lists.piles(name, by_author=True), 1)
    }
    authors, lines = _aliases([each.rows[0].author for each in rows.values()], context), []
    for name, size in lists.sizes.items():
        lines.append(name if name in names else f"{name} ({size} rows, not opened)")
        for id, row in rows.items():
            if row.value.list_name == name:
                at = datetime.fromtimestamp(row.rows[0].at, context.settings.zone)
                added = f"{authors[row.rows[0].author]}, {at:%m-%d %H:%M}"
                lines.append(f"{id}. {row.value.line(context.reader)} | {added}")
    system = [instructions(context.settings, TASK, context.local_time()), *briefing.facts(context)]
    parts = [
        *briefing.recent_exchanges(context),
        *subject.parts(context),
        own("This chat's lists, with who added each row", "\n".join(lines) or "(none yet)"),
        *briefing.request(context),
    ]
    prompt = Prompt("\n\n".join(system), [Said(parts)], fast=True, schema=Wish)
    return context.generate(prompt).parsed(Wish), rows


def _aliases(users: list[str], context: Context) -> dict[str, str]:
    """Members choose their own names, so the model sees one only if the user has typed it."""
    others = [user for user in dict.fromkeys(users) if user != context.turn.user]
    names, typed = members.names(context, others), fold(context.own_words)
    aliases = {user: f"member {number}" for number, user in enumerate(others, 1)}
    known = {user: name for user, name in names.items() if fold(name) in typed}
    return {**aliases, **known, "": "unknown", context.turn.user: "the user"}
