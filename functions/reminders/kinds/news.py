"""Which changes to a shared reminder a relative is told of."""

from collections.abc import Iterator
from dataclasses import replace
from zoneinfo import ZoneInfo

from functions.reminders.kinds import agenda, rules
from functions.reminders.kinds.agenda import GRACE_SECONDS, Agenda, Alarm, Outlook
from functions.reminders.kinds.rules import Rule
from shared.records import Books
from shared.storage.batch import Batch

PAUSE_SECONDS = 36 * 3600
"""A relative is told if a firing is put off by more than this."""


def tell(batch: Batch, planned: Agenda, reminder: str, notice: str, now: float) -> None:
    """That a reminder is "shared" or "finished"."""
    for link, watcher in planned.watchers_of(reminder).items():
        # The end of a series goes out with the check of its last firing.
        at = now + (watcher.minutes * 60 if notice == "finished" else GRACE_SECONDS)
        alarm = Alarm("notice", notice, at, user=planned.chat, link=link, reminder=reminder)
        key = f"{link} {reminder}" + " shared" * (notice == "shared")
        agenda.write(batch, agenda.read(batch, watcher.user).with_alarms({key: alarm}))


def tell_of_change(books: Books, planned: Agenda, old: Alarm, new: Alarm) -> None:
    """Changes in quick succession make one notice: how it differs from what the relative knows."""
    now, zone = books.services.clock.now(), books.services.settings.zone
    for link, watcher in planned.watchers_of(new.subject).items():
        before, after = (_outlook(each, now, zone) for each in (old, new))
        theirs, key = agenda.read(books.batch, watcher.user), f"{link} {new.subject}"
        known, waiting = before, theirs.alarms.get(key, Alarm("notice", ""))
        if waiting.next:
            # A series that goes on before its end is told has never stopped, as far as they know.
            known = after if waiting.subject == "finished" else waiting.known or before
        if before != after and ((notice := _difference(known, after)) or waiting.next):
            at = now + GRACE_SECONDS if notice else 0
            alarm = Alarm("notice", notice, at, user=planned.chat, link=link, known=known)
            alarm = replace(alarm, reminder=new.subject)
            agenda.write(books.batch, theirs.with_alarms({key: alarm}))


def pauses(rule: Rule, now: float, zone: ZoneInfo) -> Iterator[tuple[float, float]]:
    """Each long run of skipped firings that is to come: its first, and the firing after it."""
    end = now
    for at in rule.skipped:
        was_brought_forward = any(0 < at - each <= PAUSE_SECONDS for each in rule.extra)
        if at > end and not was_brought_forward:
            end = rules.next_after(rule, at, zone)
            if end > at + PAUSE_SECONDS:
                yield at, end


def _outlook(alarm: Alarm, now: float, zone: ZoneInfo) -> Outlook:
    if not (alarm.next and alarm.rule):
        return Outlook()
    return Outlook(alarm.next, tuple(end for _, end in pauses(alarm.rule, now, zone)))


def _difference(old: Outlook, new: Outlook) -> str:
    if not new.due:
        return "stopped" if old.due else ""
    if not old.due or new.due < old.due - PAUSE_SECONDS:
        return "resumed"
    if new.due > old.due + PAUSE_SECONDS or _has_another_pause(new, old):
        return "paused"
    return "resumed" if _has_another_pause(old, new) else ""


def _has_another_pause(one: Outlook, other: Outlook) -> bool:
    return any(
        all(abs(end - each) > PAUSE_SECONDS for each in other.pauses_end) for end in one.pauses_end
    )
