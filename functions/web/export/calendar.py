"""The coming reminders as iCalendar (RFC 5545)."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

from functions.reminders.kinds import Reminder, rules
from functions.reminders.kinds.rules import Rule
from functions.web.sections import reminders
from functions.web.visit import Visit
from shared.records import Record

DAY_SECONDS = 24 * 3600
MAX_SPELLED_OUT = 400
"""A rule that a calendar cannot follow is written out, this many times at most."""
_LINE_BYTES = 75


def write(visit: Visit) -> Iterator[bytes]:
    zones: dict[str, list[str]] = {}
    events = [line for each in reminders.coming(visit) for line in _events(visit, each, zones)]
    head = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Fanline//Reminders//EN"]
    yield from map(_folded, [*head, *(line for each in zones.values() for line in each), *events])
    yield _folded("END:VCALENDAR")


def _events(visit: Visit, record: Record[Reminder], zones: dict[str, list[str]]) -> Iterator[str]:
    reminder, now = record.value, max(visit.turn.at, record.value.since)
    rule = reminder.rule
    zone = rule.zone_or(visit.services.settings.zone)
    skipped, extra = (tuple(at for at in each if at > now) for each in (rule.skipped, rule.extra))
    each_time = [
        replace(rule, times=(e,), last_day="", skipped=skipped, extra=extra) for e in rule.times
    ]
    about = [reminder.schedule(visit.reader).partition("\n")[2]]
    starts: dict[str, list[str]] = {}
    if each_time and all(map(rules.recurrence, each_time)) and (definition := _fixed(zone, now)):
        zones[zone.key] = definition
        for each in each_time:
            if first := rules.next_after(replace(each, last_day=rule.last_day), now, zone):
                start = (
                    f"DTSTART;TZID={zone.key}:{datetime.fromtimestamp(first, zone):%Y%m%dT%H%M%S}"
                )
                starts[each.times[0]] = [start, rules.recurrence(each) + _until(rule, zone)]
    else:
        years = rules.MAX_YEARS if rule.repeat in ("once", "years") else 1
        coming = rules.occurrences(rule, now, zone)
        times = takewhile(lambda at: at < now + years * 366 * DAY_SECONDS, coming)
        listed = list(islice(times, MAX_SPELLED_OUT)) or [rules.next_after(rule, now, zone)]
        starts = {f"{at:.0f}": [f"DTSTART:{_utc(at)}"] for at in listed}
        if rules.next_after(rule, listed[-1], zone):
            last = datetime.fromtimestamp(listed[-1], zone).date()
            about.append(visit.texts("web.listed_until", day=last))
    for name, start_lines in starts.items():
        yield from ["BEGIN:VEVENT", f"UID:{record.id}-{name}@fanline", f"DTSTAMP:{_utc(now)}"]
        yield from [*start_lines, "DURATION:PT15M", f"SUMMARY:{_text(reminder.text)}"]
        yield from ["DESCRIPTION:" + _text("\n".join(filter(None, about)))] * any(about)
        yield "END:VEVENT"


def _fixed(zone: ZoneInfo, now: float) -> list[str]:
    """The zone's definition, unless its clocks change."""
    moments = (datetime.fromtimestamp(now + n * 15 * DAY_SECONDS, zone) for n in range(25))
    offset, *others = {f"{each:%z}" for each in moments}
    standard = ["DTSTART:19700101T000000", f"TZOFFSETFROM:{offset}", f"TZOFFSETTO:{offset}"]
    lines = [f"TZID:{zone.key}", "BEGIN:STANDARD", *standard, "END:STANDARD"]
    return [] if others else ["BEGIN:VTIMEZONE", *lines, "END:VTIMEZONE"]


def _until(rule: Rule, zone: ZoneInfo) -> str:
    if not rule.last_day:
        return ""
    return f";UNTIL={_utc(rules.at_local(date.fromisoformat(rule.last_day), '23:59:59', zone))}"


def _utc(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y%m%dT%H%M%SZ}"


def _text(text: str) -> str:
    """No line break or separator in it can start a property of its own."""
    escaped = "\\n".join(re.sub(r"([\\;,])", r"\\\1", text).splitlines())
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", escaped)


def _folded(line: str) -> bytes:
    """A long line continues after a space, and is never cut inside a character."""
    pieces = [b""]
    for character in (each.encode(errors="replace") for each in line):
        if len(pieces[-1]) + len(character) > _LINE_BYTES:
            pieces.append(b" ")
        pieces[-1] += character
    return b"\r\n".join([*pieces, b""])
