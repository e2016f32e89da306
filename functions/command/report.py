"""Reporting a wrong answer. It marks the turn's own record, so it expires and is erased with it."""

from dataclasses import replace

from shared import routing
from shared.context import Context
from shared.outcomes import Answer, Button
from shared.protocol.records import TurnRecord
from shared.turns import KEPT_SECONDS, Step


def latest(step: Step, context: Context) -> Answer:
    """/report, or the same in words: the conversation's last answer."""
    answered = [entry for entry in context.settled_conversation().earlier if entry.answer]
    own = [entry for entry in answered if entry.agent != context.step.agent]
    if not own:
        return Answer(context.texts("report.nothing"))
    return _flag(own[-1].turn, context)


def flag(step: Step, context: Context) -> Answer:
    """From the button under an answer, whose request is that turn's id."""
    return _flag(step.request, context)


def unflag(step: Step, context: Context) -> Answer:
    _mark(step.request, context, flagged=False)
    return Answer(context.texts("report.withdrawn"))


def _flag(turn_id: str, context: Context) -> Answer:
    texts = context.texts
    if not _mark(turn_id, context, flagged=True):
        return Answer(texts("report.nothing"))
    undo = Button(texts("button.unflag"), (routing.command("unflag", turn_id),), once=True)
    return Answer(texts("report.done", days=KEPT_SECONDS // 86400), buttons=(undo,))


def _mark(turn_id: str, context: Context, *, flagged: bool) -> bool:
    """Whether there is such a turn in this chat."""

    def change(record: TurnRecord | None) -> TurnRecord | None:
        ours = record is not None and record.turn.chat == context.turn.chat
        return replace(record, flagged=flagged) if record and ours else None

    record = context.services.documents.update(TurnRecord, turn_id, change).value
    return record is not None and record.turn.chat == context.turn.chat
