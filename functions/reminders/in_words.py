"""Requests about reminders in plain words. A model reads them, and code carries them out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from functions.reminders import (
    cards,
    care,
    changing,
    doses,
    editing,
    moving,
    periods,
    questions,
    quota,
    reading,
    sharing,
    validation,
)
from functions.reminders.arguments import ReminderArguments
from functions.reminders.changing import Kept
from functions.reminders.kinds import Condition, Reminder
from functions.reminders.kinds.agenda import Agenda
from functions.reminders.reading import Change, Period, Reading, When
from functions.reminders.validation import UnusableError
from shared import briefing, subject
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Failure, Outcome, StepError
from shared.prompts import Part, own
from shared.text.folding import plain, trim
from shared.text.truncation import clip
from shared.turns import Step

LISTED_CHARS = 80
USUAL_TIME = "07:00"
_YEAR = re.compile(r"(?<![0-9])(20[0-9]{2}) ?年")
_USUAL_LEVELS = {"rain": 50, "cold": 15, "hot": 33}


@dataclass
class _Wanted:
    """A request's changes, checked and not yet made."""

    added: list[Reminder] = field(default_factory=list)
    changed: dict[str, tuple[Kept, Reminder]] = field(default_factory=dict)
    cancelled: dict[str, Kept] = field(default_factory=dict)
    marks: list[doses.Mark] = field(default_factory=list)
    watches: list[tuple[Change, list[Kept]]] = field(default_factory=list)


def run(step: Step, context: Context) -> Outcome:
    pending, ended = changing.listed(context)
    try:
        prompt = reading.prompt(_parts(pending, ended, context), _asked_at(context))
        read = context.generate(prompt).parsed(Reading)
    except StepError as error:
        cause = context.texts(error.key, **error.values)
        return Failure(f"{cause}\n{context.texts('reminders.without_model')}", error.retry)
    if read.topic == "other":
        return context.hand_back()
    # Someone with no reminders of their own can only mean those of the person whom they look after.
    theirs = context.derived(Agenda).watching and not (pending or ended)
    if read.topic == "relatives" or (theirs and all(c.action != "add" for c in read.changes)):
        return care.listing(context, only_waiting=True)
    if read.topic != "change" or not read.changes:
        return _look_up(read.topic == "history", read.period or Period(), pending, ended, context)
    changes, today = read.changes, str(_asked_at(context).date())
    if context.tainted:
        changes = tuple(_with_usual_time(each, today) for each in changes)
    outcome = carry_out(changes, context, pending, ended)
    if changes != read.changes and isinstance(outcome, Answer) and context.draft.operations:
        note = context.texts("reminders.usual_time", time=USUAL_TIME)
        return replace(outcome, notes=(note, *outcome.notes))
    return outcome


def _look_up(
    history: bool, period: Period, pending: list[Kept], ended: list[Kept], context: Context
) -> Answer:
    known = dict(enumerate([*pending, *(ended if history else ())], 1))
    meant = [known[n] for n in dict.fromkeys(period.numbers) if n in known]
    if period.name and not meant:
        return Answer(context.texts("reminders.no_such", name=clip(trim(period.name), 40)))
    if history:
        return doses.history(meant, period, context)
    if not period.first_day:
        heading = context.texts("reminders.found", count=len(meant)) if meant else ""
        return cards.listing(pending, context, heading, meant)
    now, zone = context.reader.now, context.settings.zone
    period = replace(period, last_day=period.last_day or period.first_day)
    span = periods.span(period, context.local_time().date(), zone, latest=date.max)
    meant = [each for each in meant or pending if span.has(each.value, now)]
    if not meant:
        return Answer(context.texts("reminders.none_then", span=span.name))
    heading = context.texts("reminders.then", span=span.name, count=len(meant))
    return cards.listing(pending, context, heading, meant)


def carry_out(
    changes: tuple[Change, ...], context: Context, pending: list[Kept], ended: list[Kept]
) -> Outcome:
    """All of the changes or, if one needs a question answered first, none."""
    wanted, known = _Wanted(), dict(enumerate([*pending, *ended], 1))
    changes = tuple(dict.fromkeys(changes))  # A model may repeat itself.
    for change in sorted(changes, key=lambda each: each.action == "watch"):
        meant = [known[n] for n in dict.fromkeys(change.numbers) if n in known]
        new = {*map(trim, change.new_texts)} if change.action == "watch" else set()
        unknown = {*change.numbers} - known.keys() or new - {each.text for each in wanted.added}
        if change.action != "add" and (unknown or not (meant or new)):
            return _which(change, pending, ended, wanted.added, context)
        try:
            if len(changes) == 1 and (choice := _this_or_all(change, meant, context)):
                return choice
            _gather(change if changes[1:] else _with_year(change, context), meant, wanted, context)
        except UnusableError as problem:
            name = "".join(each.value.text for each in meant[:1])
            return _ask(problem, change, len(changes) == 1, name, context)
    return _make(wanted, context)


def _which(
    change: Change, pending: list[Kept], ended: list[Kept], added: list[Reminder], context: Context
) -> Outcome:
    """The list's buttons cancel and move, so they are no way to answer anything else."""
    texts, live = context.texts, [e.value for e in pending + ended if not e.value.cancelled]
    live += added if change.action == "watch" else []
    if change.action in ("change", "cancel", "unskip") or not live:
        return cards.listing(pending, context, texts("reminders.which"))
    names = texts("common.comma").join(dict.fromkeys(clip(each.text, 20) for each in live))
    return questions.resumable(texts("dose.ask_reminder", names=names), context)


def _gather(change: Change, meant: list[Kept], wanted: _Wanted, context: Context) -> None:
    if change.other_condition:
        raise UnusableError("condition.declined")
    if change.lacks_place and (change.kind == "request" or change.weather):
        raise UnusableError("reminders.ask_where")
    if change.unknown_day:
        raise UnusableError("reminders.ask_date", day=clip(trim(change.unknown_day), 40))
    match change.action:
        case "add":
            rule = validation.rule_from(change.when, _asked_at(context))
            condition = _condition(change)
            kind = "reminder" if condition else change.kind or "reminder"
            fields = {"kind": kind, "condition": condition}
            wanted.added.append(changing.new(trim(change.text), rule, context, **fields))
        case "watch":
            new = [each for each in wanted.added if each.text in map(trim, change.new_texts)]
            if any(each.role != "reminder" for each in [*(e.value for e in meant), *new]):
                raise UnusableError("care.ask_which")
            wanted.watches.append((change, meant))
        case "done" | "skipped" | "snoozed" as state:
            wanted.marks += [doses.said(each, change, state, context) for each in meant]
        case _:
            for each in meant:
                if change.action != "cancel" or (change.only_on and each.value.rule.repeats):
                    value = wanted.changed.get(each.id, (each, each.value))[1]
                    wanted.changed[each.id] = (each, _changed(value, change, context))
                elif not each.value.cancelled:
                    wanted.cancelled[each.id] = each


def _make(wanted: _Wanted, context: Context) -> Answer:
    answers, draft = [], context.draft
    if wanted.added or wanted.changed or wanted.cancelled or not (wanted.marks or wanted.watches):
        changed = [each for id, each in wanted.changed.items() if id not in wanted.cancelled]
        answers.append(
            changing.commit(context, wanted.added, changed, [*wanted.cancelled.values()])
        )
        if wanted.added and not draft.operations:  # It was refused.
            return answers[0]
    if wanted.marks:
        answers.append(doses.mark(wanted.marks, context))
    added = (after for _, (before, after) in draft.operations if after and not before)
    new = [e for e in added if isinstance(e.value, Reminder) and e.value.role == "reminder"]
    series = tuple(each.id for each in new if each.value.rule.repeats)
    if wanted.watches:
        answers += _share(wanted.watches, new, context)
    elif series and context.derived(Agenda).watchers:
        offer = cards.button("button.share", "share", context, ids=series)
        answers.append(Answer(notes=(context.texts("care.not_covered"),), buttons=(offer,)))
    return Answer(
        "\n\n".join(filter(None, (each.text for each in answers))),
        notes=tuple(dict.fromkeys(note for each in answers for note in each.notes)),
        cards=tuple(card for each in answers for card in each.cards),
        buttons=tuple(button for each in answers for button in each.buttons),
        asks=answers[-1].asks,
    )


def _share(
    watches: list[tuple[Change, list[Kept]]], new: list[Kept], context: Context
) -> Iterator[Answer]:
    """Only what a watch names is shared, and each further relative gets only their own part."""
    usual = [each for each in watches if not each[0].another]
    for group in filter(None, [usual, *([each] for each in watches if each[0].another)]):
        texts = {trim(text) for watch, _ in group for text in watch.new_texts}
        ids = [each.id for _, meant in group for each in meant]
        ids += [each.id for each in new if each.value.text in texts]
        last = group[-1][0]
        yield sharing.share(tuple(dict.fromkeys(ids)), last.minutes, last.another, context)


def _condition(change: Change) -> Condition | None:
    if not (weather := change.weather) or weather.kind == "any":
        return None
    if not weather.place:
        raise UnusableError("reminders.ask_where")
    level = _USUAL_LEVELS[weather.kind] if weather.level is None else weather.level
    place, english = (clip(trim(each), 40) for each in (weather.place, weather.english))
    return Condition(weather.kind, place, english, weather.country_code[:2], level)


def _with_usual_time(change: Change, today: str) -> Change:
    """A notice gives days without hours. Its card can be corrected, so it need not ask first."""
    when = change.when
    if change.action != "add" or not when or when.repeats or when.times or when.date <= today:
        return change
    return replace(change, when=replace(when, times=(USUAL_TIME,)))


def _with_year(change: Change, context: Context) -> Change:
    """A year in figures that the reading has left out would silently become this year or next."""
    when, years = change.when, {*_YEAR.findall(plain(context.own_words))}
    if not when or when.date or when.year or not when.month or when.repeats:
        return change
    years -= {*_YEAR.findall(plain(change.text))}
    return replace(change, when=replace(when, year=int(years.pop()))) if len(years) == 1 else change


def _this_or_all(change: Change, meant: list[Kept], context: Context) -> Outcome | None:
    """A single time for a series may mean its next firing, or all of them."""
    when = change.when
    single = when and when.repeat == "once" and not (change.only_on or change.text or meant[1:])
    if change.action != "change" or not single or not meant[0].value.rule.repeats:
        return None
    rule = editing.changed(meant[0].value.rule, when, _asked_at(context))
    return None if rule.repeats else moving.offer(meant[0], rule.start, context)


def _changed(old: Reminder, change: Change, context: Context) -> Reminder:
    text, now = trim(change.text) or old.text, _asked_at(context)
    rule, when = None, change.when if change.when != When() else None
    if change.action == "unskip":
        rule = editing.unskipped(old.rule, change.only_on, now)
    elif change.only_on and old.rule.repeats:
        if change.action == "change" and (text != old.text or not when):
            raise UnusableError("reminders.ask_how")
        moved_to = when if change.action == "change" else None
        rule = editing.changed_on(old.rule, change.only_on, moved_to, now)
    elif when or not (change.text or change.weather):
        rule = editing.changed(old.rule, when, now)
    # The kind goes with the wording: a forecast in place of "look at the forecast".
    kind = old.kind if text == old.text else change.kind or old.kind
    condition = _condition(change) if change.weather else old.condition
    if condition and kind == "request":
        raise UnusableError("condition.declined")
    return changing.edited(old, context, rule, text=text, kind=kind, condition=condition)


def _ask(
    problem: UnusableError, change: Change, alone: bool, name: str, context: Context
) -> Outcome:
    """`name` is that of the reminder that the change is to, if any."""
    if change.action in ("add", "change") and (why := quota.refusal(context)):
        return Answer(why)
    text, when = trim(change.text), change.when or When()
    if not alone:
        return questions.ask(problem, context, about=text or name or "…")
    if problem.key == "reminders.ask_hour" and (text or name):
        problem = UnusableError("reminders.ask_hour_of", text=text or name)
    unusual = when.repeats or change.weather or change.other_condition or change.lacks_place
    if change.action != "add" or unusual:
        return questions.ask(problem, context)
    if text:
        picker = cards.pick_a_time(text, change.kind or "reminder", context, when.date)
        return questions.ask(problem, context, (picker,))
    if problem.key == "reminders.ask_what" and Common.of(context.step).command == "remind":
        rule = validation.rule_from(when, _asked_at(context))
        if not rule.repeats and not rule.zone:
            return questions.ask(problem, context, command="name", to=rule.start)
    return questions.ask(problem, context)


def _parts(pending: list[Kept], ended: list[Kept], context: Context) -> list[Part]:
    arguments, now, zone = (
        ReminderArguments.of(context.step),
        context.turn.at,
        context.settings.zone,
    )
    fired = {e.id: max(e.value.firings(now - 86400, now, zone), default=0) for e in pending + ended}
    touched = {each.id: max(each.value.since, fired[each.id]) for each in pending + ended}
    latest = "".join(arguments.ids) or max(touched, key=touched.__getitem__, default="")
    lines = []
    for number, each in enumerate([*pending, *ended], 1):
        marks = [each.value.kind, *["latest"] * (each.id == latest), *["ended"] * (each in ended)]
        marks += [
            f"fired {datetime.fromtimestamp(at, zone):%m-%d %H:%M}" for at in [fired[each.id]] if at
        ]
        words = f"{clip(each.value.text, LISTED_CHARS)} | {each.value.schedule(context.reader)}"
        lines.append(f"{number}. ({', '.join(marks)}) {' '.join(words.split())}")
    parts = [
        *briefing.facts(context),
        *briefing.recent_exchanges(context),
        *subject.parts(context),
        own("This chat's reminders", "\n".join(lines) or "None."),
        *briefing.request(context),
    ]
    if arguments.answer:
        parts[-1] = f"{parts[-1]}\n{arguments.answer}"
        parts.insert(-1, "(Later lines answer what you asked, and override earlier ones.)")
    return parts


def _asked_at(context: Context) -> datetime:
    """A delay counts from when the user said it, however long the message took."""
    return datetime.fromtimestamp(context.turn.at, context.settings.zone)
