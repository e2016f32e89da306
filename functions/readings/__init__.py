"""Dated health readings. The fast model reads the request, and code keeps and lists the figures."""

from dataclasses import replace
from datetime import datetime

from functions.readings import checking, listing, wish
from functions.readings.kinds import QuestionError, Reading
from functions.readings.wish import Wish
from shared import briefing, subject
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Ask, Delegate, Outcome
from shared.prompts import own
from shared.records import Record
from shared.turns import Step

RECENT = 30
"""How many of the latest readings can be changed or deleted in words."""


def run(step: Step, context: Context) -> Outcome:
    arguments = Common.of(step)
    if arguments.command and not step.request:
        return listing.of(Wish("list"), context)
    now = datetime.fromtimestamp(context.turn.at, context.settings.zone)
    # Numbered by when they were entered, since "the last one" may have been dated earlier.
    recent = sorted(context.records(Reading).page(RECENT)[0], key=lambda each: -each.at)
    lines = (f"{n}. {each.value.line(context.reader)}" for n, each in enumerate(recent, 1))
    parts = [
        *briefing.recent_exchanges(context),
        *subject.parts(context),
        own("The latest readings, last entered first", "\n".join(lines) or "None."),
        *briefing.request(context),
        *[f"(Asked about it, they answered: {arguments.answer})"] * bool(arguments.answer),
    ]
    read = context.generate(wish.prompt(parts, now)).parsed(Wish)
    try:
        if read.topic == "other":
            return context.hand_back()
        if read.topic == "chart" and not read.entries:
            charting = replace(step, id="1", agent="content", after=())
            return Delegate((Common("chart").added_to(charting),))
        return (
            _change(read, recent, now, context)
            if read.entries or read.topic == "change"
            else listing.of(read, context)
        )
    except QuestionError as question:
        context.draft.discard()
        words = "\n".join(filter(None, [context.own_words, arguments.answer]))
        resume = replace(step, args=replace(arguments, answer=None, words=words).stored())
        return Ask(context.texts(question.key, **question.values), resume)


def _change(read: Wish, recent: list[Record[Reading]], now: datetime, context: Context) -> Answer:
    records, numbered = context.records(Reading), dict(enumerate(recent, 1))
    if not read.entries:
        raise QuestionError("readings.ask_figure")
    for entry in read.entries:
        if entry.action == "add":
            records.add(checking.checked(entry, None, now))
        elif not (old := numbered.pop(entry.number, None)):
            raise QuestionError("readings.ask_which")
        elif entry.action == "delete":
            records.delete(old)
        else:
            records.edit(old, checking.checked(entry, old.value, now))
    return Answer(notes=(context.texts("readings.no_diagnosis"),) * (read.topic == "judge"))
