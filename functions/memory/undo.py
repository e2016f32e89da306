"""Undo, for every agent's changes: by the receipt's button, by /undo or in plain words."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated

from functions.memory import proposals
from shared import manifest, members, subject
from shared.arguments import Common, Tap
from shared.context import Context
from shared.outcomes import Answer, Ask, Button, Outcome
from shared.prompts import Prompt, Said, data, instructions, own
from shared.records import changes, receipts
from shared.records.changes import Change
from shared.records.draft import Draft
from shared.records.stored import Stored
from shared.text.truncation import clip

MAX_NAMED = 15
WHICH = "The user wants one of these changes taken back. Each record is shown as it is now."


@dataclass(frozen=True)
class Which:
    number: Annotated[int, "Of the change that they mean. 0 if it is not listed, or if in doubt."]


def meant(context: Context, anothers: bool = False) -> Answer:
    """Takes back the change of the receipt that is quoted, or else the sender's last one."""
    if not Common.of(context.step).quoted:
        return Answer(context.texts("undo.which")) if anothers else _latest(context)
    answers = subject.named(context)[-1].answers
    buttons = [button for each in answers for button in each.buttons]
    buttons += [button for each in answers for card in each.cards for button in card.buttons]
    taps = [Tap.of(step) for button in buttons for step in button.steps]
    if ids := [id for tap in taps if tap.action == "undo" for id in tap.ids]:
        return _ask_first(ids, context) if context.tainted else tapped(tuple(ids), context)
    return Answer(context.texts("undo.which"))


def _latest(context: Context) -> Answer:
    """Takes back what the sender's last message changed, or declines what it proposed."""
    if not context.tainted and (waiting := proposals.waiting(context)):
        return [proposals.decline(id, context) for id in waiting][-1]
    draft = _draft(context)
    # Members whom LINE does not identify cannot be told apart.
    ids = changes.latest(draft) if context.turn.user else []
    if not ids:
        return Answer(context.texts("undo.nothing"))
    # An unsend erases its message's change, and the one before that may not be what is meant.
    change = draft.archive.batch.get(Change, ids[0])
    if context.tainted or (change and change.at < context.marks.session.erased_at):
        return _ask_first(ids, context)
    return tapped(tuple(ids), context)


def named(context: Context) -> Answer:
    """Takes back the one of the sender's recent changes that their words name."""
    draft = _draft(context)
    if not (found := changes.recent(draft, MAX_NAMED) if context.turn.user else {}):
        return Answer(context.texts("undo.nothing"))
    lines = [f"{n}. {_described(*each, context)}" for n, each in enumerate(found.items(), 1)]
    fence = data if context.turn.in_group else own  # A group's lines hold display names.
    parts = [fence("Their changes, the newest first", "\n".join(lines)), context.own_words]
    system = instructions(context.settings, WHICH, context.local_time())
    prompt = Prompt(system, [Said(parts)], fast=True, schema=Which)
    ids = dict(enumerate(found, 1))
    if not (id := ids.get(context.generate(prompt).parsed(Which).number)):
        return Answer(context.texts("undo.which"))
    return _ask_first([id], context) if context.tainted else tapped((id,), context)


def _described(id: str, change: Change, context: Context) -> str:
    """A record that holds outside text is named only by its kind."""
    done = [
        f"{edit.action} {stored.kind} {'' if value.OUTSIDE else clip(line, 80)}"
        for stored in context.draft.archive.batch.get_all(Stored, change.records[-5:]).values()
        if (value := changes.last_value(stored)) and (line := value.line(context.reader))
        for edit in stored.edits
        if edit.change == id
    ]
    at = datetime.fromtimestamp(change.at, context.settings.zone)
    return f"{at:%m-%d %H:%M} {'; '.join(done)}"


def _draft(context: Context) -> Draft:
    writers = {name for name, function in manifest.functions().items() if function.writes}
    return context.draft_after(writers)


def _ask_first(ids: list[str], context: Context) -> Answer:
    draft, reader = context.draft, context.reader
    lines = receipts.lines([each for id in ids for each in changes.undo(draft, id, reader)], reader)
    draft.discard()
    lines = [replace(e, heading=reader.titled(f"proposal.{e.verb}", e.topic)) for e in lines]
    undo = receipts.button(reader, "undo", *ids)
    question, agent = context.texts("undo.confirm"), context.step.agent
    leave = Tap(action="leave", ids=tuple(ids)).step(agent)
    keep = Button(context.texts("button.decline"), (leave,))
    asks = Ask(question, Tap(action="undo_reply", ids=tuple(ids)).step(agent))
    return replace(receipts.receipt(lines, undo, question), buttons=(keep,), asks=asks)


def in_words(ids: tuple[str, ...], context: Context) -> Outcome:
    """The reply to "Undo this change?". If outside text may have worded it, only a tap will do."""
    match proposals.read_reply(context).means:
        case "accept":
            return _ask_first(list(ids), context) if context.tainted else tapped(ids, context)
        case "other":
            return proposals.not_a_reply(context)
    return Answer(context.texts("proposal.declined"))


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
