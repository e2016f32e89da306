"""Reporting a wrong answer. It marks the turn's own record, so it expires and is erased with it."""

from dataclasses import replace

from shared import routing, subject
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Button, Failure
from shared.protocol.fan_in import TurnRecord
from shared.subject import Subject
from shared.turns import KEPT_SECONDS, Step


def latest(step: Step, context: Context) -> Answer:
    """/report, or the same in words."""
    meant = subject.of(context, lambda each: each.turn and not _is_a_report(each))
    if not meant or not meant.results:
        return Answer(context.texts("report.nothing"))
    answer = _flag(meant.results[0].key.partition(":")[0], context)
    causes = (each.outcome.cause for each in meant.results if isinstance(each.outcome, Failure))
    named = replace(meant, text=meant.text if not meant.at else "".join(causes), photos=())
    return replace(answer, notes=subject.note([named], context))


def _is_a_report(exchange: Subject) -> bool:
    """Whether it is this agent's word that an answer has been reported, or no longer is."""
    steps = (button.steps for answer in exchange.answers for button in answer.buttons)
    commands = [Common.of(step).command for each in steps for step in each]
    commands += [Common.of(each.step).command for each in exchange.results]
    return bool({"report", "unflag"} & set(commands))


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
    """Set or clear a turn's flag. False if this chat has no such turn."""

    def change(record: TurnRecord | None) -> TurnRecord | None:
        ours = record is not None and record.turn.chat == context.turn.chat
        reported_in = context.turn.id if flagged else ""
        return (
            replace(record, flagged=flagged, reported_in=reported_in) if record and ours else None
        )

    record = context.services.documents.update(TurnRecord, turn_id, change).value
    return record is not None and record.turn.chat == context.turn.chat
