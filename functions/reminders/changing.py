"""Setting, changing and cancelling reminders. Every way of asking for that ends here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from functions.reminders import cards, quota
from functions.reminders.kinds import Dose, Reminder, rules, second_dose
from functions.reminders.kinds.agenda import Agenda
from functions.reminders.kinds.reminder import MAX_TEXT_CHARS, MIN_GAP_MINUTES
from functions.reminders.kinds.reserving import DAY_SECONDS, NoRoomError
from functions.reminders.kinds.rules import Rule
from functions.reminders.validation import UnusableError
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Card, StepError
from shared.records import Record
from shared.records.draft import Draft

MAX_UNCONFIRMED = 2
"""Cancelling more than this many at once has to be confirmed."""
RECENT_SECONDS = 7 * DAY_SECONDS
MAX_RECENT = 20

Kept = Record[Reminder]


def listed(context: Context) -> tuple[list[Kept], list[Kept]]:
    """Those that are pending, soonest first, and those that have lately ended, latest first."""
    found = list(context.records(Reminder).between(context.reader.now - RECENT_SECONDS))
    due = {id: alarm.next for id, alarm in context.derived(Agenda).alarms.items() if alarm.next}
    pending = sorted((each for each in found if each.id in due), key=lambda each: due[each.id])
    return pending, [each for each in reversed(found) if each.id not in due][:MAX_RECENT]


def deleted_too(ids: Sequence[str], draft: Draft) -> list[Kept]:
    """To name those that have just ended. What was erased is not among them."""
    found = draft.archive.stored(Reminder.kind_name(), ids).values()
    return [record for each in found if (record := each.last_record(Reminder))]


def new(text: str, rule: Rule, context: Context, **fields: Any) -> Reminder:
    """Checked, and not yet stored. It counts from when the user asked, however late that is."""
    turn, language = context.turn, Common.of(context.step).language
    reminder = Reminder(text, rule, turn.at, language=language)
    return _checked(_in_own_words(replace(reminder, **fields), context), context)


def edited(old: Reminder, context: Context, rule: Rule | None = None, **fields: Any) -> Reminder:
    reminder = replace(old, **fields)
    if reminder.text != old.text:
        _in_own_words(reminder, context)
    if rule and (rule != old.rule or old.cancelled):
        at = max(context.turn.at, old.since)
        reminder = reminder.from_then_on(at, context.settings.zone, rule=rule, cancelled=False)
    return _checked(reminder, context)


def _in_own_words(reminder: Reminder, context: Context) -> Reminder:
    """A request runs as if it had been typed, so no page or photo may have worded it."""
    if reminder.kind == "request" and context.tainted:
        raise StepError("reminders.request_from_outside")
    return reminder


def _checked(reminder: Reminder, context: Context) -> Reminder:
    rule, at, gap = reminder.rule, context.turn.at, MIN_GAP_MINUTES[reminder.role]
    if not reminder.text:
        raise UnusableError("reminders.ask_what")
    if len(reminder.text) > MAX_TEXT_CHARS:
        raise StepError("reminders.too_long", limit=MAX_TEXT_CHARS)
    due = reminder.next_after(at, context.settings.zone)
    if due - at > rules.MAX_YEARS * 366 * DAY_SECONDS:
        raise UnusableError("reminders.too_far", years=rules.MAX_YEARS)
    if not due and rule.repeats:
        raise UnusableError("reminders.never_due")
    if not due:
        raise UnusableError("reminders.past", at=rule.start)
    if rules.shortest_gap(rule) < gap:
        raise UnusableError(f"often.{reminder.role}", minutes=gap)
    return reminder


def commit(
    context: Context,
    added: Sequence[Reminder] = (),
    changed: Sequence[tuple[Kept, Reminder]] = (),
    cancelled: Sequence[Kept] = (),
) -> Answer:
    """All of it or, if its pushes cannot be had, none."""
    records, texts = context.records(Reminder), context.texts
    doses = context.records(Dose)
    changed = [(old, second_dose.skipped(old, new, doses, context.reader)) for old, new in changed]
    wanted = [*added, *(value for _, value in changed)]
    offer = tuple(cards.for_calendar(each, context) for each in wanted)
    if wanted and (why := quota.refusal(context)):
        return Answer(why, cards=offer)
    if wanted:
        quota.refresh(context)
    planned = context.derived(Agenda)
    watched = {id for each in planned.watchers.values() for id in each.reminders}
    watched &= {id for id, alarm in planned.alarms.items() if alarm.next}
    try:
        # In this order, so that the pushes which one gives up are there for the next.
        for each in cancelled:
            _cancel(each, context)
        saved = [after for old, value in changed if (after := records.edit(old, value)) != old]
        saved += [records.add(each) for each in added]
    except NoRoomError as error:
        context.draft.discard()
        return Answer(quota.no_room(error, context), cards=offer)
    context.draft.ask_first = len(cancelled) > MAX_UNCONFIRMED
    lines = [texts("reminders.cancelled", text=each.value.text) for each in cancelled]
    told = (texts("care.ends_too"),) * any(each.id in watched for each in cancelled)
    if not saved:  # With no lines either, the core says that nothing changed.
        receipt = [Card(each, buttons=(context.undo_button,)) for each in lines[-1:]]
        return Answer("\n".join(lines[:-1]), notes=told, cards=tuple(receipt))
    lines.append(texts("reminders.set" if added else "reminders.moved"))
    shown = [cards.pending(each, context) for each in saved]
    shown[-1] = replace(shown[-1], buttons=(*shown[-1].buttons, context.undo_button))
    same_cost = {old.id for old, new in changed if replace(new, text=old.value.text) == old.value}
    notes = quota.notes([each.value for each in saved if each.id not in same_cost], context)
    return Answer("\n".join(lines), notes=(*told, *notes), cards=tuple(shown))


def _cancel(record: Kept, context: Context) -> None:
    records = context.records(Reminder)
    if ended := record.value.ended(context.reader):
        records.edit(record, ended, ends_it=True)
    else:
        records.delete(record)
