"""Telling a relative when a reminder is not marked done.

This is the one place where a turn reaches into another chat. It gets there only by an invitation's
code, or by a link that names its own user.
"""

import re
import secrets
from dataclasses import replace
from urllib.parse import quote

from functions.reminders import quota
from functions.reminders.arguments import ReminderArguments, tap
from functions.reminders.kinds import Dose, Relative, Reminder, agenda, wording
from functions.reminders.kinds.agenda import Agenda, Alarm
from functions.reminders.kinds.relative import Invitation
from functions.reminders.kinds.reserving import DAY_SECONDS
from functions.reminders.validation import UnusableError
from shared.context import Context
from shared.outcomes import Answer, Card, StepError
from shared.records import Record
from shared.records.access import Records
from shared.records.draft import Draft
from shared.storage.batch import Batch
from shared.text.folding import plain
from shared.text.truncation import clip
from shared.turns import Step, Turn

MAX_RELATIVES = 5
INVITATION_DAYS = 3
USUAL_MINUTES = 60
MINUTES = range(10, 12 * 60 + 1)
"""At least two ticks, since it is a tick that sets a check's timer."""
_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
_CODE_LENGTH = 16
_NAME_CHARS = 20


def invite(reminders: list[str], minutes: int, context: Context) -> Answer:
    links, minutes = context.records(Relative), minutes or USUAL_MINUTES
    if minutes not in MINUTES:
        raise UnusableError("care.ask_minutes")
    if why := quota.refusal(context):
        return Answer(why)
    if len(list(links)) >= MAX_RELATIVES:
        raise StepError("care.full", limit=MAX_RELATIVES)
    code = "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LENGTH))
    until = context.reader.now + INVITATION_DAYS * DAY_SECONDS
    link = links.add(Relative(tuple(reminders), minutes, code, until))
    card = _own_card(link, context)
    card = replace(card, buttons=(context.undo_button,))
    return Answer(_to_forward(link.value, context), cards=(card,))


def _to_forward(link: Relative, context: Context) -> str:
    words, bot = f"/care {link.code}", context.services.line.basic_id()
    if not bot:
        raise StepError("care.no_link", retry=True)
    url = f"https://line.me/R/oaMessage/{quote(bot)}/?{quote(words, safe='')}"
    until = wording.clock(link.until, 0, context.reader)
    return context.texts("care.invitation", url=url, bot=bot, words=words, until=until)


def command(step: Step, context: Context) -> Answer:
    """/care lists the links, /care CODE takes an invitation, and /care off ends them."""
    argument = plain(step.request).strip().upper()
    links = context.records(Relative)  # It refuses a group.
    if argument == "OFF":
        links.delete(*links)
        left = [_leave(id, context) for id in context.derived(Agenda).watching]
        return Answer("\n".join(left))
    return _join(argument, context) if argument else listing(context)


def listing(context: Context) -> Answer:
    texts, own = context.texts, list(context.records(Relative))
    cards = [_own_card(each, context) for each in own]
    for id, chat in context.derived(Agenda).watching.items():
        theirs = _draft_in(chat, context)
        link = Records(theirs, Relative).get(id)
        key = "watching" if link and _still_due(link.value, theirs, context) else "watching_none"
        title = texts(f"care.{key}", name=_name(chat, context))
        cards.append(Card(title, buttons=(tap(context, "button.end_link", "leave", id),)))
    waiting = [_to_forward(each.value, context) for each in own if each.value.code]
    return Answer("\n\n".join(waiting) if cards else texts("care.none"), cards=tuple(cards))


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
    if (known := quota.current(context)).limit is not None:
        lines.append(texts("quota.from_share", share=known.share))
    buttons = [tap(context, "button.end_link", "unlink", record.id)]
    if not found:
        return Card(texts("care.all_ended"), buttons=tuple(buttons))
    if link.confirmed:
        title = texts("care.telling", name=_name(link.user, context))
    elif link.user:
        title = texts("care.ask_confirm", name=_name(link.user, context))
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
    draft = _draft_in(found.chat, context)
    links = Records(draft, Relative)
    if not (link := links.get(found.link)) or link.value.code != code:
        raise StepError("care.bad_code")
    until = context.reader.now + INVITATION_DAYS * DAY_SECONDS
    links.edit(link, replace(link.value, code="", user=user, until=until))
    draft.commit()
    return Answer(context.texts("care.joined", name=_name(found.chat, context)))


def confirm(step: Step, context: Context) -> Answer:
    links, (id, user) = context.records(Relative), ReminderArguments.of(step).ids
    link = links.get(id)
    if not link or not link.value.user.endswith(user):
        raise StepError("care.gone")
    link = links.edit(link, replace(link.value, confirmed=True))
    return Answer(
        cards=(_own_card(link, context),),
        buttons=(context.undo_button,) * bool(context.draft.operations),
    )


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
    draft = _draft_in(chat, context)
    links = Records(draft, Relative)
    if (link := links.get(id)) and link.value.user == context.turn.user:
        links.edit(link, replace(link.value, user="", confirmed=False))
        draft.commit()
    return context.texts("care.left", name=_name(chat, context))


def watch(batch: Batch, planned: Agenda, reminder: str, due: float, now: float) -> None:
    """A reminder has fired. Each relative's chat is to look in on it later."""
    for id, watcher in planned.watchers.items():
        if reminder in watcher.reminders:
            at = max(due, now if now - due > agenda.SETTLE_SECONDS else 0) + watcher.minutes * 60
            check = Alarm("check", reminder, at, about=due, user=planned.chat, link=id)
            theirs = agenda.read(batch, watcher.user)
            # Checks that have run are dropped here, so that they cannot pile up.
            alarms = {k: a for k, a in theirs.alarms.items() if a.next or a.role != "check"}
            key = f"{planned.chat} {Dose.id_of(reminder, due)}"
            agenda.write(batch, replace(theirs, alarms=alarms).with_alarms({key: check}))


def alert(check: Alarm, context: Context) -> Card | None:
    """For the relative. None if the dose was marked done, or the link or the reminder is gone."""
    draft, texts = _draft_in(check.user, context), context.texts
    link = Records(draft, Relative).get(check.link)
    if not link or not link.value.confirmed or link.value.user != context.turn.chat:
        return None
    dose = Records(draft, Dose).get(Dose.id_of(check.subject, check.about))
    reminder = Records(draft, Reminder).get(check.subject)
    if not reminder or (dose and dose.value.state == "done"):
        return None
    answer = dose.value.answer(context.reader) if dose else texts("care.no_answer")
    when = wording.moment(check.about, reminder.value.rule, context.reader)
    return Card(
        texts("care.alert", name=_name(check.user, context), text=reminder.value.text),
        f"{when}\n{answer}",
        (tap(context, "button.end_link", "leave", check.link),),
    )


def notice(alarm: Alarm, context: Context) -> Card | None:
    """That the other side of a link has done something."""
    if alarm.subject == "joined":
        link = context.records(Relative).get(alarm.link)
        waits = link and link.value.user and not link.value.confirmed
        return _own_card(link, context) if link and waits else None
    if alarm.subject in ("stopped", "resumed") and (
        alarm.link not in context.derived(Agenda).watching
    ):
        return None
    return Card(context.texts(f"care.{alarm.subject}", name=_name(alarm.user, context)))


def _draft_in(chat: str, context: Context) -> Draft:
    at = context.reader.now
    return Draft(context.draft.services, Turn(context.turn.id, chat, chat, at, at), context.key)


def _name(user: str, context: Context) -> str:
    """People choose their own names, so one is kept short and cannot pose as a link or a line."""
    name = re.sub(r"[\s.:/「」]+", " ", context.services.line.display_name(user)).strip()
    return clip(name, _NAME_CHARS) or context.texts("care.nameless")
