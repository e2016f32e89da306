"""Ending reminders when the bot, or the member who set them, leaves a chat."""

from dataclasses import replace

from functions.reminders import care, changing
from functions.reminders.arguments import ReminderArguments
from functions.reminders.kinds import Relative, Reminder, agenda
from functions.reminders.kinds.agenda import Agenda
from shared.context import Context
from shared.outcomes import NOTHING, Answer
from shared.records.archive import Archive
from shared.records.draft import MAX_OPERATIONS
from shared.runtime import timers
from shared.turns import Step, digest


def bot_left(step: Step, context: Context) -> Answer:
    """The bot was blocked or removed. What was set after it came back stays."""
    turn, records = context.turn, context.records(Reminder)

    def note_it(archive: Archive) -> None:
        stored = agenda.read(archive.batch, turn.chat)
        agenda.write(archive.batch, replace(stored, left_at=max(stored.left_at, turn.at)))

    if turn.chat == turn.user:
        care.leave_all(context)
        links = context.records(Relative)
        links.delete(*(each for each in links if each.at <= turn.at))
    latest, _ = records.page(MAX_OPERATIONS // 2)  # Any others are long over, and will expire.
    records.delete(*(each for each in latest if each.at <= turn.at))
    context.draft.also(note_it)
    return NOTHING


def member_left(step: Step, context: Context) -> Answer:
    """They can no longer cancel what they set, and its runs would use up their daily limit."""
    turn, users, records = context.turn, step.request.split(), context.records(Reminder)
    alarms = context.derived(Agenda).alarms
    ids = [id for id, each in alarms.items() if each.next and each.rule and each.user in users]
    if theirs := [each for each in records.get_all(ids) if each.at <= turn.at]:
        # Only a scheduled turn can leave its answer for the next reply.
        telling = replace(
            turn,
            id=digest("ended", turn.id),
            origin="schedule",
            messages=tuple(dict.fromkeys(id for each in theirs for id in each.messages)),
            authors=tuple(dict.fromkeys(each.author for each in theirs)),
        )
        ended = ReminderArguments("ended", ids=tuple(each.id for each in theirs))
        timers.start(context.services, telling, ended.step())
        records.delete(*theirs)
    return NOTHING


def tell_the_group(step: Step, context: Context) -> Answer:
    ids = ReminderArguments.of(step).ids
    lines = [context.texts("reminders.member_left", count=len(ids))]
    lines += [f"• {e.value.line(context.reader)}" for e in changing.deleted_too(ids, context.draft)]
    return Answer("\n".join(lines), can_wait=True)
