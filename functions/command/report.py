"""Reporting a wrong answer. It marks the turn's own record, so it expires and is erased with it."""

from dataclasses import replace

from shared import routing
from shared.context import Context
from shared.outcomes import Answer, Button
from shared.protocol.fan_in import TurnRecord, message_tag
from shared.turns import KEPT_SECONDS, Step


def latest(step: Step, context: Context) -> Answer:
    """/report, or the same in words."""
    turn_id = _answer_meant(context)
    return _flag(turn_id, context) if turn_id else Answer(context.texts("report.nothing"))


def offer(context: Context) -> list[Button]:
    """A button that does what /report would do now, if there is an answer to report."""
    label, turn_id = context.texts("button.report_earlier"), _answer_meant(context)
    return [Button(label, (routing.command("flag", turn_id),))] if turn_id else []


def flag(step: Step, context: Context) -> Answer:
    """From the button under an answer, whose request is that turn's id."""
    return _flag(step.request, context)


def unflag(step: Step, context: Context) -> Answer:
    _mark(step.request, context, flagged=False)
    return Answer(context.texts("report.withdrawn"))


def _answer_meant(context: Context) -> str:
    """The turn of the quoted answer, or else of the conversation's last one."""
    turn = context.turn
    for quoted in turn.messages[1:]:
        tag = message_tag(turn.chat, quoted)
        for id, record in context.services.documents.each_tagged(TurnRecord, tag):
            if any(quoted in send.sent_ids for send in record.sends):
                return id
    latest_first = reversed(context.settled_conversation().earlier)
    return next((e.turn for e in latest_first if e.answer and e.agent != context.step.agent), "")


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
        return replace(record, flagged=flagged) if record and ours else None

    record = context.services.documents.update(TurnRecord, turn_id, change).value
    return record is not None and record.turn.chat == context.turn.chat
