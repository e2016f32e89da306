"""Requests about reminders in plain words. The model is shown no text that a page could word."""

from dataclasses import replace
from datetime import datetime

from functions.reminders import cards, changing, pushes, reading, validation, wording
from functions.reminders.arguments import ReminderArguments
from functions.reminders.book import Book, Reminder
from functions.reminders.changing import UnusableError
from functions.reminders.reading import Change, Reading
from shared import briefing, confirmation
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Ask, Button, Failure, Outcome, StepError
from shared.prompts import data
from shared.text.folding import trim
from shared.text.truncation import clip
from shared.turns import Step

MAX_UNCONFIRMED = 2
"""Cancelling more than this many at once has to be confirmed."""
LISTED_CHARS = 80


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
                rule = validation.rule_from(change.when, now)
                added.append(changing.new(change.kind or "reminder", text, rule, context, number))
            elif change.action == "change":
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


def _changed(old: Reminder, change: Change, context: Context) -> Reminder:
    text, kind = trim(change.text), change.kind or old.kind
    moves = change.when or not text
    rule = validation.changed_rule(change.when, old, _asked_at(context)) if moves else None
    # The kind goes with the wording: a forecast in place of "look at the forecast".
    reworded = text and text != old.text
    return changing.edited(replace(old, kind=kind) if reworded else old, context, text, rule)


def _ask(problem: UnusableError, change: Change, alone: bool, context: Context) -> Outcome:
    if why := pushes.refusal(context):
        return Answer(why)
    question, text = context.texts(problem.key, **problem.values), trim(change.text)
    if not alone:
        question = context.texts("reminders.about_one", text=text or "…", question=question)
    buttons: tuple[Button, ...] = ()
    once = not change.when or change.when.repeat == "once"
    if alone and once and text and change.action == "add" and problem.key != "reminders.ask_where":
        buttons = (cards.pick_a_time(text, change.kind or "reminder", context),)
    step, asked = context.step, Common.of(context.step)
    words = "\n".join(filter(None, [context.own_words, asked.answer]))
    arguments = replace(asked, command="", answer=None, words=words)
    return Ask(question, replace(step, args=arguments.stored()), buttons=buttons)


def _parts(book: Book, context: Context) -> list[str]:
    latest = book.applied[-1] if book.applied else ""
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
