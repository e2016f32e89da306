"""Times and rules, in the user's language."""

from datetime import date, datetime

from functions.reminders.kinds.rules import LAST, Rule
from shared.records import Reader
from shared.texts import Texts

_WORKING_DAYS: dict[object, str] = {
    ((LAST,), "earlier", False): "repeat.last_working_day",
    ((1,), "later", False): "repeat.first_working_day",
}


def local(at: float, rule: Rule, reader: Reader) -> datetime:
    return datetime.fromtimestamp(at, rule.zone_or(reader.settings.zone))


def moment(at: float, rule: Rule, reader: Reader) -> str:
    """With its weekday. In a zone that the user named, the bot's own time follows."""
    own = _dated(datetime.fromtimestamp(at, reader.settings.zone), reader)
    if not rule.zone:
        return own
    there = _dated(local(at, rule, reader), reader)
    zone, home = (_zone(each, reader.texts) for each in (rule.zone, reader.settings.zone.key))
    return reader.texts("reminders.in_zone", there=there, zone=zone, own=own, home=home)


def clock(at: float, near: float, reader: Reader) -> str:
    """Only the time, if it is on the same day as `near`."""
    when, other = (datetime.fromtimestamp(each, reader.settings.zone) for each in (at, near))
    return f"{when.month}/{when.day} " * (when.date() != other.date()) + f"{when:%H:%M}"


def schedule(rule: Rule, due: float, reader: Reader) -> list[str]:
    """`due` is the next firing, or 0 if there is none."""
    texts = reader.texts
    if not rule.repeats:
        return [moment(rule.start, rule, reader)]
    lines = [texts("repeat.next", when=moment(due, rule, reader))] if due else []
    lines.append(texts("repeat.rule", rule=spelled(rule, texts)))
    for name, moments in (("skipped", rule.skipped), ("extra", rule.extra), ("end", [rule.end])):
        if coming := [moment(at, rule, reader) for at in sorted(moments) if at > reader.now]:
            lines.append(texts(f"repeat.{name}", times=texts("common.comma").join(coming)))
    return lines


def spelled(rule: Rule, texts: Texts) -> str:
    comma = texts("common.comma")
    weekdays = comma.join(_nth("repeat.weekdays", each, texts) for each in rule.weekdays)
    days = comma.join(_month_day(each, rule, texts) for each in rule.month_days)
    if rule.week_of_month:
        week = _nth("repeat.week_numbers", max(rule.week_of_month, 0), texts)
        days = texts("repeat.in_week", week=week, weekdays=weekdays)
    edge = (rule.month_days, rule.on_day_off, rule.lunar)
    if named := _WORKING_DAYS.get(edge):
        days = texts(named)
    months = "repeat.lunar_month_names" if rule.lunar else "repeat.month_names"
    values = {"weekdays": weekdays, "days": days, "month": _nth(months, rule.month - 1, texts)}
    if rule.repeat == "minutes" and rule.every % 60 == 0:
        pattern = texts("repeat.hours", n=rule.every // 60)
    elif rule.every > 1:
        pattern = texts(f"interval.{rule.repeat}", n=rule.every, **values)
    else:
        pattern = texts(f"repeat.{rule.repeat}", **values)
    if rule.lunar:
        pattern = texts("repeat.lunar", rule=pattern)
    if rule.on_day_off and not named:
        pattern = texts(f"repeat.{rule.on_day_off}", rule=pattern)
    if rule.repeat in ("working_days", "days_off") and weekdays:
        pattern = texts("repeat.only_on", rule=pattern, weekdays=weekdays)
    words = f"{' '.join(pattern.split())} {comma.join(rule.times)}".strip()
    if rule.last_day:
        last = date.fromisoformat(rule.last_day)
        words = texts("repeat.until", rule=words, day=f"{last.year}/{last.month}/{last.day}")
    if not rule.lunar and max(rule.month_days, default=0) > (28 if rule.month in (0, 2) else 31):
        words += texts("repeat.short_months")
    return words


def _zone(name: str, texts: Texts) -> str:
    city = name.rpartition("/")[2] if not name.startswith("Etc/GMT") else name
    known = dict(each.split("=") for each in texts("reminders.zone_names").split())
    return texts("reminders.zone", place=known.get(city, city).replace("_", " "))


def _dated(at: datetime, reader: Reader) -> str:
    texts, today = reader.texts, datetime.fromtimestamp(reader.now, at.tzinfo).date()
    year = "" if at.year == today.year else f"{at.year}/"
    days_away = (at.date() - today).days
    return texts(
        "reminders.moment",
        near=_nth("repeat.near_days", days_away, texts) if days_away in (0, 1) else "",
        date=f"{year}{at.month}/{at.day}",
        weekday=_nth("repeat.weekdays", at.weekday(), texts),
        time=f"{at:%H:%M}",
    ).strip()


def _month_day(number: int, rule: Rule, texts: Texts) -> str:
    if number == LAST:
        return texts("repeat.last_day")
    if rule.lunar:
        return _nth("repeat.lunar_day_names", number - 1, texts)
    return texts("repeat.month_day", day=number)


def _nth(key: str, index: int, texts: Texts) -> str:
    return texts(key).split()[index]
