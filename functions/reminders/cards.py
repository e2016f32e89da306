"""Reminders as cards. Their buttons are on the card, where the next message does not hide them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from functions.reminders import calendar_link
from functions.reminders.arguments import ReminderArguments, tap
from functions.reminders.kinds import Dose, Reminder, wording
from functions.reminders.kinds.agenda import Agenda
from functions.reminders.kinds.released import Kind
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Button, Card, Picker
from shared.records import Record

SNOOZES = {"button.snooze_short": 10, "button.snooze_long": 60}
_ICONS = {"reminder": "⏰", "request": "📬"}


def pending(record: Record[Reminder], context: Context, number: int = 0) -> Card:
    reminder, reader = record.value, context.reader
    due = reminder.next_after(reader.now, context.settings.zone) or reader.now
    times = (wording.local(each, reminder.rule, reader) for each in (due, reader.now))
    picker = Picker(*(f"{each:%Y-%m-%dT%H:%M}" for each in times))
    answered = Dose.id_of(record.id, due) in context.derived(Agenda).answered
    return Card(
        f"{number}. " * bool(number) + f"{_ICONS[reminder.kind]} {reminder.text}",
        "\n".join([reminder.schedule(reader), *[context.texts("dose.answered_ahead")] * answered]),
        (
            tap(context, "button.cancel_reminder", "cancel", record.id),
            replace(tap(context, "button.change_time", "move", record.id), picker=picker),
            calendar_link.button(reminder, context),
        ),
    )


def listing(
    reminders: list[Record[Reminder]],
    context: Context,
    heading: str = "",
    only: Sequence[Record[Reminder]] = (),
) -> Answer:
    """With `only` some shown, each keeps its number in the whole list, as the model has it."""
    if not reminders:
        return Answer(context.texts("reminders.none"))
    numbered = enumerate(reminders, 1)
    cards = (pending(each, context, n) for n, each in numbered if each in (only or reminders))
    heading = heading or context.texts("reminders.listed", count=len(reminders))
    return Answer(heading, cards=tuple(cards))


def for_calendar(reminder: Reminder, context: Context) -> Card:
    """For one that cannot be set."""
    when = reminder.schedule(context.reader)
    return Card(reminder.text, when, (calendar_link.button(reminder, context),))


def fired(record: Record[Reminder], due: float, when: str, context: Context) -> Card:
    ids = (record.id, f"{due:.0f}")
    buttons = [
        tap(context, "button.done", "done", *ids),
        *(tap(context, label, "snooze", *ids, str(minutes)) for label, minutes in SNOOZES.items()),
    ]
    if record.value.rule.repeats:
        buttons.append(tap(context, "button.skip", "skip", *ids))
        buttons.append(tap(context, "button.stop_series", "cancel", record.id))
    return Card(f"{_ICONS['reminder']} {record.value.text}", when, tuple(buttons))


def pick_a_time(text: str, kind: Kind, context: Context, day: str = "") -> Button:
    """Sets a new reminder, for when the request had no usable time. It opens on a usable one."""
    now = context.local_time()
    initial = f"{now + timedelta(minutes=90):%Y-%m-%dT%H:00}"
    with suppress(ValueError):
        initial = max(initial, f"{date.fromisoformat(day)}T09:00")
    add = button("button.pick_time", "pick", context, text, is_request=kind == "request")
    return replace(add, picker=Picker(initial, f"{now + timedelta(minutes=1):%Y-%m-%dT%H:%M}"))


def button(
    label: str, command: str, context: Context, request: str = "", **arguments: Any
) -> Button:
    language = Common.of(context.step).language
    asked = ReminderArguments(command, language=language, outside=context.tainted, **arguments)
    step = asked.step(request)
    return Button(context.texts(label), (step,), once=False)
