"""What users are told about pushes: what a reminder uses, what would fit, and who has the rest."""

import math
from dataclasses import replace

from functions.reminders.arguments import ReminderArguments, tap
from functions.reminders.kinds import Reminder, agenda, reserving
from functions.reminders.kinds.agenda import Agenda, Alarm
from functions.reminders.kinds.reserving import NoRoomError
from shared import confirmation
from shared.context import Context
from shared.outcomes import Answer, Card, StepError
from shared.records.access import Records
from shared.records.draft import Draft
from shared.runtime.pushes import Account, Quota
from shared.turns import Step, may_push

MAX_LISTED = 24
TIGHT = 31
"""With room for fewer firings than this in a month, another daily reminder would not fit."""


def refusal(context: Context) -> str:
    """Why nothing can be scheduled in this chat, if that is so."""
    if may_push(context.settings.push, replace(context.turn, origin="schedule")):
        return ""
    never = context.settings.push == "never"
    return context.texts("quota.no_pushes" if never else "quota.no_group_pushes")


def refresh(context: Context) -> Quota:
    """Note what LINE says now. A proposal is checked against the same when it is accepted."""
    services, chat = context.draft.services, context.turn.chat
    counted, now = services.line.quota(), services.clock.now()
    stored = services.documents.update(
        Quota, Quota.ID, lambda old: (old or Quota()).at(now, services.settings).seen(counted)
    )
    if context.turn.in_group:
        if not (cost := services.line.push_cost(chat)):
            raise StepError("quota.members_unknown", retry=True)
        services.documents.update(
            Agenda, Agenda.id_in(chat), lambda old: replace(old or Agenda(chat), cost=cost)
        )
    if not context.draft.operations:
        context.draft.discard()  # So that it reads them again.
    return stored.value or Quota()


def current(context: Context) -> Quota:
    return reserving.read(context.draft.archive.batch, context.draft.services)


def no_room(error: NoRoomError, context: Context) -> str:
    texts, a_day = context.texts, error.a_day
    periods = {"a_day": a_day, "a_week": a_day * 31 / 5, "a_month": a_day * 31}
    fits = next((texts(f"quota.{name}", count=int(n)) for name, n in periods.items() if n >= 1), "")
    return "\n".join(filter(None, [texts(error.key, **error.values), fits, texts("quota.instead")]))


def notes(saved: list[Reminder], context: Context) -> tuple[str, ...]:
    """A warning, if the reminders that were just set leave few pushes."""
    texts, quota, chat = context.texts, current(context), context.turn.chat
    roles = {each.role for each in saved if each.rule.repeats or each.role != "reminder"}
    if quota.limit is None:
        return ()
    months = range(len(quota.accounts.get(chat, Account()).reserved) or 1)
    cost = context.derived(Agenda).cost
    room = [int(max(quota.room(chat, context.settings, month), 0) / cost) for month in months]
    lines = []
    if "reminder" in roles and min(room) < TIGHT:
        lines.append(texts("quota.reserved", room=min(room)))
    if "request" in roles and room[0] < TIGHT:
        lines.append(texts("quota.unreserved", room=room[0]))
    return (*lines, *(running_low(context) if "conditional" in roles else ()))


def share_left(quota: Quota, chat: str, context: Context) -> float:
    """How many more snoozes, alerts and conditional firings the chat can have this month."""
    return max(quota.room(chat, context.settings, in_share=True), 0) / context.derived(Agenda).cost


def running_low(context: Context) -> tuple[str, ...]:
    quota = current(context)
    left = share_left(quota, context.turn.chat, context)
    return (context.texts("quota.share_low", left=int(left)),) if left <= quota.share / 2 else ()


def show(step: Step, context: Context) -> Answer:
    """/pushes. Only an admin, and only in private, sees the other chats."""
    texts, turn, quota = context.texts, context.turn, refresh(context)
    if quota.limit is None:
        return Answer(texts("quota.unlimited"))
    reserved = sum(each.coming() for each in quota.accounts.values())
    used = quota.limit - int(quota.free()) - reserved
    heading = texts(
        "quota.whole", limit=quota.limit, used=used, reserved=reserved, share=quota.share
    )
    if turn.in_group or turn.user not in context.settings.admins:
        own = _described(quota.accounts.get(turn.chat, Account()), context)
        return Answer(f"{heading}\n{texts('quota.this_chat', account=own)}")
    holders = [(chat, each) for chat, each in quota.accounts.items() if any(each.reserved)]
    holders.sort(key=lambda each: -sum(each[1].reserved[:2]))
    cards = (
        Card(chat, _described(each, context), (tap(context, "button.release", "release", chat),))
        for chat, each in holders[:MAX_LISTED]
    )
    more = [texts("quota.more", count=len(holders) - MAX_LISTED)] * (len(holders) > MAX_LISTED)
    return Answer(heading, notes=tuple(more), cards=tuple(cards))


def _described(account: Account, context: Context) -> str:
    used, full = account.used + account.extra, max(account.reserved[1:], default=0)
    return context.texts("quota.account", used=used, now=account.coming(), full=full)


def ask_to_release(step: Step, context: Context) -> Answer:
    texts, ids = context.texts, ReminderArguments.of(step).ids
    release = ReminderArguments("released", ids=ids).step()
    question = texts("quota.confirm_release", chat=ids[0])
    return Answer(cards=(confirmation.card(context, question, texts("button.release"), release),))


def release(step: Step, context: Context) -> Answer:
    """An admin ends another chat's reminders, and that chat is told."""
    if context.turn.user not in context.settings.admins:
        raise StepError("quota.admins_only")
    chat, now = ReminderArguments.of(step).ids[0], context.reader.now
    draft = Draft(context.draft.services, replace(context.turn, chat=chat, user=""), context.key)
    records = Records(draft, Reminder)
    alarms = draft.archive.derived(Agenda).alarms
    ids = [id for id, each in alarms.items() if each.next and each.role == "reminder"]
    for each in records.get_all(ids):
        records.edit(each, each.value.from_then_on(now, context.settings.zone, cancelled=True))
    if ids:
        # It is worth one of the pushes that it frees, whatever the chat has used.
        notice = Alarm("shortfall", "released", math.ceil(now))
        draft.also(lambda archive: agenda.notify(archive.batch, chat, notice))
        draft.commit()
    return Answer(context.texts("quota.released", count=len(ids)))
