"""Marking a firing done, skipped or snoozed, and saying what was marked."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from functions.reminders import changing, periods, quota
from functions.reminders.arguments import ReminderArguments
from functions.reminders.changing import Kept
from functions.reminders.kinds import Dose, Reminder, wording
from functions.reminders.kinds.reminder import LOG_SECONDS, State
from functions.reminders.kinds.reserving import DAY_SECONDS
from functions.reminders.kinds.rules import Rule
from functions.reminders.kinds.second_dose import NEAR_SECONDS
from functions.reminders.kinds.wordings import Wordings
from functions.reminders.reading import Change, Period
from functions.reminders.validation import UnusableError, checked
from shared.context import Context
from shared.outcomes import Answer, Card, StepError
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


@dataclass(frozen=True)
class Mark:
    """The answer to one firing of a reminder."""

    record: Kept
    due: float
    state: State
    minutes: int = 0
    """For a snooze."""
    done_at: float = 0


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
    state = _STATES[arguments.action]
    return mark([Mark(record, float(due), state, sum(map(int, minutes)))], context)


def _by_released_button(step: Step, context: Context) -> Answer:
    """A card that release 1.1 sent does not say which reminder it was."""
    if not (minutes := ReminderArguments.of(step).minutes):
        return Answer(context.texts("dose.not_logged"))
    rule = Rule("once", math.ceil(context.turn.at) + minutes * 60)
    return changing.commit(context, [changing.new(step.request, rule, context)])


def said(record: Kept, change: Change, state: State, context: Context) -> Mark:
    done_at, zone = 0.0, record.value.rule.zone_or(context.settings.zone)
    if state == "done" and ":" in change.done_at:
        with checked():
            done_at = datetime.fromisoformat(change.done_at).replace(tzinfo=zone).timestamp()
        if not context.turn.at - LOG_SECONDS < done_at < context.turn.at:
            done_at = 0
    due = _firing_meant(record, change.only_on, state, done_at, context)
    return Mark(record, due, state, change.minutes if state == "snoozed" else 0, done_at)


def _firing_meant(
    record: Kept, named: str, state: State, done_at: float, context: Context
) -> float:
    """The firing that words refer to: the one named, or else the nearest to when it was done."""
    now, zone = context.turn.at, context.settings.zone
    until = now if state == "snoozed" else now + EARLY_SECONDS
    near = taken = done_at or now
    after = near - (DAY_SECONDS if record.value.rule.repeats else LOG_SECONDS)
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
        near = taken
        if not after < near <= until and len(found) > 1:
            raise UnusableError("dose.ask_which", text=record.value.text)
    if not found:
        raise UnusableError("dose.ask_which", text=record.value.text)
    nearest = min(found, key=lambda at: abs(at - near))
    last = max((at for at in found if at <= taken), default=0)
    if last and nearest > taken and ":" not in named:
        # Marking the later one silences it, or its alert, and they may have meant the last.
        too_early, late = nearest - taken > EARLY_SECONDS, taken - last < LATE_SECONDS
        unanswered = not context.records(Dose).get(Dose.id_of(record.id, last))
        if (unanswered and (late or too_early)) or (too_early and nearest > now):
            raise UnusableError("dose.ask_which", text=record.value.text)
    return nearest


def mark(marks: list[Mark], context: Context) -> Answer:
    snoozes = any(each.state == "snoozed" for each in marks)
    if snoozes and (why := _why_no_snooze(context)):
        return Answer(why)
    shown = [_marked(each, context) for each in marks]
    notes = quota.running_low(context) if snoozes else ()
    if context.draft.operations:
        shown[-1] = replace(shown[-1], buttons=(context.undo_button,))
    if context.draft.operations and context.tainted:  # A proposal shows a dose without its name.
        names = context.texts("common.comma").join(_text_then(m, context) for m in marks)
        notes = (context.texts("dose.proposed", names=names), *notes)
    return Answer(notes=notes, cards=tuple(shown))


def _marked(mark: Mark, context: Context) -> Card:
    doses, texts, state = context.records(Dose), context.texts, mark.state
    if state == "snoozed" and not 0 < mark.minutes <= MAX_SNOOZE_MINUTES:
        raise UnusableError("dose.ask_how_long")
    until = max(context.turn.at + mark.minutes * 60, context.reader.now) if mark.minutes else 0
    dose = Dose(mark.record.id, mark.due, state, context.turn.at, math.ceil(until), mark.done_at)
    old = doses.get(id := Dose.id_of(mark.record.id, mark.due))
    if not old:
        doses.add(dose, id)
    elif old.value.state != "done" if state == "snoozed" else old.value.state != state:
        doses.edit(old, dose)
    elif mark.done_at not in (0, old.value.done_at):
        dose = doses.edit(old, replace(old.value, done_at=mark.done_at)).value
    else:  # The first time stands, and a stray snooze must not ask for a second pill.
        dose = old.value
    key = "dose.already" if old and dose is old.value else f"marked.{state}"
    lines = [dose.line(context.reader)]
    lines += [texts("dose.will_not_fire")] * (mark.due > context.reader.now)
    title = f"{_ICONS[dose.state]} {texts(key, text=_text_then(mark, context))}"
    return Card(title, "\n".join(lines))


def _text_then(mark: Mark, context: Context) -> str:
    return context.derived(Wordings, mark.record.id).at(mark.due, mark.record.value.text)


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
    span = periods.span(period, today, zone, latest=today)
    start, end = span.start, span.end
    kept_since = max(start, reader.now - LOG_SECONDS)
    doses = {
        (d.value.reminder, d.value.due): d.value
        for d in context.records(Dose).between(kept_since, end if end <= reader.now else None)
    }

    blocks, unknown = [], False
    for record in meant or context.records(Reminder).between(kept_since):
        # Whether a conditional one fired is not kept, so only its answers are shown.
        counts = record.value.role == "reminder"
        fired = (
            record.value.firings(kept_since - 1, min(end - 1, reader.now), zone) if counts else []
        )
        times = {*fired, *(due for id, due in doses if id == record.id)}
        by_text: dict[str, dict[float, Dose | None]] = {}
        for at in sorted(filter(span.in_hours, times)):
            dose = doses.get((record.id, at))
            worded = context.derived(Wordings, record.id)
            text = worded.at(min(at, dose.at) if dose else at, record.value.text)
            by_text.setdefault(text, {})[at] = dose
            unknown |= not dose
        blocks += [_block(text, answers, context) for text, answers in by_text.items()]
    notes = [texts("dose.unknown_is_not_missed")] * unknown
    notes += [texts("dose.too_old", days=LOG_SECONDS // DAY_SECONDS)] * (start < kept_since)
    heading = texts("dose.period" if blocks else "dose.none", span=span.name)
    return Answer("\n\n".join([heading, *blocks]), notes=tuple(notes))


def _block(text: str, answers: dict[float, Dose | None], context: Context) -> str:
    texts, reader = context.texts, context.reader
    states = {at: dose.state if dose else "unknown" for at, dose in answers.items()}
    counts = Counter(states.values())
    totals = [texts(f"dose.count_{name}", count=counts[name]) for name in _ICONS if counts[name]]
    lines = [
        texts(
            "dose.totals",
            text=text,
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
