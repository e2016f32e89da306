"""Choosing who is told of a reminder: a relative who is linked already, or a new one."""

import secrets
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from functions.reminders import cards, care, quota
from functions.reminders.arguments import ReminderArguments
from functions.reminders.kinds import Relative, Reminder
from functions.reminders.kinds.agenda import AGENT
from functions.reminders.kinds.reserving import DAY_SECONDS
from functions.reminders.validation import UnusableError
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Card, Delegate, Outcome, StepError
from shared.prompts import Prompt, Said
from shared.records import Record
from shared.text.truncation import clip
from shared.turns import Step

MAX_RELATIVES = 5
USUAL_MINUTES = 60
MINUTES = range(10, 12 * 60 + 1)
"""At least two ticks, since it is a tick that sets a check's timer."""
_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
_CODE_LENGTH = 16

TASK = "The user was asked if whoever opened their invitation is their relative. Read the reply."


@dataclass(frozen=True)
class Reply:
    means: Annotated[Literal["yes", "no", "other"], '"other" if unsure, or not about that.']


def share(ids: tuple[str, ...], minutes: int, another: bool, context: Context) -> Answer:
    if minutes and minutes not in MINUTES:
        raise UnusableError("care.ask_minutes")
    if why := quota.refusal(context):
        return Answer(why)
    links = [each for each in context.records(Relative) if each.value.code or each.value.user]
    if another or not links:
        return _invite(ids, minutes, context)
    other = cards.button("button.invite_another", "invite", context, ids=ids, minutes=minutes)
    if not links[1:]:
        return replace(_extend(links[0], ids, minutes, context), buttons=(other,))
    choices = (
        Card(
            care.name_of(link.value.user, context)
            if link.value.user
            else context.texts("care.new"),
            buttons=(
                cards.button(
                    "button.tell_them", "extend", context, ids=(link.id, *ids), minutes=minutes
                ),
            ),
        )
        for link in links
    )
    question = context.texts("care.ask_whom", names=_names(ids, context))
    return Answer(notes=(question,), cards=tuple(choices), buttons=(other,))


def by_button(step: Step, context: Context) -> Answer:
    arguments = ReminderArguments.of(step)
    ids, minutes = arguments.ids, arguments.minutes
    if arguments.command == "share":
        return share(ids, minutes, False, context)
    if arguments.command == "invite":
        return _invite(ids, minutes, context)
    if not (link := context.records(Relative).get(ids[0])):
        raise StepError("care.gone")
    return _extend(link, ids[1:], minutes, context)


def _invite(ids: tuple[str, ...], minutes: int, context: Context) -> Answer:
    links = context.records(Relative)
    if len(list(links)) >= MAX_RELATIVES:
        raise StepError("care.full", limit=MAX_RELATIVES)
    code = "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LENGTH))
    until = context.reader.now + care.INVITATION_DAYS * DAY_SECONDS
    link = Relative(ids, minutes or USUAL_MINUTES, code, until, bot=care.bot_id(context))
    return _changed(links.add(link), context)


def _extend(link: Record[Relative], ids: tuple[str, ...], minutes: int, context: Context) -> Answer:
    old = link.value
    reminders = tuple(dict.fromkeys([*old.reminders, *ids]))
    if (new := replace(old, reminders=reminders, minutes=minutes or old.minutes)) == old:
        return care.shown(link, context)
    return _changed(context.records(Relative).edit(link, new), context)


def _changed(link: Record[Relative], context: Context) -> Answer:
    """A proposal shows a link's line in place of its card, and a link holds no reminder's words."""
    note = context.texts("care.proposed", names=_names(link.value.reminders, context))
    return replace(care.shown(link, context, changed=True), notes=(note,) * context.tainted)


def _names(ids: tuple[str, ...], context: Context) -> str:
    found = context.records(Reminder).get_all(ids)
    return context.texts("common.comma").join(clip(each.value.text, 40) for each in found)


def is_relative(step: Step, context: Context) -> Outcome:
    """The model reads only the user's reply, so no name can confirm itself."""
    arguments = ReminderArguments.of(step)
    words = arguments.answer or ""
    prompt = Prompt(TASK, [Said([words])], fast=True, schema=Reply)
    means = context.generate(prompt).parsed(Reply).means
    if means == "other":
        return Delegate((Step("1", AGENT, words, Common(language=arguments.language).stored()),))
    # After anything else, such as a reminder, a bare yes may be an answer to that.
    if not any(entry.question for entry in context.conversation.earlier[-1:]):
        return care.listing(context, only_waiting=True)
    return (care.confirm if means == "yes" else care.unlink)(step, context)
