"""A link that opens Google Calendar's form for a new event, filled in."""

from datetime import timedelta
from urllib.parse import quote, urlencode

from functions.reminders.kinds import Reminder, wording
from functions.reminders.kinds.rules import LAST, Rule
from shared.context import Context
from shared.outcomes import Button
from shared.text.truncation import clip

MAX_TITLE_CHARS = 55
"""LINE takes an address of 1,000 characters, and an emoji is twelve of them once encoded."""
EVENT_LENGTH = timedelta(minutes=30)
_FREQUENCIES = {"days": "DAILY", "weeks": "WEEKLY", "months": "MONTHLY", "years": "YEARLY"}
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")


def button(reminder: Reminder, context: Context) -> Button:
    due = reminder.next_after(context.reader.now, context.settings.zone) or context.reader.now
    start = wording.local(due, reminder.rule, context.reader)
    query = {
        "action": "TEMPLATE",
        "text": clip(reminder.text, MAX_TITLE_CHARS),
        "dates": f"{start:%Y%m%dT%H%M%S}/{start + EVENT_LENGTH:%Y%m%dT%H%M%S}",
        "ctz": str(start.tzinfo),
        "openExternalBrowser": "1",  # LINE's own browser is not signed in to Google.
    }
    if recurrence := _recurrence(reminder.rule):
        query["recur"] = recurrence
    whole = recurrence or not reminder.rule.repeats
    return Button(
        context.texts("button.calendar" if whole else "button.calendar_next"),
        url=f"https://calendar.google.com/calendar/render?{urlencode(query, quote_via=quote)}",
    )


def _recurrence(rule: Rule) -> str:
    """In RFC 5545's words. Empty for a rule that a calendar would follow differently."""
    days = [LAST if each == 31 else each for each in rule.month_days]
    clamped = rule.month in (0, 2) and max(days, default=0) > 28
    irregular = rule.lunar or rule.on_day_off or rule.end or rule.skipped or rule.extra
    if rule.repeat not in _FREQUENCIES or rule.times[1:] or clamped or irregular:
        return ""
    parts = {
        "FREQ": _FREQUENCIES[rule.repeat],
        "INTERVAL": rule.every,
        "BYMONTH": rule.month,
        "BYDAY": ",".join(f"{rule.week_of_month or ''}{_WEEKDAYS[day]}" for day in rule.weekdays),
        "BYMONTHDAY": ",".join(map(str, days)),
        "UNTIL": rule.last_day.replace("-", ""),
    }
    return "RRULE:" + ";".join(f"{name}={value}" for name, value in parts.items() if value)
