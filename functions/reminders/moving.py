"""Moving a reminder to a time that was picked. For a series that needs a question first."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from functions.reminders import cards, changing, editing, questions
from functions.reminders.arguments import ReminderArguments
from functions.reminders.changing import Kept
from functions.reminders.kinds import Reminder, wording
from functions.reminders.kinds.rules import Rule
from functions.reminders.validation import UnusableError
from shared.context import Context
from shared.outcomes import Outcome, StepError
from shared.turns import Step


def picked(context: Context, zone: ZoneInfo) -> datetime:
    try:
        return datetime.strptime(context.turn.picked, "%Y-%m-%dT%H:%M").replace(tzinfo=zone)
    except ValueError:
        raise UnusableError("reminders.not_picked") from None


def by_picker(step: Step, context: Context) -> Outcome:
    old = _meant(step, context)
    due = _due(old, context)
    words = context.texts("reminders.move_words", text=old.value.text)
    try:
        to = picked(context, old.value.rule.zone_or(context.settings.zone)).timestamp()
        if old.value.rule.repeats and to != due:
            return offer(old, to, context, words)
        return _save(
            old, old.value.rule if to == due else replace(old.value.rule, start=to), context
        )
    except UnusableError as problem:
        return questions.ask(problem, context, words=words)


def offer(old: Kept, to: float, context: Context, words: str = "") -> Outcome:
    """Asks whether the series' next firing moves, or all of them."""
    if to <= context.turn.at:
        raise UnusableError("reminders.past", at=to)
    due = _due(old, context)
    texts, rule = context.texts, _all_moved(old, due, to, context)
    if rule is None:
        return _save(old, _one_moved(old, due, to, context), context)
    was, new = (wording.moment(each, old.value.rule, context.reader) for each in (due, to))
    question = [
        texts("reminders.ask_this_or_all", text=old.value.text, old=was, new=new),
        texts("reminders.all_would_be", rule=wording.spelled(rule, texts)),
    ]
    buttons = (
        cards.button(f"button.{command}", command, context, ids=(old.id,), due=due, to=to)
        for command in ("move_one", "move_all")
    )
    choices = tuple(replace(each, once=True, choice="move") for each in buttons)
    said = "\n".join([words or context.own_words, f"{was} → {new}"])
    return questions.resumable("\n".join(question), context, choices, words=said, ids=(old.id,))


def one(step: Step, context: Context) -> Outcome:
    old, arguments = _meant(step, context), _still_ahead(step, context)
    return _save(old, _one_moved(old, arguments.due, arguments.to, context), context)


def whole_series(step: Step, context: Context) -> Outcome:
    old, arguments = _meant(step, context), _still_ahead(step, context)
    if not (rule := _all_moved(old, arguments.due, arguments.to, context)):
        raise UnusableError("reminders.ask_how")
    return _save(old, rule, context)


def _still_ahead(step: Step, context: Context) -> ReminderArguments:
    arguments = ReminderArguments.of(step)
    if arguments.to <= context.turn.at:
        raise UnusableError("reminders.past", at=arguments.to)
    return arguments


def _one_moved(old: Kept, due: float, to: float, context: Context) -> Rule:
    return editing.with_moved(old.value.rule, [due], [to], context.local_time())


def _all_moved(old: Kept, due: float, to: float, context: Context) -> Rule | None:
    zone = old.value.rule.zone_or(context.settings.zone)
    return editing.with_all_moved(
        old.value.rule, *(datetime.fromtimestamp(at, zone) for at in (due, to))
    )


def _save(old: Kept, rule: Rule, context: Context) -> Outcome:
    return changing.commit(context, changed=[(old, changing.edited(old.value, context, rule))])


def _meant(step: Step, context: Context) -> Kept:
    found = context.records(Reminder).get(ReminderArguments.of(step).ids[0])
    if not found or not _due(found, context):
        raise StepError("reminders.gone")
    return found


def _due(record: Kept, context: Context) -> float:
    return record.value.next_after(context.turn.at, context.settings.zone)
