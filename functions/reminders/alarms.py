"""The timers behind reminders, and the daily sweep that replaces any that were lost."""

from dataclasses import replace
from functools import partial

from functions.reminders.arguments import AGENT, ReminderArguments
from functions.reminders.book import Book, Reminder
from shared.base import logs
from shared.context import Context
from shared.outcomes import NOTHING, Answer
from shared.protocol.fan_in import TurnRecord
from shared.runtime import timers
from shared.runtime.services import Services
from shared.storage.store import LAST_RANK, time_rank
from shared.turns import Step, Turn, digest

GRACE_SECONDS = 10 * 60
"""Until a firing is this late, its timer is taken to be on its way."""
TRACEABLE_SECONDS = 2 * timers.DAY_SECONDS
"""For this long after a firing, its turn's record is sure to exist if it went out."""
SWEEP_BATCH = 25
MAX_SWEPT = 10_000
"""Chats in one day's sweep."""


def turn_id(reminder: Reminder, due: float) -> str:
    """However many timers one firing gets, they are one turn, which is answered once."""
    return digest(AGENT, reminder.id, reminder.version, f"{due:.0f}")


def arm(services: Services, chat: str, reminder: Reminder, due: float, again: str = "") -> None:
    """Set a firing's timer. To replace a lost timer, `again` makes its name a new one."""
    turn = Turn(
        turn_id(reminder, due),
        chat,
        reminder.user,
        at=due,
        received_at=max(due, services.clock.now()),
        text="[scheduled]",
        messages=reminder.messages,
        quiet=True,  # If the reminder is gone by then, nothing is owed and nothing is stored.
        origin="schedule",
        series=reminder.id,
    )
    arguments = ReminderArguments(
        "fire", language=reminder.language, ids=(reminder.id,), version=reminder.version, due=due
    )
    timers.start(services, turn, arguments.step(), turn.id + again)


def keep_sweeping(services: Services) -> None:
    timers.daily(services, AGENT, "sweep")


def sweep(step: Step, context: Context) -> Answer:
    """It goes on daily for as long as any chat has a reminder."""
    services, name = context.services.unfenced, context.turn.id
    if not services.documents.ranked_ids(Book, time_rank(0), LAST_RANK, 1):
        return NOTHING
    keep_sweeping(services)
    chats = list(ReminderArguments.of(step).ids)
    if not chats:
        before = time_rank(services.clock.now() - GRACE_SECONDS)
        chats = services.documents.ranked_ids(Book, time_rank(0), before, MAX_SWEPT)
    # Each further batch is a step of its own, so that many chats cannot outlast one's deadline.
    for start in range(SWEEP_BATCH, len(chats), SWEEP_BATCH):
        batch = ReminderArguments("sweep", ids=tuple(chats[start : start + SWEEP_BATCH]))
        turn = replace(context.turn, id=digest(name, *batch.ids))
        timers.start(services, turn, batch.step())
    for chat, book in services.documents.get_all(Book, chats[:SWEEP_BATCH]).items():
        mend(services, chat, book, name)
    return NOTHING


def mend(services: Services, chat: str, book: Book, name: str) -> None:
    """Set a new timer for each firing that is overdue, or that began and never went out."""
    now, seen_out = services.clock.now(), []
    for each in book.reminders:
        if 0 < each.due < now - GRACE_SECONDS:
            logs.warning("overdue reminder set again")
            arm(services, chat, each, each.due, again=name)
        elif 0 < each.fired_at < now - GRACE_SECONDS:
            record = services.documents.get(TurnRecord, turn_id(each, each.fired))
            if (record and record.closed) or now - each.fired_at > TRACEABLE_SECONDS:
                seen_out.append(each)
            else:
                arm(services, chat, each, each.fired, again=name)
    if seen_out:
        services.documents.update(Book, chat, partial(_settled, seen_out))


def _settled(seen_out: list[Reminder], book: Book | None) -> Book | None:
    if book is None:
        return None
    for each in seen_out:
        if each in book.reminders:  # Otherwise it has fired again, or been changed, meanwhile.
            book = book.with_reminder(replace(each, fired=0, fired_at=0))
    return book.without(lambda each: not each.due and not each.fired)
