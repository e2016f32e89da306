"""The reminders that are coming, and what was answered to those that came."""

import math

from flask import Response

from functions.reminders.kinds import Dose, Reminder, wording
from functions.reminders.kinds.reminder import LOG_SECONDS
from functions.reminders.kinds.rules import Rule
from functions.reminders.kinds.wordings import Wordings
from functions.web import rows
from functions.web.rows import PAGE_SIZE, Action, Block, Row
from functions.web.visit import Visit
from shared.records import Record

WEEK_SECONDS = 7 * 24 * 3600
Firing = tuple[float, Record[Reminder]]


def coming(visit: Visit) -> list[Record[Reminder]]:
    """Soonest first."""
    now, zone = visit.turn.at, visit.services.settings.zone
    due = [(e.value.next_after(now, zone), e) for e in visit.records(Reminder).between(now)]
    return [each for at, each in sorted(due, key=lambda pair: pair[0]) if at]


def show(visit: Visit) -> Response:
    texts, until = visit.texts, visit.number("until")
    shown = [
        Row(each.value.text, each.value.schedule(visit.reader), rows.edit_href(visit, each))
        for each in ([] if until else coming(visit))
    ]
    blocks = [] if until else [Block(texts("web.coming"), shown, texts("web.no_reminders"))]
    blocks.append(_log(visit, min(until or math.inf, visit.turn.at)))
    return rows.section(visit, texts("web.reminders"), blocks)


def _log(visit: Visit, until: float) -> Block:
    """A week back from a time, or less if that is more than a page."""
    zone, oldest = visit.services.settings.zone, visit.turn.at - LOG_SECONDS
    after = max(math.floor(until) - WEEK_SECONDS, math.ceil(oldest))
    reminders = list(visit.records(Reminder).between(after))
    firings = [
        (at, each)
        for each in reminders
        if each.value.kind == "reminder"
        for at in each.value.firings(after, until, zone)
    ]
    firings.sort(key=lambda each: (-each[0], each[1].id))
    if len(firings) > PAGE_SIZE:  # Those of one moment stay on one page.
        after = math.ceil(firings[PAGE_SIZE - 1][0]) - 1
        firings = [each for each in firings if each[0] > after]
    ids = [Dose.id_of(each.id, at) for at, each in firings]
    doses = {each.id: each for each in visit.records(Dose).get_all(ids)}
    # Whether a conditional one fired is not kept, so only its answers are shown.
    known = [
        (each, doses.get(id))
        for each, id in zip(firings, ids, strict=True)
        if id in doses or not each[1].value.condition
    ]
    began = [(each.value.earlier or [each.value])[0].since for each in reminders]
    has_earlier = (
        min(began, default=after) < after or visit.records(Reminder).page(1, "", 0, after)[0]
    )
    texts = visit.texts
    return Block(
        texts("web.log"),
        [_row(visit, *each) for each in known],
        texts("web.no_log"),
        rows.next_page(visit, until=after if has_earlier and after > oldest + 1 else 0),
        texts("dose.unknown_is_not_missed") if any(not dose for _, dose in known) else "",
    )


def _row(visit: Visit, firing: Firing, dose: Record[Dose] | None) -> Row:
    (due, reminder), texts = firing, visit.texts
    words = visit.draft.archive.derived(Wordings, reminder.id).at(due, reminder.value.text)
    answer = dose.value.answer(visit.reader) if dose else texts("dose.unknown")
    detail = f"{wording.moment(due, Rule('once'), visit.reader)}\n{answer}"
    if dose and dose.value.state != "snoozed":
        sign = "✓" if dose.value.state == "done" else ""
        return Row(words, detail, rows.edit_href(visit, dose), sign)
    fields = {"id": reminder.id, "due": f"{due:.0f}", "stamp": dose.stamp if dose else ""}
    done = Action("mark", texts("web.done"), {**fields, "state": "done"})
    skip = Action("mark", texts("web.skip"), {**fields, "state": "skipped"})
    return Row(words, detail, actions=(done, skip))
