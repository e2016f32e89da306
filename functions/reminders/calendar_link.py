"""A link that opens Google Calendar's form for a new event, filled in."""

from datetime import timedelta
from urllib.parse import quote, urlencode

from functions.reminders.kinds import Reminder, rules, wording
from shared.context import Context
from shared.outcomes import Button
from shared.text.truncation import clip

MAX_TITLE_CHARS = 55
"""LINE takes an address of 1,000 characters, and an emoji is twelve of them once encoded."""
EVENT_LENGTH = timedelta(minutes=30)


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
    if recurrence := rules.recurrence(reminder.rule):
        query["recur"] = recurrence
    whole = recurrence or not reminder.rule.repeats
    return Button(
        context.texts("button.calendar" if whole else "button.calendar_next"),
        url=f"https://calendar.google.com/calendar/render?{urlencode(query, quote_via=quote)}",
    )
