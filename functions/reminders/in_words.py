"""Requests about reminders in plain words. The model is shown no text that a page could word."""

import re
from dataclasses import replace
from datetime import datetime

from functions.reminders import (
    cards,
    changing,
    editing,
    moving,
    pushes,
    questions,
    reading,
    validation,
    wording,
)
from functions.reminders.arguments import ReminderArguments
from functions.reminders.book import Book, Reminder
from functions.reminders.reading import Change, Reading, When
from functions.reminders.validation import UnusableError
from shared import briefing, confirmation
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Failure, Outcome, StepError
from shared.prompts import data
from shared.text.folding import plain, trim
from shared.text.truncation import clip
from shared.turns import Step

MAX_UNCONFIRMED = 2
"""Cancelling more than this many at once has to be confirmed."""
LISTED_CHARS = 80
_YEAR = re.compile(r"(?<![0-9])(20[0-9]{2}) ?年")


def run(step: Step, context: Context) -> Outcome:
    context.settled_conversation()  # "Make that four" may be about a reminder still being set.
    book = changing.read(context)
    if context.key in book.applied:  # A retry of a step whose changes are already stored.
        return changing.confirmed(book, [context.texts("reminders.updated")], context)
    try:
        prompt = reading.prompt(_parts(book, context), _asked_at(context))
        read = context.generate(prompt).parsed(Reading)
    except StepError as error:
        cause = context.texts(error.key, **error.values)
        return Failure(f"{cause}\n{context.texts('reminders.without_model')}", error.retry)
    if read.topic == "other":
        return context.hand_back()
    if read.topic == "list" or not read.changes:
        return cards.listing(book.pending, context)
    return carry_out(read.changes, book, context)


def carry_out(changes: tuple[Change, ...], book: Book, context: Context) -> Outcome:
    """All of the changes or, if one needs a question answered first, none."""
    added: list[Reminder] = []
    changed: list[Reminder] = []
    cancelled: list[Reminder] = []
    listed, now = dict(enumerate(book.pending, 1)), _asked_at(context)
    for number, change in enumerate(dict.fromkeys(changes)):  # A model may repeat itself.
        meant, text = [listed[n] for n in change.numbers if n in listed], trim(change.text)
        if change.action != "add" and (not meant or {*change.numbers} - listed.keys()):
            return cards.listing(book.pending, context, context.texts("reminders.which"))
        try:
            if change.lacks_place and change.kind == "request":
                raise UnusableError("reminders.ask_where")
            if change.action == "add":
                rule = validation.rule_from(_with_year(change, len(changes), context), now)
                added.append(changing.new(change.kind or "reminder", text, rule, context, number))
            elif len(changes) == 1 and (choice := _this_or_all(change, meant, context)):
                return choice
            elif change.action == "change" or (change.only_on and meant[0].rule.repeats):
                changed += [_changed(each, change, context) for each in meant]
            else:
                cancelled += [each for each in meant if each not in cancelled]
        except UnusableError as problem:
            return _ask(problem, change, len(changes) == 1, context)
    if len(cancelled) <= MAX_UNCONFIRMED:
        return changing.commit(context, added, changed, cancelled)
    answer = changing.commit(context, added, changed) if added or changed else Answer()
    step = ReminderArguments("cancel", ids=tuple(each.id for each in cancelled)).step()
    question = context.texts("reminders.confirm_cancel", count=len(cancelled))
    card = confirmation.card(context, question, context.texts("button.cancel_all"), step)
    names = tuple(f"• {clip(each.text, LISTED_CHARS)}" for each in cancelled)
    return replace(answer, notes=(*answer.notes, *names), cards=(*answer.cards, card))


def _with_year(change: Change, changes: int, context: Context) -> When | None:
    """A year in figures that the reading has left out would silently become this year or next."""
    when, years = change.when, {*_YEAR.findall(plain(context.own_words))}
    if not when or when.date or when.year or not when.month or when.repeats or changes > 1:
        return when
    years -= {*_YEAR.findall(plain(change.text))}
    return replace(when, year=int(years.pop())) if len(years) == 1 else when


def _this_or_all(change: Change, meant: list[Reminder], context: Context) -> Outcome | None:
    """A single time for a series may mean its next firing, or all of them."""
    old, when = meant[0], change.when
    single = when and when.repeat == "once" and not (change.only_on or change.text or meant[1:])
    if change.action != "change" or not single or not old.rule.repeats:
        return None
    rule = editing.changed(old.rule, when, _asked_at(context))
    return None if rule.repeats else moving.offer(old, rule.start, context)


def _changed(old: Reminder, change: Change, context: Context) -> Reminder:
    text, kind, now = trim(change.text), change.kind or old.kind, _asked_at(context)
    rule, when = None, change.when if change.when != When() else None
    if change.only_on and old.rule.repeats:
        if change.action == "change" and (text not in ("", old.text) or not when):
            raise UnusableError("reminders.ask_how")
        moved_to = when if change.action == "change" else None
        rule = editing.changed_on(old.rule, change.only_on, moved_to, now)
    elif when or not text:
        rule = editing.changed(old.rule, when, now)
    # The kind goes with the wording: a forecast in place of "look at the forecast".
    reworded = text and text != old.text
    return changing.edited(replace(old, kind=kind) if reworded else old, context, text, rule)


def _ask(problem: UnusableError, change: Change, alone: bool, context: Context) -> Outcome:
    if why := pushes.refusal(context):
        return Answer(why)
    text, when = trim(change.text), change.when or When()
    if not alone:
        return questions.ask(problem, context, about=text or "…")
    if change.action != "add" or when.repeats or problem.key == "reminders.ask_where":
        return questions.ask(problem, context)
    if text:
        picker = cards.pick_a_time(text, change.kind or "reminder", context, when.date)
        return questions.ask(problem, context, (picker,))
    if problem.key == "reminders.ask_what" and Common.of(context.step).command == "remind":
        rule = validation.rule_from(when, _asked_at(context))
        if not rule.repeats and not rule.zone:
            return questions.ask(problem, context, command="name", to=rule.start)
    return questions.ask(problem, context)


def _parts(book: Book, context: Context) -> list[str]:
    latest = book.applied[-1] if book.applied else ""
    if asked_about := book.find("".join(ReminderArguments.of(context.step).ids)):
        latest = asked_about.version
    lines = [
        f"{number}. ({each.kind}{', latest' * (each.version == latest)}) "
        + " ".join(f"{clip(each.text, LISTED_CHARS)} | {wording.schedule(each, context)}".split())
        for number, each in enumerate(book.pending, 1)
    ]
    parts = [
        *briefing.facts(context),
        *briefing.recent_exchanges(context),
        *([] if briefing.has_outside_results(context) else briefing.results(context)),
        data("This chat's reminders", "\n".join(lines) or "None."),
        *briefing.request(context),
    ]
    if answer := Common.of(context.step).answer:
        parts[-1] += f"\n{answer}"
        parts.insert(-1, "(Later lines answer what you asked, and override earlier ones.)")
    return parts


def _asked_at(context: Context) -> datetime:
    """A delay counts from when the user said it, however long the message took."""
    return datetime.fromtimestamp(context.turn.at, context.settings.zone)
