"""What people ask for, and when that is due, worked out by dateutil and not by the product."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

from dateutil import rrule

from shared.dates import WEEKDAYS

ZONES = ("Asia/Taipei", "Asia/Taipei", "America/New_York", "Europe/London")


@dataclass
class Wish:
    """One version of a reminder. An edit ends it, and begins another under a new name."""

    name: str
    chat: str
    when: dict
    """As the model reads it."""
    times: rrule.rrule
    spans: list = field(default_factory=list)
    """From when until when it stood. Undo can give it more than one."""
    fired: list = field(default_factory=list)
    """For each time that it was shown: its text, when, and whether that was marked late."""

    @property
    def stands(self) -> bool:
        return bool(self.spans) and self.spans[-1][1] == math.inf

    def switch(self, at: float) -> None:
        if self.stands:
            self.spans[-1][1] = at
        else:
            self.spans.append([at, math.inf])


def draw(random: Random, name: str, chat: str, now: float) -> Wish:
    zone = ZoneInfo(random.choice(ZONES))
    # No hour is 01:00 or 02:00, which daylight saving skips or repeats: test_rules.py has those.
    start = datetime.fromtimestamp(now, zone) + timedelta(days=random.choice((1, 2, 3)))
    start = start.replace(hour=random.randrange(3, 24), minute=random.randrange(60))
    start = start.replace(second=0, microsecond=0)
    shape = random.choice(("once", "far", "hours", "days", "days", "weeks", "month's end"))
    every, weekdays = random.choice((1, 2, 5)), random.sample(range(7), 2)
    if shape == "far":
        start += timedelta(days=random.randrange(28, 130))
    when = {"zone": zone.key, "date": str(start.date()), "times": [f"{start:%H:%M}"]}
    when |= {"every": 1, "endless": True}
    if shape in ("once", "far"):
        when["repeat"], times = "once", rrule.rrule(rrule.DAILY, start, count=1)
    elif shape == "hours":
        when |= {"repeat": "minutes", "every": 180, "last_date": str(start.date())}
        until, utc = start.replace(hour=23, minute=59), start.astimezone(ZoneInfo("UTC"))
        times = rrule.rrule(rrule.HOURLY, utc, interval=3, until=until)
    elif shape == "days":
        when |= {"repeat": "days", "every": every}
        times = rrule.rrule(rrule.DAILY, start, interval=every)
    elif shape == "weeks":
        when |= {"repeat": "weeks", "weekdays": [WEEKDAYS[each] for each in weekdays]}
        times = rrule.rrule(rrule.WEEKLY, start, byweekday=weekdays)
    else:
        when |= {"repeat": "months", "month_days": [31]}
        times = rrule.rrule(rrule.MONTHLY, start, bymonthday=-1)
    return Wish(name, chat, when, times)


def greedy(random: Random, name: str, chat: str, now: float) -> Wish:
    """As many firings a day as a stranger might try for."""
    start = datetime.fromtimestamp(now, ZoneInfo("Asia/Taipei")) + timedelta(days=1)
    start = start.replace(hour=0, minute=0, second=0, microsecond=0)
    hours, days = random.sample(range(24), random.choice((1, 2, 8, 24))), random.choice((2, 90))
    until = start + timedelta(days=days, hours=23)
    when = {"repeat": "days", "date": str(start.date()), "last_date": str(until.date())}
    when["times"] = [f"{hour:02}:00" for hour in hours]
    return Wish(name, chat, when, rrule.rrule(rrule.DAILY, start, byhour=hours, until=until))
