"""What can be edited of each kind, and how typed text becomes a record's new value."""

import re
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

from functions.bookmarks.kinds import Document
from functions.bookmarks.kinds.library import MAX_TITLE_CHARS
from functions.ledger.kinds import Entry, Limit, amounts, categories, money, people
from functions.memory.kinds import Fact
from functions.notes.kinds import Item
from functions.readings.kinds import Reading, figures, possible
from functions.reminders.kinds import Reminder, rules, wording
from functions.reminders.kinds.reminder import MAX_TEXT_CHARS, MIN_GAP_MINUTES
from shared.outcomes import StepError
from shared.records import Kind, Reader
from shared.text.folding import plain, trim
from shared.text.truncation import clip

MAX_FIELD_CHARS = 5000
Typed = Mapping[str, str]
"""The fields that the user changed, by name."""


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str
    type: str = "text"
    """An HTML input's type, `decimal` or `long`."""
    choices: tuple[tuple[str, str], ...] = ()
    """Each one's value and label."""


Form = tuple[list[Field], Callable[[Typed], Kind]]


def of(value: Kind, reader: Reader) -> Form:
    """Its fields as they are, and what gives its new value or raises `StepError`."""
    return _FORMS.get(type(value), _declared)(value, reader)


def _field(reader: Reader, name: str, value: object, type: str = "text") -> Field:
    label = reader.texts(key) if (key := f"field.{name}") in reader.texts else name
    shown = f"{Decimal(str(value)).normalize():f}" if isinstance(value, float) else str(value)
    return Field(name, label, "" if value is None else shown, type)


def _words(text: str, limit: int = MAX_FIELD_CHARS, needed: bool = True) -> str:
    if len(text := trim(text)) > limit:
        raise StepError("web.too_long", limit=limit)
    if needed and not text:
        raise StepError("web.empty")
    return text


def _number(text: str) -> Fraction:
    found = amounts.parse("0" + text if plain(text).strip().startswith("-") else text)
    if found is None or abs(found) > 10**15:
        raise StepError("web.not_a_number", written=clip(text, 20))
    return found


def _dollars(text: str) -> int:
    if not 0 < (amount := _number(text)) <= money.MAX_AMOUNT or amount.denominator != 1:
        raise StepError("web.not_dollars", limit=money.shown(money.MAX_AMOUNT))
    return int(amount)


def _moment(text: str, zone: ZoneInfo) -> datetime:
    try:
        if 1970 < (at := datetime.fromisoformat(plain(text).strip())).year < 3000:
            return at.replace(tzinfo=zone)
    except ValueError:
        pass
    raise StepError("web.not_a_date")


def _declared(value: Kind, reader: Reader) -> Form:
    """Any kind may list fields as EDITABLE. Its `check` is then all that guards them."""
    hints, fields = typing.get_type_hints(type(value)), []
    for name in getattr(value, "EDITABLE", ()):
        kind = "long" if hints[name] is str else "decimal"
        fields.append(_field(reader, name, getattr(value, name), kind))

    def read(name: str, text: str) -> object:
        if hints[name] is str:
            return _words(text, needed=False)
        if hints[name] is int and _number(text).denominator != 1:
            raise StepError("web.not_whole", written=clip(text, 20))
        return hints[name](_number(text))

    return fields, lambda typed: replace(value, **{n: read(n, text) for n, text in typed.items()})


def _fact(fact: Fact, reader: Reader) -> Form:
    """Once its user has worded it, it no longer makes way for learned facts."""
    return [_field(reader, "text", fact.text, "long")], lambda typed: Fact(_words(typed["text"]))


def _document(document: Document, reader: Reader) -> Form:
    def read(typed: Typed) -> Document:
        return replace(document, title=_words(typed["title"], MAX_TITLE_CHARS))

    is_scam = document.caution(reader.texts)
    return [] if is_scam else [_field(reader, "title", document.title)], read


def _limit(limit: Limit, reader: Reader) -> Form:
    field = _field(reader, "amount", limit.amount, "decimal")
    return [field], lambda typed: replace(limit, amount=_dollars(typed["amount"]))


def _item(item: Item, reader: Reader) -> Form:
    def read(name: str, text: str) -> Any:
        if name in ("quantity", "price"):
            return float(_number(text)) if text.strip() else None
        return _words(text, needed=name != "unit")

    types = {"name": "text", "quantity": "decimal", "unit": "text", "price": "decimal"}
    fields = [_field(reader, name, getattr(item, name), type) for name, type in types.items()]
    return fields, lambda typed: replace(item, **{n: read(n, text) for n, text in typed.items()})


def _reading(reading: Reading, reader: Reader) -> Form:
    zone = reader.settings.zone
    when = f"{datetime.fromtimestamp(reading.at, zone):%Y-%m-%dT%H:%M}"

    def read(typed: Typed) -> Reading:
        new = replace(reading, note=_words(typed.get("note", reading.note), needed=False))
        if "values" in typed:
            written = plain(typed["values"]).split("/")
            new = replace(new, values=tuple(float(_number(each)) for each in written))
        if "at" in typed:
            new = replace(new, at=_moment(typed["at"], zone).timestamp())
            if new.at > reader.now + 600:
                raise StepError("web.not_a_date")
        return possible(new)

    at = (when, "datetime-local") if reading.timed else (when[:10], "date")
    values = _field(reader, "values", figures(reading.values))
    return [values, _field(reader, "at", *at), _field(reader, "note", reading.note)], read


def _entry(entry: Entry, reader: Reader) -> Form:
    usual = categories.EARNING if entry.type == "income" else categories.SPENDING
    choices = {each: categories.label(each, reader.texts) for each in (*usual, entry.category)}
    category = replace(_field(reader, "category", entry.category), choices=(*choices.items(),))

    def read(typed: Typed) -> Entry:
        new = replace(entry, text=_words(typed.get("text", entry.text), needed=False))
        if "day" in typed:
            day = _moment(typed["day"], reader.settings.zone).date()
            if not date(2000, 1, 1) <= day <= date.fromtimestamp(reader.now) + timedelta(366):
                raise StepError("web.not_a_date")
            new = replace(new, day=day.isoformat())
        if typed.get("category") in choices:
            new = replace(new, category=typed["category"], chosen=True)
        if "amount" in typed:  # For a foreign cost, it is then the real charge.
            cost = replace(entry.cost, amount=_dollars(typed["amount"]), rate="", rate_day="")
            if people.gap(cost, entry.payers) or people.gap(cost, entry.shares):
                raise StepError("web.exact_shares")
            new = replace(new, cost=cost)
        return new

    fields = [
        _field(reader, "text", entry.text),
        _field(reader, "amount", entry.cost.amount, "decimal"),
        _field(reader, "day", entry.day, "date"),
    ]
    return fields + [category] * (entry.type != "repayment"), read


def _reminder(reminder: Reminder, reader: Reader) -> Form:
    """Its words, and its time if that can move without changing anything else about its rule."""
    rule, usual = reminder.rule, reader.settings.zone

    def read(typed: Typed) -> Reminder:
        new = replace(reminder, text=_words(typed.get("text", reminder.text), MAX_TEXT_CHARS))
        if "at" in typed:
            moved = replace(rule, start=_moment(typed["at"], rule.zone_or(usual)).timestamp())
        elif "times" in typed:
            moved = replace(rule, times=_times(typed["times"]))
        else:
            return new
        new = new.from_then_on(max(reader.now, new.since), usual, rule=moved)
        if not 0 < new.next_after(reader.now, usual) < reader.now + rules.MAX_YEARS * 366 * 86400:
            raise StepError("web.not_ahead", years=rules.MAX_YEARS)
        if rules.shortest_gap(moved) < (gap := MIN_GAP_MINUTES[new.role]):
            raise StepError(f"often.{new.role}", minutes=gap)
        return new

    if not reminder.next_after(reader.now, usual):
        return [], read
    fields = [_field(reader, "text", reminder.text, "long")]
    exceptions = (at for at in (rule.end, *rule.skipped, *rule.extra) if at > reader.now)
    if not rule.repeats:
        when = f"{wording.local(rule.start, rule, reader):%Y-%m-%dT%H:%M}"
        fields.append(_field(reader, "at", when, "datetime-local"))
    elif rule.repeat != "minutes" and not any(exceptions):
        fields.append(_field(reader, "times", ", ".join(rule.times)))
    return fields, read


def _times(text: str) -> tuple[str, ...]:
    written = re.findall(r"[^\s,、;]+", plain(text)) or [""]
    found = [re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])", each) for each in written]
    if not all(found):
        raise StepError("web.not_times")
    return tuple(sorted({each[0].zfill(5) for each in found if each}))


_FORMS: dict[type[Kind], Callable[[Any, Reader], Form]] = {
    Document: _document,
    Entry: _entry,
    Fact: _fact,
    Item: _item,
    Limit: _limit,
    Reading: _reading,
    Reminder: _reminder,
}
