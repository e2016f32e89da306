"""Ending reminders when the bot, or the member who set them, leaves a chat."""

from dataclasses import replace

from functions.reminders.arguments import ReminderArguments
from functions.reminders.book import Book, Reminder
from shared.context import Context
from shared.outcomes import NOTHING, Answer
from shared.runtime import timers
from shared.turns import Step, digest


def bot_left(step: Step, context: Context) -> Answer:
    """The bot was blocked or removed. What was set after it came back stays."""
    services, at = context.services.unfenced, context.turn.at

    def change(stored: Book | None) -> Book:
        book = (stored or Book()).without(lambda each: each.at <= at)
        return replace(book, left_at=max(book.left_at, at), changed_at=services.clock.now())

    services.documents.update(Book, context.turn.chat, change)
    return NOTHING


def member_left(step: Step, context: Context) -> Answer:
    """They can no longer cancel what they set, and its runs would use up their daily limit."""
    services, turn, users = context.services.unfenced, context.turn, step.request.split()

    def theirs(each: Reminder) -> bool:
        return each.user in users and each.at <= turn.at

    def change(book: Book | None) -> Book | None:
        return book and replace(book.without(theirs), changed_at=services.clock.now())

    book = services.documents.get(Book, turn.chat) or Book()
    if ids := tuple(each.id for each in book.pending if theirs(each)):
        # Only a scheduled turn can leave its answer for the next reply. It is set first, because
        # a second run of this step would find nothing to tell of.
        telling = replace(turn, id=digest("ended", turn.id), origin="schedule")
        timers.start(services, telling, ReminderArguments("ended", ids=ids).step())
    if any(map(theirs, book.reminders)):
        services.documents.update(Book, turn.chat, change)
    return NOTHING


def tell_the_group(step: Step, context: Context) -> Answer:
    count = len(ReminderArguments.of(step).ids)
    return Answer(context.texts("reminders.member_left", count=count), can_wait=True)
