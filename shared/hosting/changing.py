"""What becomes of a step's change: a receipt, a proposal, or nothing."""

from dataclasses import replace

from shared import subject
from shared.context import Context
from shared.conversation import ordering
from shared.hosting.mistakes import AgentMistake
from shared.outcomes import NOTHING, Answer, Failure, Outcome
from shared.records import changes, receipts

MAX_UNASKED_DELETIONS = 3
RECORD_SECONDS, BYTES_A_SECOND = 0.1, 20_000
"""What storing counts as in a person's daily work. Deletions, taps and timers are free."""


def settled(outcome: Outcome, context: Context) -> Outcome:
    """The outcome to save. What is left in the draft is committed along with it."""
    draft, texts = context.begun_draft, context.texts
    if draft is None or isinstance(outcome, Failure):
        return outcome
    unheard = outcome == NOTHING and context.turn.quiet and "." not in context.step.id
    lines = receipts.lines((each for _, each in draft.operations), context.reader)
    if unheard or not lines:
        if context.tainted and draft.has_writes:
            raise AgentMistake("A change made from outside text needs a line to show the user.")
        if draft.tried and not draft.operations and isinstance(outcome, Answer) and not unheard:
            return replace(outcome, notes=(*outcome.notes, texts("change.none")))
        return _noting_proposals(outcome, context) if isinstance(outcome, Answer) else outcome
    if not isinstance(outcome, Answer):
        raise AgentMistake("A step that changes records must return an Answer.")
    kept = [str(each.fields).encode() for each, _ in draft.operations if each.action != "delete"]
    if kept and (context.turn.reply_token or context.turn.call) and not context.turn.tap:
        context.meter.work(sum(RECORD_SECONDS + len(each) / BYTES_A_SECOND for each in kept))
    deletions = sum(each.verb == "deleted" for each in lines)
    in_bulk = deletions > MAX_UNASKED_DELETIONS if draft.ask_first is None else draft.ask_first
    if context.tainted or in_bulk:
        changes.propose(draft, context.step, lines)
        # The agent's own text and cards show the change as made, so only its remarks stay.
        proposal = receipts.proposal(lines, draft.id, context.reader)
        notes = (*subject.note(subject.outside(context), context), *outcome.notes)
        return replace(proposal, notes=notes, warning=outcome.warning)
    changes.note(draft)
    if ordering.was_overtaken(context.conversation, context.step.agent):
        outcome = replace(outcome, notes=(*outcome.notes, texts("change.out_of_order")))
    undo = context.undo_button
    if undo in (*outcome.buttons, *(each for card in outcome.cards for each in card.buttons)):
        return outcome  # The agent has drawn a receipt of its own.
    receipt = receipts.receipt(lines, undo)
    notes = (*filter(None, [receipt.text]), *outcome.notes)
    cards = (*receipt.cards, *outcome.cards)
    return replace(outcome, notes=notes, cards=cards, outside=outcome.outside or receipt.outside)


def _noting_proposals(answer: Answer, context: Context) -> Answer:
    turn = context.turn
    if turn.quiet or turn.unprompted or turn.tap or answer == NOTHING or not turn.user:
        return answer
    ids = list(changes.waiting(context.draft, context.step.agent))
    return receipts.with_waiting(answer, ids, context.reader)
