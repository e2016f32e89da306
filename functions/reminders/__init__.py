"""Reminders and scheduled requests: setting them by words, command or button, and firing them."""

from collections.abc import Callable

from functions.reminders import (
    cards,
    care,
    changing,
    departures,
    doses,
    firing,
    in_words,
    moving,
    questions,
    quota,
    sharing,
    ticking,
    typed,
)
from functions.reminders.arguments import ReminderArguments, tap
from functions.reminders.kinds import Reminder
from functions.reminders.kinds.agenda import Agenda, arm
from functions.reminders.kinds.released import Kind
from functions.reminders.kinds.rules import Rule
from functions.reminders.reading import Change
from functions.reminders.ticking import tick
from functions.reminders.validation import UnusableError
from shared.context import Context
from shared.outcomes import NOTHING, Answer, Outcome, StepError
from shared.text.folding import trim
from shared.turns import Step

__all__ = ["run", "tick"]
_UNPROMPTED = ("fire", "show", "ended", "reminders", "doses", "pushes")


def run(step: Step, context: Context) -> Outcome:
    arguments = ReminderArguments.of(step)
    command = arguments.action if arguments.command == "tap" else arguments.command
    # Otherwise a scheduled request could schedule itself, without end.
    if context.turn.unprompted and command not in _UNPROMPTED:
        return Answer(context.texts("reminders.only_when_asked"))
    act = (_TAPS if arguments.command == "tap" else _COMMANDS).get(command)
    if act is None and context.turn.quiet:  # A timer for work that an earlier release had.
        return NOTHING
    if act is None or (arguments.command == "tap" and not arguments.ids):
        raise StepError("notice.button_expired")
    try:
        return act(step, context)
    except UnusableError as problem:
        context.draft.discard()
        return questions.ask(problem, context)


def _remind(step: Step, context: Context) -> Outcome:
    if not step.request:
        show = tap(context, "button.my_reminders", "reminders", "all")
        return Answer(context.texts("reminders.usage"), buttons=(show,))
    if not (found := typed.split(step.request)):
        return in_words.run(step, context)
    when, text = found
    return in_words.carry_out((Change("add", text=text, when=when),), context, [], [])


def _list(step: Step, context: Context) -> Answer:
    arm(context.draft.services, context.derived(Agenda))  # In case no tick has come.
    return cards.listing(changing.listed(context)[0], context)


def _cancel(step: Step, context: Context) -> Answer:
    found = context.records(Reminder).get_all(ReminderArguments.of(step).ids)
    if not (meant := [each for each in found if not each.value.cancelled]):
        return Answer(context.texts("reminders.gone"))
    return changing.commit(context, cancelled=meant)


def _pick(step: Step, context: Context) -> Outcome:
    kind: Kind = "request" if ReminderArguments.of(step).is_request else "reminder"
    try:
        rule = Rule("once", moving.picked(context, context.settings.zone).timestamp())
        return changing.commit(context, [changing.new(step.request, rule, context, kind=kind)])
    except UnusableError as problem:
        # The picker was a quick reply, which LINE has taken away by now.
        return questions.ask(problem, context, (cards.pick_a_time(step.request, kind, context),))


def _name(step: Step, context: Context) -> Outcome:
    """The answer to "what should I remind you of?", after /remind with only a time."""
    arguments = ReminderArguments.of(step)
    text = trim(arguments.answer or "")
    if typed.may_hold_a_time(text) or arguments.to <= context.turn.at:
        return in_words.run(step, context)
    return changing.commit(context, [changing.new(text, Rule("once", arguments.to), context)])


_Action = Callable[[Step, Context], Outcome]
_ON_REMINDERS: dict[str, _Action] = {
    "reminders": _list,
    "cancel": _cancel,
    "move": moving.by_picker,
    "done": doses.by_tap,
    "snooze": doses.by_tap,
}
_TAPS: dict[str, _Action] = {
    **_ON_REMINDERS,
    "skip": doses.by_tap,
    "confirm": care.confirm,
    "unlink": care.unlink,
    "leave": care.leave,
    "release": quota.ask_to_release,
}
"""Their data can be typed, so each checks for itself that the user may do it."""
_COMMANDS: dict[str, _Action] = {
    **_ON_REMINDERS,
    "": in_words.run,
    "remind": _remind,
    "doses": doses.last_week,
    "care": care.command,
    "share": sharing.by_button,
    "invite": sharing.by_button,
    "extend": sharing.by_button,
    "is_relative": sharing.is_relative,
    "pushes": quota.show,
    "released": quota.release,
    "move_one": moving.one,
    "move_all": moving.whole_series,
    "pick": _pick,
    "name": _name,
    "left": departures.bot_left,
    "member_left": departures.member_left,
    "ended": departures.tell_the_group,
    "fire": firing.fire,
    "show": firing.show,
    "attend": ticking.attend_to_batch,
}
