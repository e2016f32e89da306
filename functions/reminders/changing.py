"""Setting, changing and cancelling reminders. Every way of asking for that ends here."""

from collections.abc import Sequence
from dataclasses import replace

from functions.reminders import alarms, calendar_link, cards, pushes, rules, wording
from functions.reminders.book import (
    MAX_REMINDERS,
    MAX_TEXT_CHARS,
    REMEMBERED_STEPS,
    Book,
    Kind,
    Reminder,
)
from functions.reminders.rules import Rule
from functions.reminders.validation import UnusableError
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Card, StepError
from shared.turns import digest

MIN_GAP_MINUTES = {"reminder": 10, "request": 60}


def read(context: Context) -> Book:
    return context.services.documents.get(Book, context.turn.chat) or Book()


def new(kind: Kind, text: str, rule: Rule, context: Context, number: int = 0) -> Reminder:
    """`number` tells apart the reminders of one step."""
    turn, id = context.turn, digest(context.key, str(number))[:16]
    blank = Reminder(id, kind, "", rule, 0, turn.user, turn.at, ())
    return edited(blank, context, text, rule)


def edited(old: Reminder, context: Context, text: str = "", rule: Rule | None = None) -> Reminder:
    """Checked, and not yet stored. Whoever rewrites the text becomes its owner."""
    turn, reminder = context.turn, replace(old, language=Common.of(context.step).language)
    if text and text != old.text:
        messages = tuple(dict.fromkeys(old.messages + turn.messages))
        reminder = replace(reminder, text=text, user=turn.user, at=turn.at, messages=messages)
    if not reminder.text:
        raise UnusableError("reminders.ask_what")
    if len(reminder.text) > MAX_TEXT_CHARS:
        raise StepError("reminders.too_long", limit=MAX_TEXT_CHARS)
    if rule:
        reminder = replace(reminder, rule=rule, due=_first_due(rule, context))
    if rules.shortest_gap(reminder.rule) < MIN_GAP_MINUTES[reminder.kind]:
        raise UnusableError(f"often.{reminder.kind}", minutes=MIN_GAP_MINUTES[reminder.kind])
    return replace(reminder, version=context.key, fired=0, fired_at=0)


def _first_due(rule: Rule, context: Context) -> float:
    """Counted from when the user asked. If the message was held up past that, it fires at once."""
    due = rules.next_after(rule, context.turn.at, context.settings.zone)
    if due - context.turn.at > rules.MAX_YEARS * 366 * 24 * 3600:
        raise UnusableError("reminders.too_far", years=rules.MAX_YEARS)
    if not due and rule.repeats:
        raise UnusableError("reminders.never_due")
    if not due:
        raise UnusableError("reminders.past", at=rule.start)
    return due


def commit(
    context: Context,
    added: Sequence[Reminder] = (),
    changed: Sequence[Reminder] = (),
    cancelled: Sequence[Reminder] = (),
) -> Answer:
    """One write, and then the timers. A step that dies in between sets them when it runs again."""
    services, turn, saved = context.services, context.turn, [*added, *changed]
    if saved and (why := pushes.refusal(context)):
        return Answer(why, cards=tuple(_for_calendar(each, context) for each in saved))
    push_cost = pushes.cost(context) if saved else 0
    going = {each.id for each in cancelled}

    def change(stored: Book | None) -> Book | None:
        book = stored or Book()
        if context.key in book.applied:
            return None
        if turn.at < book.left_at:
            raise StepError("reminders.left")
        for each in (*added, *(_kept_in_step(each, book) for each in changed)):
            book = book.with_reminder(each)
        book = book.without(lambda each: each.id in going)
        if len(book.pending) > MAX_REMINDERS:
            raise StepError("reminders.full", limit=MAX_REMINDERS)
        return replace(
            book,
            applied=(*book.applied, context.key)[-REMEMBERED_STEPS:],
            push_cost=push_cost or book.push_cost,
            changed_at=services.clock.now(),
        )

    if saved:
        alarms.keep_sweeping(services.unfenced)
    book = services.documents.update(Book, turn.chat, change).value or Book()
    lines = [context.texts("reminders.cancelled", text=each.text) for each in cancelled]
    if saved:
        lines.append(context.texts("reminders.set" if added else "reminders.changed"))
    return confirmed(book, lines, context)


def _kept_in_step(changed: Reminder, book: Book) -> Reminder:
    """It may have fired while the model was reading the change, and must not fire again."""
    stored = book.find(changed.id)
    if stored and stored.rule != changed.rule:
        return changed
    if not stored or not stored.due:
        raise StepError("reminders.gone")
    return replace(changed, due=stored.due)


def confirmed(book: Book, lines: list[str], context: Context) -> Answer:
    """Start the timers of what this step has stored, and show it."""
    saved = [each for each in book.pending if each.version == context.key]
    for each in saved:
        alarms.arm(context.services, context.turn.chat, each, each.due)
    notes = pushes.notes(saved, book.push_cost, context) if saved else []
    shown = tuple(cards.pending(each, context) for each in saved)
    return Answer("\n".join(lines), notes=tuple(notes), cards=shown)


def _for_calendar(reminder: Reminder, context: Context) -> Card:
    when = wording.schedule(reminder, context)
    return Card(reminder.text, when, (calendar_link.button(reminder, context),))
