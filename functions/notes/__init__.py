"""A chat's named lists: shopping, things to do, or anything else."""

from dataclasses import dataclass, replace

from functions.notes import reading
from functions.notes.kinds import Item
from functions.notes.lists import Lists, Pile
from functions.notes.reading import Edit
from shared.arguments import Common, Tap
from shared.context import Context
from shared.hosting.changing import MAX_UNASKED_DELETIONS
from shared.outcomes import Answer, Ask, Card, Outcome, StepError
from shared.turns import Step


@dataclass(frozen=True)
class Asked(Common):
    """What a step keeps while it waits for the answer to a question."""

    question: str = ""


def run(step: Step, context: Context) -> Outcome:
    lists = Lists(context)
    return (
        _tapped(Tap.of(step), lists, context)
        if Common.of(step).command
        else _in_words(lists, context)
    )


def _tapped(tap: Tap, lists: Lists, context: Context) -> Answer:
    """A tap costs no model call. Its ids are the list, the first row with a button, and a row."""
    if tap.command != "tap":
        return Answer(context.texts("notice.button_expired"))
    key, start, *ticked = tap.ids
    name, rows = lists.with_key(key), lists.items.get_all(ticked)
    if rows:
        piles = lists.piles(rows[0].value.list_name)
        lists.items.delete(*next((each.rows for each in piles if rows[0] in each.rows), rows))
        context.draft.ask_first = False  # It is one line, however many members added to it.
    answer = lists.shown([name] if name else [], int(start))
    gone = ticked and not rows
    return replace(answer, notes=(context.texts("lists.already_gone"),)) if gone else answer


def _in_words(lists: Lists, context: Context) -> Outcome:
    asked = Asked.of(context.step)
    if asked.answer:  # It joins the request, so that a second question cannot lose it.
        context.own_words += f"\n(You asked: {asked.question})\n{asked.answer}"
    wish, rows = reading.read(lists, context)
    if not wish.about_lists:
        if asked.answer:  # It was no answer to our question, so only the new words go on.
            context.step = replace(context.step, request=asked.answer, args={})
        return context.hand_back()
    if wish.question and not (wish.edits or wish.clear or wish.show):
        waiting = Asked(words=context.own_words, outside=context.tainted, question=wish.question)
        return Ask(wish.question, waiting.added_to(context.step))
    touched, notes, earlier = [], [wish.question] * bool(wish.question), set(lists.sizes)
    for name in dict.fromkeys(map(lists.known_name, wish.clear)):
        lists.items.delete(*lists.rows(name), ask_first=name in lists.sizes)
        touched.append(name)
    for edit in wish.edits:
        try:
            touched += _make(edit, rows, lists, context)
        except StepError as refusal:
            if refusal.key.startswith("change."):  # It concerns the whole change, not this row.
                raise
            notes.append(context.texts(refusal.key, **refusal.values))
    if not wish.clear and sum(e.action == "remove" for e in wish.edits) <= MAX_UNASKED_DELETIONS:
        context.draft.ask_first = False  # Lines count, and not the additions that made them.
    asked_for = [name for name in map(lists.known_name, wish.show) if name in lists.sizes]
    if not (touched or notes or wish.show):
        notes.append(context.texts("change.none"))
    answer = lists.shown(list(dict.fromkeys([*touched, *asked_for])))
    if touched and context.draft.operations and not earlier & {*touched, *asked_for}:
        # A new list is its own receipt, so the card does not repeat its rows.
        added = context.texts("lists.all_added")
        answer = replace(answer, cards=(Card(added, buttons=(context.undo_button,)),))
    return replace(answer, notes=tuple(dict.fromkeys(notes)), outside=context.tainted)


def _make(edit: Edit, rows: dict[str, Pile], lists: Lists, context: Context) -> list[str]:
    """Stage one edit, and return the lists that it touched."""
    item, unit = " ".join(edit.item.split()), edit.unit.strip()
    if edit.action == "add":
        name = lists.known_name(edit.list_name) or context.texts("lists.default_name")
        if not item:
            raise StepError("lists.unclear")
        lists.add(Item(name, item, edit.quantity, unit, edit.price))
        return [name]
    if not (row := rows.pop(edit.row.strip().upper(), None)):
        raise StepError("lists.not_there", name=item) if item else StepError("lists.unclear")
    old = row.value
    if edit.action == "remove":
        lists.remove(row)
        return [old.list_name]
    new = Item(
        lists.known_name(edit.list_name) if edit.list_name else old.list_name,
        item or old.name,
        old.quantity if edit.quantity is None else edit.quantity,
        unit or old.unit,
        old.price if edit.price is None else edit.price,
    )
    lists.change(row, new)
    rows[edit.row.strip().upper()] = Pile(new, row.rows)
    return [old.list_name, new.list_name]
