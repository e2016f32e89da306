"""Marking a firing done, skipped or snoozed, and saying what was marked."""

import math
from collections import Counter
from datetime import date, datetime, timedelta

from functions.reminders import changing, quota
from functions.reminders.arguments import ReminderArguments
from functions.reminders.changing import Kept
from functions.reminders.kinds import Dose, Reminder, rules, wording
from functions.reminders.kinds.reminder import LOG_SECONDS, State
from functions.reminders.kinds.reserving import DAY_SECONDS
from functions.reminders.kinds.rules import Rule
from functions.reminders.kinds.second_dose import NEAR_SECONDS
from functions.reminders.reading import Period
from functions.reminders.validation import UnusableError, checked
from shared.context import Context
from shared.outcomes import Answer, StepError
from shared.turns import Step

EARLY_SECONDS = 2 * 3600
"""How long before a firing "I have taken it" can mean that one."""
LATE_SECONDS = 6 * 3600
"""How long after an unanswered firing it may as well mean that one."""
MAX_SNOOZE_MINUTES = 24 * 60
MAX_LINES = 21
"""For one reminder. Over this many firings, only those not marked done are listed."""
_STATES: dict[str, State] = {"done": "done", "skip": "skipped", "snooze": "snoozed"}
_ICONS = {"done": "✅", "skipped": "⏭️", "snoozed": "💤", "unknown": "❔"}

Mark = tuple[Kept, float, State, int]
"""A reminder, one of its firings, the answer to it and, for a snooze, the minutes."""


def by_tap(step: Step, context: Context) -> Answer:
    arguments = ReminderArguments.of(step)
    if not arguments.action:
        return _by_released_button(step, context)
    id, due, *minutes = arguments.ids
    record = context.records(Reminder).get(id)
    if not record or (minutes and record.value.cancelled):
        raise StepError("reminders.gone")
    if float(due) + LOG_SECONDS < context.turn.at:
        raise StepError("dose.too_old", days=LOG_SECONDS // DAY_SECONDS)
    return mark([(record, float(due), _STATES[arguments.action], sum(map(int, minutes)))], context)


def _by_released_button(step: Step, context: Context) -> Answer:
    """A card that release 1.1 sent does not say which reminder it was."""
    if not (minutes := ReminderArguments.of(step).minutes):
        return Answer(context.texts("dose.not_logged"))
    rule = Rule("once", math.ceil(context.turn.at) + minutes * 60)
    return changing.commit(context, [changing.new(step.request, rule, context)])


def firing_meant(record: Kept, named: str, state: State, context: Context) -> float:
    """The firing that words refer to: the one named, or else the nearest."""
    now, zone = context.turn.at, context.settings.zone
    until = now if state == "snoozed" else now + EARLY_SECONDS
    near, after = now, now - (DAY_SECONDS if record.value.rule.repeats else LOG_SECONDS)
    if named:
        with checked():
            near = (
                datetime.fromisoformat(named)
                .replace(tzinfo=record.value.rule.zone_or(zone))
                .timestamp()
            )
        if ":" in named:
            after, end, until = near - NEAR_SECONDS, near + NEAR_SECONDS, now + DAY_SECONDS
        else:
            after, end = near - 1, near + DAY_SECONDS - 1
        # A bill can be paid days before it is due.
        ahead = now < near < now + LOG_SECONDS and state != "snoozed"
        until = end if ahead else min(end, until)
    found = record.value.firings(min(max(after, now - LOG_SECONDS), until), until, zone)
    if named and ":" not in named:
        near = now
        if not after < now <= until and len(found) > 1:
            raise UnusableError("dose.ask_which", text=record.value.text)
    if not found:
        raise UnusableError("dose.ask_which", text=record.value.text)
    nearest = min(found, key=lambda at: abs(at - near))
    if nearest > now and ":" not in named:
        # Marking the coming one silences it, and they may have meant the last.
        recent = [Dose.id_of(record.id, at) for at in found if now - LATE_SECONDS < at <= now]
        if recent and not context.records(Dose).get(recent[-1]):
            raise UnusableError("dose.ask_which", text=record.value.text)
    return nearest


def mark(marks: list[Mark], context: Context) -> Answer:
    doses, texts, lines = context.records(Dose), context.texts, []
    snoozes = any(state == "snoozed" for _, _, state, _ in marks)
    if snoozes and (why := _why_no_snooze(context)):
        return Answer(why)
    for record, due, state, minutes in marks:
        if state == "snoozed" and not 0 < minutes <= MAX_SNOOZE_MINUTES:
            raise UnusableError("dose.ask_how_long")
        until = max(context.turn.at + minutes * 60, context.reader.now) if minutes else 0
        dose = Dose(record.id, due, state, context.turn.at, math.ceil(until))
        old = doses.get(Dose.id_of(record.id, due))
        if not old:
            doses.add(dose, Dose.id_of(record.id, due))
        elif old.value.state != "done" if state == "snoozed" else old.value.state != state:
            doses.edit(old, dose)
        else:  # The first time stands, and a stray snooze must not ask for a second pill.
            dose = old.value
        key = "dose.already" if old and dose is old.value else "dose.marked"
        icon, line = _ICONS[dose.state], dose.line(context.reader)
        lines.append(texts(key, icon=icon, text=record.value.text, line=line))
        lines += [texts("dose.will_not_fire")] * (due > context.reader.now)
    undo = (context.undo_button,) if context.draft.operations else ()
    notes = quota.running_low(context) if snoozes else ()
    return Answer("\n".join(lines), notes=notes, buttons=undo)


def _why_no_snooze(context: Context) -> str:
    if why := quota.refusal(context):
        return why
    left = quota.share_left(quota.refresh(context), context.turn.chat, context)
    return context.texts("quota.no_snooze") if left < 1 else ""


def last_week(step: Step, context: Context) -> Answer:
    first = context.local_time().date() - timedelta(days=6)
    return history([], Period(first_day=str(first)), context)


def history(meant: list[Kept], period: Period, context: Context) -> Answer:
    """What was answered to each firing of a period. With none `meant`, of every reminder."""
    texts, zone, reader = context.texts, context.settings.zone, context.reader
    today = context.local_time().date()
    with checked():
        first, last = (
            date.fromisoformat(d or str(today)) for d in (period.first_day, period.last_day)
        )
        first, last = min(first, last), min(max(first, last), today)
        hours = [
            rules.minutes_of(each) for each in (period.start or "00:00", period.end or "24:00")
        ]
    start, end = (rules.at_local(d, "00:00", zone) for d in (first, last + timedelta(days=1)))
    kept_since = max(start, reader.now - LOG_SECONDS)
    doses = {
        (d.value.reminder, d.value.due): d.value
        for d in context.records(Dose).between(kept_since, end if last < today else None)
    }

    def in_hours(at: float) -> bool:
        minute = rules.minutes_of(f"{datetime.fromtimestamp(at, zone):%H:%M}")
        return (
            (hours[0] <= minute <= hours[1])
            if hours[0] <= hours[1]
            else not hours[1] < minute < hours[0]
        )

    blocks, unknown = [], False
    for record in meant or context.records(Reminder).between(kept_since):
        # Whether a conditional one fired is not kept, so only its answers are shown.
        counts = record.value.role == "reminder"
        fired = (
            record.value.firings(kept_since - 1, min(end - 1, reader.now), zone) if counts else []
        )
        times = sorted(filter(in_hours, {*fired, *(due for id, due in doses if id == record.id)}))
        answers = {at: doses.get((record.id, at)) for at in times}
        blocks += [_block(record.value, answers, context)] if times else []
        unknown |= None in answers.values()
    span = " – ".join(dict.fromkeys(f"{each.month}/{each.day}" for each in (first, last)))
    notes = [texts("dose.unknown_is_not_missed")] * unknown
    notes += [texts("dose.too_old", days=LOG_SECONDS // DAY_SECONDS)] * (start < kept_since)
    heading = texts("dose.period" if blocks else "dose.none", span=span)
    return Answer("\n\n".join([heading, *blocks]), notes=tuple(notes))


def _block(reminder: Reminder, answers: dict[float, Dose | None], context: Context) -> str:
    texts, reader = context.texts, context.reader
    states = {at: dose.state if dose else "unknown" for at, dose in answers.items()}
    counts = Counter(states.values())
    totals = [texts(f"dose.count_{name}", count=counts[name]) for name in _ICONS if counts[name]]
    lines = [
        texts(
            "dose.totals",
            text=reminder.text,
            count=len(states),
            totals=texts("common.comma").join(totals),
        )
    ]
    listed = [at for at, state in states.items() if state != "done" or len(states) <= MAX_LINES]
    if len(listed) > MAX_LINES:
        lines.append(texts("dose.only_latest", count=MAX_LINES))
    for at in listed[-MAX_LINES:]:
        answer = dose.answer(reader) if (dose := answers[at]) else texts("dose.unknown")
        lines.append(f"{_ICONS[states[at]]} {wording.moment(at, Rule('once'), reader)} {answer}")
    return "\n".join(lines)
