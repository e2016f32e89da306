"""Reminders as cards. Their buttons are on the card, where the next message does not hide them."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from functions.reminders import calendar_link, wording
from functions.reminders.arguments import ReminderArguments
from functions.reminders.book import Kind, Reminder
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Button, Card, Picker

SNOOZES = {"button.snooze_short": 10, "button.snooze_long": 60}
_ICONS = {"reminder": "⏰", "request": "📬"}


def pending(reminder: Reminder, context: Context, mark: str = "") -> Card:
    due = wording.local(reminder.due, reminder.rule, context)
    now = context.local_time().astimezone(due.tzinfo)
    picker = Picker(f"{max(due, now):%Y-%m-%dT%H:%M}", f"{now:%Y-%m-%dT%H:%M}")
    move = button("button.change_time", "move", context, ids=(reminder.id,))
    return Card(
        f"{mark or _ICONS[reminder.kind]} {reminder.text}",
        wording.schedule(reminder, context),
        (
            button("button.cancel_reminder", "cancel", context, ids=(reminder.id,)),
            replace(move, picker=picker),
            calendar_link.button(reminder, context),
        ),
    )


def listing(reminders: list[Reminder], context: Context, heading: str = "") -> Answer:
    if not reminders:
        return Answer(context.texts("reminders.none"))
    cards = (
        pending(each, context, f"{number}. {_ICONS[each.kind]}")
        for number, each in enumerate(reminders, 1)
    )
    heading = heading or context.texts("reminders.listed", count=len(reminders))
    return Answer(heading, cards=tuple(cards))


def fired(reminder: Reminder, when: str, context: Context) -> Card:
    snoozes = (
        button(label, "snooze", context, reminder.text, minutes=minutes)
        for label, minutes in SNOOZES.items()
    )
    choices = (button("button.done", "done", context), *snoozes)
    buttons = [replace(each, once=True, choice="answered") for each in choices]
    if reminder.due:
        buttons.append(button("button.stop_series", "cancel", context, ids=(reminder.id,)))
    return Card(f"{_ICONS['reminder']} {reminder.text}", when, tuple(buttons))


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
    step = ReminderArguments(command, language=language, **arguments).step(request)
    return Button(context.texts(label), (step,), once=False)
