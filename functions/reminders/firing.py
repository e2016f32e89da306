"""What happens when a timer comes. A reminder calls no model."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from weakref import WeakValueDictionary

from functions.reminders import alarms, cards, pushes, rules, wording
from functions.reminders.arguments import ReminderArguments
from functions.reminders.book import Book, Reminder
from shared import routing
from shared.context import Context
from shared.outcomes import NOTHING, Answer, Delegate, Outcome
from shared.turns import Step

LATE_SECONDS = 120
MAX_WAIT_SECONDS = 20

_locks: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()
_locks_lock = threading.Lock()


def fire(step: Step, context: Context) -> Outcome:
    timer, turn = ReminderArguments.of(step), context.turn
    with _one_at_a_time(turn.chat):
        reminder = _advance(timer, context)
    if not reminder or not context.settings.allows(turn.user, turn.chat):
        return NOTHING
    texts, late = context.texts, ""
    when = wording.moment(timer.due, reminder.rule, context)
    if context.services.clock.now() - timer.due > LATE_SECONDS:
        late = texts("reminders.late", when=when)
    if reminder.kind == "reminder":
        return Answer(cards=(cards.fired(reminder, late or when, context),))
    if not pushes.can_spare_one(context):
        return Answer(texts("reminders.paused", text=reminder.text), can_wait=True)
    heading = "\n".join(filter(None, [texts("reminders.running", text=reminder.text), late]))
    return Delegate(routing.message_steps(reminder.text), heading, said=reminder.text)


@contextmanager
def _one_at_a_time(chat: str) -> Iterator[None]:
    """A chat's firings all write its book. The lock only saves them retrying after conflicts."""
    with _locks_lock:
        lock = _locks.setdefault(chat, threading.RLock())
    acquired = lock.acquire(timeout=MAX_WAIT_SECONDS)
    try:
        yield
    finally:
        if acquired:
            lock.release()


def _advance(timer: ReminderArguments, context: Context) -> Reminder | None:
    """Set the next timer, then record this firing. None if the firing no longer applies.

    The book is read unfenced, or erasing any one reminder would erase the others' firings too.
    """
    services, chat = context.services.unfenced, context.turn.chat

    def standing(book: Book | None) -> Reminder | None:
        found = book.find(timer.ids[0]) if book else None
        if not found or found.version != timer.version:
            return None
        # A timer can be later than the stored `due`, if the previous firing set it and then
        # crashed.
        return found if 0 < found.due <= timer.due or found.fired == timer.due else None

    held = services.documents.load(Book, chat)
    reminder, marks = standing(held.value), context.marks
    # An erasure leaves its marks first, and may not have reached the book yet.
    if not reminder or marks.erased or reminder.at < marks.forgotten_at:
        return None
    now = services.clock.now()
    # Counting from now, so that a series fires only once for all that an outage made it miss.
    due = rules.next_after(reminder.rule, max(now, timer.due), context.settings.zone)
    alarms.keep_sweeping(services)
    if due and reminder.fired != timer.due:
        alarms.arm(services, chat, reminder, due)

    def advanced(book: Book | None) -> Book | None:
        found = standing(book)
        if not book or not found or found.fired == timer.due:
            return None
        return book.with_reminder(replace(found, due=due, fired=timer.due, fired_at=now))

    return standing(services.documents.update(Book, chat, advanced, known=held).value)
