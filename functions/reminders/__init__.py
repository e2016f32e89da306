"""Reminders and scheduled requests: setting them by words, command or button, and firing them."""

import math
from collections.abc import Callable

from functions.reminders import (
    alarms,
    cards,
    changing,
    departures,
    firing,
    in_words,
    moving,
    questions,
    typed,
)
from functions.reminders.arguments import ReminderArguments
from functions.reminders.book import Kind, Reminder
from functions.reminders.reading import Change
from functions.reminders.rules import Rule
from functions.reminders.validation import UnusableError
from shared.context import Context
from shared.outcomes import Answer, Outcome
from shared.text.folding import trim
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
        return questions.ask(problem, context)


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


def _pick(step: Step, context: Context) -> Outcome:
    kind: Kind = "request" if ReminderArguments.of(step).is_request else "reminder"
    try:
        rule = Rule("once", moving.picked(context, context.settings.zone).timestamp())
        return changing.commit(context, [changing.new(kind, step.request, rule, context)])
    except UnusableError as problem:
        # The picker was a quick reply, which LINE has taken away by now.
        return questions.ask(problem, context, (cards.pick_a_time(step.request, kind, context),))


def _name(step: Step, context: Context) -> Outcome:
    """The answer to "what should I remind you of?", after /remind with only a time."""
    arguments = ReminderArguments.of(step)
    text = trim(arguments.answer or "")
    if typed.may_hold_a_time(text) or arguments.to <= context.turn.at:
        return in_words.run(step, context)
    return changing.commit(
        context, [changing.new("reminder", text, Rule("once", arguments.to), context)]
    )


def _snooze(step: Step, context: Context) -> Answer:
    """A new reminder, so a series keeps its own times."""
    rule = Rule("once", math.ceil(context.turn.at) + ReminderArguments.of(step).minutes * 60)
    return changing.commit(context, [changing.new("reminder", step.request, rule, context)])


def _done(step: Step, context: Context) -> Answer:
    return Answer(context.texts("reminders.done"))


def _meant(step: Step, context: Context) -> list[Reminder]:
    ids = ReminderArguments.of(step).ids
    return [each for each in changing.read(context).pending if each.id in ids]


_COMMANDS: dict[str, Callable[[Step, Context], Outcome]] = {
    "remind": _remind,
    "reminders": _list,
    "cancel": _cancel,
    "move": moving.by_picker,
    "move_one": moving.one,
    "move_all": moving.whole_series,
    "name": _name,
    "pick": _pick,
    "snooze": _snooze,
    "done": _done,
    "left": departures.bot_left,
    "member_left": departures.member_left,
    "ended": departures.tell_the_group,
    "fire": firing.fire,
    "sweep": alarms.sweep,
}
