"""A dose that is done does not come again because its time of day has moved a little."""

from dataclasses import replace

from functions.reminders.kinds import rules, wording
from functions.reminders.kinds.reminder import Dose, Reminder
from shared.records import Reader, Record
from shared.records.access import Records

NEAR_SECONDS = 3 * 3600
"""How far a firing may be from a time that is named for it."""


def skipped(old: Record[Reminder], new: Reminder, doses: Records[Dose], reader: Reader) -> Reminder:
    """`new`, without its next firing if that would ask again for a dose that is done."""
    rule, was, zone = new.rule, old.value.rule, reader.settings.zone
    due = new.next_after(new.since, zone)

    def nearest_time(at: float) -> str:
        minute = rules.minutes_of(f"{wording.local(at, rule, reader):%H:%M}")
        return min(sorted(rule.times), key=lambda each: abs(rules.minutes_of(each) - minute))

    if rule.times == was.times or len(rule.times) != len(was.times) or due in rule.extra:
        return new
    if (time := nearest_time(due)) in was.times or not new.next_after(due, zone):
        return new
    near = [each.value for each in doses.between(due - NEAR_SECONDS, due + NEAR_SECONDS)]
    done = [each.due for each in near if (each.reminder, each.state) == (old.id, "done")]
    if time not in map(nearest_time, done):
        return new
    return replace(new, rule=replace(rule, skipped=tuple(sorted({*rule.skipped, due}))))
