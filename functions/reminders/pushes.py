"""LINE rations pushes by the month, and every firing uses at least one."""

import math
from datetime import timedelta

from functions.reminders import rules
from functions.reminders.book import Book, Reminder
from shared.context import Context
from shared.storage.store import time_rank
from shared.turns import may_push

FOR_LATE_ANSWERS = 20
"""How many pushes are reserved for answers that outlast their reply token."""
MAX_CHATS_COUNTED = 100


def refusal(context: Context) -> str:
    """Why nothing can be scheduled in this chat, if that is so."""
    if may_push(context.settings.push, context.turn):
        return ""
    never = context.settings.push == "never"
    return context.texts("reminders.no_pushes" if never else "reminders.no_group_pushes")


def cost(context: Context) -> int:
    return context.services.line.push_cost(context.turn.chat) or 1


def can_spare_one(context: Context) -> bool:
    """Whether a scheduled request may push. If LINE does not say what is left, it may."""
    if refusal(context):
        return False
    left = context.services.line.pushes_left()
    return left is None or _leaves_enough(left - cost(context), context)


def notes(saved: list[Reminder], push_cost: int, context: Context) -> list[str]:
    """What the reminders that were just set will use, and whether that much is left."""
    texts, left = context.texts, context.services.line.pushes_left()
    series = [each for each in saved if each.rule.repeats]
    lines = []
    if series:
        key, used = "reminders.uses_a_month", _count_within(series, 30, context)
        if used <= len(series) and (yearly := _count_within(series, 365, context)) < 12:
            key, used = "reminders.uses_a_year", yearly
        lines.append(texts(key, count=used * push_cost))
    if left is None or left == math.inf:
        return lines
    if series:
        lines.append(texts("reminders.pushes_left", left=int(left)))
    end = _end_of_month(context)
    needed = sum(_count(each, end, context) for each in saved) * push_cost
    if any(each.kind == "request" for each in saved):
        if needed and not _leaves_enough(left - needed, context):
            lines.append(texts("reminders.will_pause"))
    elif needed > left:
        lines.append(texts("reminders.too_few_pushes"))
    return lines


def _leaves_enough(left: float, context: Context) -> bool:
    """Whether `left` covers late answers, and every chat's reminders until the month ends."""
    if left == math.inf or left < FOR_LATE_ANSWERS:
        return left == math.inf
    end, documents = _end_of_month(context), context.services.unfenced.documents
    books = documents.ranked(Book, time_rank(0), time_rank(end), MAX_CHATS_COUNTED).values()
    for book in books:
        reminders = (each for each in book.pending if each.kind == "reminder")
        left -= sum(_count(each, end, context) for each in reminders) * book.push_cost
        if left < FOR_LATE_ANSWERS:
            return False
    return True


def _count(reminder: Reminder, until: float, context: Context) -> int:
    return rules.count_between(reminder.rule, reminder.due - 1, until, context.settings.zone)


def _count_within(series: list[Reminder], days: int, context: Context) -> int:
    return sum(_count(each, each.due + days * 24 * 3600 - 1, context) for each in series)


def _end_of_month(context: Context) -> float:
    first = (context.local_time().date().replace(day=1) + timedelta(days=31)).replace(day=1)
    return rules.at_local(first, "00:00", context.settings.zone)
