"""Reminders and scheduled requests: setting them by words, command or button, and firing them."""

import math
from collections.abc import Callable
from datetime import datetime
from zoneinfo import ZoneInfo

from functions.reminders import alarms, cards, changing, departures, firing, in_words, rules, typed
from functions.reminders.arguments import ReminderArguments
from functions.reminders.book import Kind, Reminder
from functions.reminders.changing import UnusableError
from functions.reminders.reading import Change
from functions.reminders.rules import Rule
from shared.context import Context
from shared.outcomes import Answer, Outcome
from shared.turns import Step


def run(step: Step, context: Context) -> Outcome:
    command = ReminderArguments.of(step).command
    # Otherwise a scheduled request could schedule itself, without end.
    if context.turn.unprompted and command not in ("fire", "reminders", "ended"):
        return Answer(context.texts("reminders.only_when_asked"))
    try:
        act = _COMMANDS[command] if command else in_words.run
        return act(step, context)
    except UnusableError as problem:
        return Answer(context.texts(problem.key, **problem.values))


def _remind(step: Step, context: Context) -> Outcome:
    if not step.request:
        show = cards.button("button.my_reminders", "reminders", context)
        return Answer(context.texts("reminders.usage"), buttons=(show,))
    if not (found := typed.split(step.request)):
        return in_words.run(step, context)
    when, text = found
    change = Change("add", text=text, when=when)
    return in_words.carry_out((change,), changing.read(context), context)


def _list(step: Step, context: Context) -> Answer:
    book = changing.read(context)
    alarms.mend(context.services.unfenced, context.turn.chat, book, context.turn.id)
    return cards.listing(book.pending, context)


def _cancel(step: Step, context: Context) -> Answer:
    if not (meant := _meant(step, context)):
        return Answer(context.texts("reminders.gone"))
    return changing.commit(context, cancelled=meant)


def _move(step: Step, context: Context) -> Answer:
    if not (meant := _meant(step, context)):
        return Answer(context.texts("reminders.gone"))
    old = meant[0]
    zone = old.rule.zone_or(context.settings.zone)
    rule = rules.moved(old.rule, datetime.fromtimestamp(old.due, zone), _picked(context, zone))
    return changing.commit(context, changed=[changing.edited(old, context, rule=rule)])


def _pick(step: Step, context: Context) -> Answer:
    kind: Kind = "request" if ReminderArguments.of(step).is_request else "reminder"
    try:
        rule = Rule("once", _picked(context, context.settings.zone).timestamp())
        return changing.commit(context, [changing.new(kind, step.request, rule, context)])
    except UnusableError as problem:
        # The picker was a quick reply, which LINE has taken away by now.
        again = cards.pick_a_time(step.request, kind, context)
        return Answer(context.texts(problem.key, **problem.values), buttons=(again,))


def _snooze(step: Step, context: Context) -> Answer:
    """A new reminder, so a series keeps its own times."""
    rule = Rule("once", math.ceil(context.turn.at) + ReminderArguments.of(step).minutes * 60)
    return changing.commit(context, [changing.new("reminder", step.request, rule, context)])


def _done(step: Step, context: Context) -> Answer:
    return Answer(context.texts("reminders.done"))


def _meant(step: Step, context: Context) -> list[Reminder]:
    ids = ReminderArguments.of(step).ids
    return [each for each in changing.read(context).pending if each.id in ids]


def _picked(context: Context, zone: ZoneInfo) -> datetime:
    try:
        return datetime.strptime(context.turn.picked, "%Y-%m-%dT%H:%M").replace(tzinfo=zone)
    except ValueError:
        raise UnusableError("reminders.not_picked") from None


_COMMANDS: dict[str, Callable[[Step, Context], Outcome]] = {
    "remind": _remind,
    "reminders": _list,
    "cancel": _cancel,
    "move": _move,
    "pick": _pick,
    "snooze": _snooze,
    "done": _done,
    "left": departures.bot_left,
    "member_left": departures.member_left,
    "ended": departures.tell_the_group,
    "fire": firing.fire,
    "sweep": alarms.sweep,
}
