"""What one side of a link is told about the other. Each is checked again as it goes out."""

from dataclasses import replace

from functions.reminders import care, changing
from functions.reminders.arguments import tap
from functions.reminders.kinds import Dose, Relative, Reminder, agenda, news, wording
from functions.reminders.kinds.agenda import Agenda, Alarm
from functions.reminders.kinds.reserving import DAY_SECONDS
from functions.reminders.kinds.wordings import Wordings
from shared.context import Context
from shared.outcomes import Answer, Card
from shared.records.access import Records
from shared.records.draft import Draft
from shared.storage.batch import Batch


def watch(batch: Batch, planned: Agenda, reminder: str, due: float, now: float) -> None:
    """A reminder has fired. Each relative's chat is to look in on it later."""
    for id, watcher in planned.watchers_of(reminder).items():
        at = max(due, now if now - due > agenda.SETTLE_SECONDS else 0) + watcher.minutes * 60
        check = Alarm("check", reminder, at, about=due, user=planned.chat, link=id)
        theirs = agenda.read(batch, watcher.user)
        # Checks that have run are dropped here, so that they cannot pile up.
        alarms = {
            key: each
            for key, each in theirs.alarms.items()
            if each.next or each.role != "check" or each.fired > now - DAY_SECONDS
        }
        key = f"{planned.chat} {Dose.id_of(reminder, due)}"
        agenda.write(batch, replace(theirs, alarms=alarms).with_alarms({key: check}))


def alert(check: Alarm, context: Context) -> Card | None:
    """For the relative. None if the dose was marked done, or the link or the reminder is gone."""
    draft, texts = care.draft_in(check.user, context), context.texts
    latest = context.derived(Agenda).alarms.get(f"{check.link} {check.subject}")
    told_of_its_end = latest and latest.subject == "stopped" and latest.next <= context.reader.now
    if told_of_its_end or not _shared(check.subject, check.link, draft, context):
        return None
    dose = Records(draft, Dose).get(Dose.id_of(check.subject, check.about))
    reminder = Records(draft, Reminder).get(check.subject)
    if not reminder or (dose and dose.value.state == "done"):
        return None
    answer = dose.value.answer(context.reader) if dose else texts("care.no_answer")
    when = wording.moment(check.about, reminder.value.rule, context.reader)
    text = draft.archive.derived(Wordings, reminder.id).at(check.about, reminder.value.text)
    return Card(
        texts("care.alert", name=care.name_of(check.user, context), text=text),
        f"{when}\n{answer}",
        (tap(context, "button.end_link", "leave", check.link),),
    )


def question(alarm: Alarm, context: Context) -> Answer | None:
    """Someone has opened the user's invitation."""
    link = context.records(Relative).get(alarm.link)
    return care.shown(link, context) if link and link.value.waits else None


def notice(alarm: Alarm, context: Context) -> Card | None:
    """That the other side of a link has done something."""
    if alarm.reminder:
        return _about_a_reminder(alarm, context)
    if alarm.subject in ("stopped", "resumed") and (
        alarm.link not in context.derived(Agenda).watching
    ):
        return None
    return Card(context.texts(f"care.{alarm.subject}", name=care.name_of(alarm.user, context)))


def _about_a_reminder(alarm: Alarm, context: Context) -> Card | None:
    draft, texts, reader = care.draft_in(alarm.user, context), context.texts, context.reader
    if not _shared(alarm.reminder, alarm.link, draft, context):
        return None
    name = care.name_of(alarm.user, context)
    if not (found := changing.deleted_too([alarm.reminder], draft)):  # Its words were erased.
        return Card(texts("care.stopped", name=name)) if alarm.subject == "stopped" else None
    reminder = found[0].value
    text, lines = reminder.text, []
    if alarm.subject == "done":
        dose = Records(draft, Dose).get(Dose.id_of(alarm.reminder, alarm.about))
        if not dose or dose.value.state != "done":
            return None
        text = draft.archive.derived(Wordings, alarm.reminder).at(alarm.about, text)
        lines = [dose.value.line(reader)]
    elif alarm.subject in ("stopped", "finished"):
        lines = [texts("news.no_more")]
    elif due := reminder.next_after(reader.now, context.settings.zone):
        for pause in news.pauses(reminder.rule, due, context.settings.zone):
            start, end = (wording.moment(at, reminder.rule, reader) for at in pause)
            lines.append(texts("news.pause", start=start, end=end))
        lines.append(texts("news.next", when=wording.moment(due, reminder.rule, reader)))
    return Card(texts(f"news.{alarm.subject}", name=name, text=text), "".join(lines))


def _shared(reminder: str, id: str, draft: Draft, context: Context) -> bool:
    """Whether the link lets this chat hear of the reminder."""
    if not (link := Records(draft, Relative).get(id)) or not link.value.confirmed:
        return False
    return link.value.user == context.turn.chat and reminder in link.value.reminders
