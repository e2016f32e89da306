"""Undo, for every agent's changes: by the receipt's button, by /undo or in plain words."""

from dataclasses import replace

from shared import manifest, members
from shared.context import Context
from shared.outcomes import Answer
from shared.records import changes, receipts
from shared.records.changes import Change


def latest(context: Context) -> Answer:
    """Takes back what the sender's last message changed."""
    writers = {name for name, function in manifest.functions().items() if function.writes}
    draft = context.draft_after(writers)
    # Members whom LINE does not identify cannot be told apart.
    ids = changes.latest(draft) if context.turn.user else []
    if not ids:
        return Answer(context.texts("undo.nothing"))
    if context.tainted:
        undo = receipts.button(context.reader, "undo", *ids)
        return Answer(context.texts("undo.confirm"), buttons=(undo,))
    return tapped(tuple(ids), context)


def tapped(ids: tuple[str, ...], context: Context, undone: bool = True) -> Answer:
    """With `undone` false, it takes the undoing back."""
    draft, reader = context.draft, context.reader
    differences = [each for id in ids for each in changes.undo(draft, id, reader, undone)]
    back = receipts.button(reader, "redo" if undone else "undo", *reversed(ids))
    title = context.texts("undo.undone" if undone else "undo.redone")
    answer = receipts.receipt(receipts.lines(differences, reader), back, title)
    users = {each.user for each in draft.archive.batch.get_all(Change, ids).values()}
    if not (others := users - {context.turn.user}):
        return answer
    named = members.names(context, [context.turn.user, *others])
    who, whose = (
        named.get(each, context.texts("undo.someone")) for each in (context.turn.user, *others)
    )
    note = context.texts("undo.by_another" if undone else "undo.redone_by", who=who, whose=whose)
    return replace(answer, notes=(note,), outside=True)
