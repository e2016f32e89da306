"""Links to relatives, who are told when a reminder is not marked done.

Only here and in `telling` does a turn reach into another chat. It gets there only by an
invitation's code, or by a link that names its own user.
"""

import re
from dataclasses import replace

from functions.reminders import quota
from functions.reminders.arguments import ReminderArguments, tap
from functions.reminders.kinds import Relative, Reminder
from functions.reminders.kinds.agenda import Agenda
from functions.reminders.kinds.relative import Invitation
from functions.reminders.kinds.reserving import DAY_SECONDS
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Ask, Card, StepError
from shared.records import Record
from shared.records.access import Records
from shared.records.draft import Draft
from shared.text.folding import plain
from shared.text.truncation import clip
from shared.turns import Step, Turn

INVITATION_DAYS = 3
_NAME_CHARS = 20


def bot_id(context: Context) -> str:
    if not (bot := context.services.line.basic_id()):
        raise StepError("care.no_link", retry=True)
    return bot


def shown(record: Record[Relative], context: Context, changed: bool = False) -> Answer:
    """A link, with the invitation or the question that it waits for."""
    link, card, asks = record.value, _own_card(record, context), None
    if changed:
        card = replace(card, buttons=(*card.buttons * link.waits, context.undo_button))
    if link.code:
        link = replace(link, bot=link.bot or bot_id(context))
    if link.waits:
        ids, language = (record.id, link.user[-8:]), Common.of(context.step).language
        resume = ReminderArguments("is_relative", ids=ids, language=language).step()
        asks = Ask(context.texts("care.ask_confirm", name="…"), resume)
    return Answer(link.enclosure(context.reader), cards=(card,), asks=asks)


def command(step: Step, context: Context) -> Answer:
    """/care lists the links, /care CODE takes an invitation, and /care off ends them."""
    argument = plain(step.request).strip().upper()
    links = context.records(Relative)  # It refuses a group.
    if argument == "OFF":
        links.delete(*links)
        left = [_leave(id, context) for id in context.derived(Agenda).watching]
        return Answer("\n".join(left))
    return _join(argument, context) if argument else listing(context)


def listing(context: Context, only_waiting: bool = False) -> Answer:
    texts, links = context.texts, list(context.records(Relative))
    waiting = [shown(each, context) for each in links if each.value.waits]
    asks = waiting[0].asks if len(waiting) == 1 else None
    if waiting and only_waiting:
        return Answer(cards=tuple(each.cards[0] for each in waiting), asks=asks)
    own = [shown(each, context) for each in links]
    cards = [each.cards[0] for each in own]
    for id, chat in context.derived(Agenda).watching.items():
        theirs = draft_in(chat, context)
        link = Records(theirs, Relative).get(id)
        key = "watching" if link and _still_due(link.value, theirs, context) else "watching_none"
        title = texts(f"care.{key}", name=name_of(chat, context))
        leave = tap(context, "button.end_link", "leave", id)
        cards.append(Card(title, texts("care.their_own"), (leave,)))
    text = "\n\n".join(each.text for each in own if each.text) if cards else texts("care.none")
    return Answer(text, cards=tuple(cards), asks=asks)


def _still_due(link: Relative, draft: Draft, context: Context) -> list[Record[Reminder]]:
    """The link's reminders that can still lead to an alert."""
    since, zone = context.reader.now - link.minutes * 60, context.settings.zone
    found = Records(draft, Reminder).get_all(link.reminders)
    return [each for each in found if each.value.next_after(since, zone)]


def _own_card(record: Record[Relative], context: Context) -> Card:
    link, texts = record.value, context.texts
    found = _still_due(link, context.draft, context)
    names = texts("common.comma").join(clip(each.value.text, 40) for each in found)
    lines = [texts("care.terms", reminders=names, minutes=link.minutes)]
    buttons = [tap(context, "button.end_link", "unlink", record.id)]
    if not found:
        return Card(texts("care.all_ended"), buttons=tuple(buttons))
    if link.confirmed:
        title = texts("care.telling", name=name_of(link.user, context))
    elif link.user:
        title = texts("care.ask_confirm", name=name_of(link.user, context))
        lines.append(texts("care.say_or_tap"))
        confirm = tap(context, "button.confirm_link", "confirm", record.id, link.user[-8:])
        buttons = [confirm, tap(context, "button.refuse_link", "unlink", record.id)]
    else:
        title = texts("care.forward_it" if link.code else "care.nobody")
    return Card(title, "\n".join([*lines, *quota.running_low(context)]), tuple(buttons))


def _join(code: str, context: Context) -> Answer:
    user, found = context.turn.user, context.draft.archive.derived(Invitation, code)
    if found.chat == user:
        return Answer(context.texts("care.own_invitation"))
    if not found.chat:
        raise StepError("care.bad_code")
    draft = draft_in(found.chat, context)
    links = Records(draft, Relative)
    if not (link := links.get(found.link)) or link.value.code != code:
        raise StepError("care.bad_code")
    until = context.reader.now + INVITATION_DAYS * DAY_SECONDS
    links.edit(link, replace(link.value, code="", user=user, until=until))
    draft.commit()
    return Answer(context.texts("care.joined", name=name_of(found.chat, context)))


def confirm(step: Step, context: Context) -> Answer:
    links, (id, user) = context.records(Relative), ReminderArguments.of(step).ids
    link = links.get(id)
    if not link or not link.value.user.endswith(user):
        raise StepError("care.gone")
    link = links.edit(link, replace(link.value, confirmed=True))
    return shown(link, context, changed=bool(context.draft.operations))


def unlink(step: Step, context: Context) -> Answer:
    links = context.records(Relative)
    if not (link := links.get(ReminderArguments.of(step).ids[0])):
        raise StepError("care.gone")
    links.delete(link)
    return Answer()


def leave(step: Step, context: Context) -> Answer:
    return Answer(_leave(ReminderArguments.of(step).ids[0], context))


def leave_all(context: Context) -> None:
    for id in context.derived(Agenda).watching:
        _leave(id, context)


def _leave(id: str, context: Context) -> str:
    """The relative ends a link."""
    if not (chat := context.derived(Agenda).watching.get(id)):
        raise StepError("care.gone")
    draft = draft_in(chat, context)
    links = Records(draft, Relative)
    if (link := links.get(id)) and link.value.user == context.turn.user:
        links.edit(link, replace(link.value, user="", confirmed=False))
        draft.commit()
    return context.texts("care.left", name=name_of(chat, context))


def draft_in(chat: str, context: Context) -> Draft:
    at = context.reader.now
    return Draft(context.draft.services, Turn(context.turn.id, chat, chat, at, at), context.key)


def name_of(user: str, context: Context) -> str:
    """People choose their own names, so one is kept short and cannot pose as a link or a line."""
    name = re.sub(r"[\s.:/「」]+", " ", context.services.line.display_name(user)).strip()
    return clip(name, _NAME_CHARS) or context.texts("care.nameless")
