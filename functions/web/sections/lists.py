"""One list at a time. Ticking a row off deletes it, as it does in the chat."""

from flask import Response

from functions.notes.kinds import LISTS, Item, number
from functions.web import rows
from functions.web.rows import Action, Block, Row
from functions.web.visit import Visit
from shared.records import Overview


def show(visit: Visit) -> Response:
    texts, items = visit.texts, visit.records(Item)
    sizes = visit.draft.archive.derived(Overview).counts.get(LISTS, {})
    name = visit.query.get("name") or next(iter(sizes), "")
    visit.query = {**visit.query, "name": name}  # So that its last tick does not open another.
    found = list(items.on(name))
    shown = [
        Row(
            each.value.line(visit.reader),
            href=rows.edit_href(visit, each),
            actions=(Action("delete", texts("web.tick"), rows.naming(each)),),
        )
        for each in found
    ]
    cost = sum(each.value.cost for each in found)
    note = texts("web.list_total", amount=number(cost)) if cost else ""
    tabs = [(f"{e} {size}", visit.href("lists", name=e), e == name) for e, size in sizes.items()]
    block = Block(name if found else "", shown, texts("web.no_items"), note=note)
    return rows.section(visit, texts("web.lists"), [block], tabs=tabs)
