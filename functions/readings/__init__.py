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
from shared.prompts import order, own
from shared.records import Record, changes
from shared.records.changes import Change
from shared.records.stored import Stored
from shared.turns import Step

RECENT = 30
"""How many of the latest readings can be changed or deleted in words."""


def run(step: Step, context: Context) -> Outcome:
    arguments = Common.of(step)
    if arguments.command and not (step.request or arguments.about):
        return listing.of(Wish("list"), context)
    now = datetime.fromtimestamp(context.turn.at, context.settings.zone)
    recent = _recent(context)
    lines = (f"{n}. {_line(each, context)}" for n, each in enumerate(recent, 1))
    parts = [
        *briefing.recent_exchanges(context),
        *subject.parts(context),
        own("The latest readings, last entered first", "\n".join(lines) or "None."),
        *(briefing.request(context) if context.own_words else [order("Enter this.")]),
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


def _recent(context: Context) -> list[Record[Reading]]:
    """By when they were entered, since "the last one" may be dated before all the others."""
    found, batch = context.records(Reading).page(RECENT)[0], context.draft.archive.batch
    if len(found) == RECENT:
        last = batch.get_all(Change, changes.latest(context.draft)).values()
        stored = batch.get_all(Stored, [id for each in last for id in each.records]).values()
        ids = {each.id for each in stored if each.kind == Reading.kind_name()}
        found += context.records(Reading).get_all(sorted(ids - {each.id for each in found}))
    return sorted(found, key=lambda each: -each.at)


def _line(record: Record[Reading], context: Context) -> str:
    who = "the user" if record.author == context.turn.user else "another member"
    return record.value.line(context.reader) + f" | entered by {who}" * context.turn.in_group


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
