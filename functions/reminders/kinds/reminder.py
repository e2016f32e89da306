"""A reminder, and what was answered to each of its firings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, ClassVar, Literal, Self
from zoneinfo import ZoneInfo

from functions.reminders.kinds import agenda, news, released, reserving, rules, wording, wordings
from functions.reminders.kinds.agenda import Alarm, Role
from functions.reminders.kinds.reserving import DAY_SECONDS
from functions.reminders.kinds.rules import Rule
from shared.conversation import sessions
from shared.outcomes import StepError
from shared.records import Adopted, Books, ChatForm, Kind, OldForm, Reader, Record, Verb
from shared.records.stored import Stored, document_id
from shared.runtime.services import Services
from shared.storage.store import Row
from shared.texts import Texts

MAX_REMINDERS = 50
MAX_TEXT_CHARS = 500
MIN_GAP_MINUTES = {"reminder": 10, "request": 60, "conditional": 60}
LOG_SECONDS = 90 * DAY_SECONDS
HELD_UP_SECONDS = 20 * 60
"""A request that arrives this long after the time that it names is refused, not fired at once."""
_ENDLESS = 4e9
State = Literal["done", "skipped", "snoozed"]


@dataclass(frozen=True)
class Condition:
    weather: Literal["rain", "cold", "hot"]
    place: str
    english: str = ""
    country_code: str = ""
    level: int = 0
    """The least chance of rain in percent, the highest low, or the lowest high."""


@dataclass(frozen=True)
class Earlier:
    """A rule that a reminder used to have."""

    rule: Rule
    since: float
    until: float


class _Books(ChatForm):
    def records(self, kind: type[Kind], row: Row, books: Books) -> Iterator[Adopted]:
        for old, since in released.opened(row, books):
            value = Reminder(old.text, old.rule, since, old.kind, old.language)
            yield Adopted(value, old.id, old.at, old.user, old.messages)


@dataclass(frozen=True)
class Reminder(Kind):
    OLD_FORM: ClassVar[OldForm | None] = _Books(released.Book.COLLECTION)
    text: str
    rule: Rule
    since: float
    """When it got this rule. Only later times count."""
    kind: released.Kind = "reminder"
    """A reminder's text is sent as it is. A request's is answered, as if it had just been asked."""
    language: str = ""
    condition: Condition | None = None
    earlier: tuple[Earlier, ...] = ()
    """With `rule`, these say when it has fired, so no firing needs a record of its own."""
    cancelled: bool = False
    """One that has fired is kept when it is cancelled, since its log needs its name."""

    @property
    def role(self) -> Role:
        return "conditional" if self.condition else self.kind

    def next_after(self, at: float, zone: ZoneInfo) -> float:
        return 0 if self.cancelled else rules.next_after(self.rule, max(at, self.since), zone)

    def firings(self, after: float, until: float, zone: ZoneInfo) -> list[float]:
        current = [] if self.cancelled else [Earlier(self.rule, self.since, until)]
        return [
            at
            for each in (*self.earlier, *current)
            for at in rules.between(each.rule, max(after, each.since), min(until, each.until), zone)
        ]

    def from_then_on(self, at: float, zone: ZoneInfo, **changes: Any) -> "Reminder":
        """Changed from a moment on. What it did before that stays as it was."""
        earlier = [each for each in self.earlier if each.until > at - LOG_SECONDS]
        if 0 < self.next_after(self.since, zone) <= at:
            earlier.append(Earlier(self.rule, self.since, at))
        return replace(self, since=at, earlier=tuple(earlier), **changes)

    def ended(self, reader: Reader) -> "Reminder | None":
        """What is kept of it once it is cancelled, if anything."""
        ended = self.from_then_on(max(reader.now, self.since), reader.settings.zone, cancelled=True)
        return ended if ended.earlier and ended.kind == "reminder" else None

    def date(self) -> float:
        """About when it ends, so that those long over are not read along with the rest."""
        rule = self.rule
        if self.cancelled:
            return self.since
        if rule.last_day:
            end = datetime.fromisoformat(rule.last_day).replace(tzinfo=UTC).timestamp()
            return max([min(end + 2 * DAY_SECONDS, _ENDLESS), *rule.extra])
        return max([(rule.end or _ENDLESS) if rule.repeats else rule.start, *rule.extra])

    def expiry(self) -> float | None:
        return None if self.date() >= _ENDLESS else self.date() + LOG_SECONDS

    def line(self, reader: Reader) -> str:
        if self.cancelled:
            when = reader.texts("reminders.is_cancelled")
        else:
            when = self.schedule(reader).replace("\n", reader.texts("reminders.between"))
        return reader.texts("reminders.line", text=self.text, when=when)

    def schedule(self, reader: Reader) -> str:
        """The next time and, for a series, its rule."""
        due = self.next_after(reader.now, reader.settings.zone)
        lines = wording.schedule(self.rule, due, reader)
        if self.condition:
            lines.append(
                reader.texts(f"condition.{self.condition.weather}", **vars(self.condition))
            )
        return "\n".join(lines)

    def heading(self, verb: Verb, reader: Reader) -> str:
        return reader.texts(f"reminders.{'deleted' if self.cancelled else verb}")

    def erased_note(self, left: Self | None, reader: Reader) -> str:
        texts, zone = Texts(self.language or reader.settings.language), reader.settings.zone
        value = left if left and left.next_after(reader.now, zone) else self
        if not (due := value.next_after(reader.now, zone)):
            return ""
        # The note may be read days later, so it has the whole date, and never "today".
        when = wording.moment(due, value.rule, Reader(texts, reader.settings, 0))
        happened = {
            "reminders.unsent": value is self,
            "reminders.moved_back": value.rule != self.rule,
            "reminders.worded_back": value.text != self.text,
        }
        return "\n".join(texts(key, when=when) for key, has in happened.items() if has)

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        services, current = books.services, agenda.read(books.batch, books.chat)
        id = next(each.id for each in (after, before) if each)
        old = current.alarms.get(id, Alarm("reminder", id, fired=books.done_until))
        alarms = {id: Alarm(old.role, id, fired=old.fired)}
        if after is None:
            snoozes = (key for key, each in current.alarms.items() if each.subject == id)
            alarms = {key: Alarm("snooze", id) for key in snoozes} | alarms
            if old.next and before and _forgotten_in_a_group(before, books):
                notice = Alarm("notice", "forgotten", services.clock.now(), about=old.next)
                alarms[f"forgotten {id}"] = notice
        else:
            new: Reminder = after.value
            was: Reminder | None = before.value if before else None
            if was and (was.rule, was.since) == (new.rule, new.since):
                due = old.next
            else:
                # A rule that Undo brings back does not make up for the time between.
                now, floor = services.clock.now(), old.fired
                if was and new.since < was.since:
                    floor = max(floor, now)
                elif id not in current.alarms:
                    floor = books.done_until or now - HELD_UP_SECONDS
                due = new.next_after(floor, services.settings.zone)
            alarm = Alarm(new.role, id, due, new.rule, old.fired, language=new.language)
            alarms[id] = replace(alarm, user=after.author, messages=after.messages)
        wordings.keep(books, id, _stored(books, id) if after else None, LOG_SECONDS)
        current = current.with_alarms(alarms)
        agenda.write(books.batch, current)
        reserving.reserve(books.batch, services, current)
        if not books.done_until:
            news.tell_of_change(books, current, old, alarms[id])

    @classmethod
    def check(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        services, current = books.services, agenda.read(books.batch, books.chat)
        if after is None or after.value.cancelled:
            return
        if after.value.since < current.left_at:
            raise StepError("reminders.left")
        now, zone = services.clock.now(), services.settings.zone
        recently = now - HELD_UP_SECONDS
        if before is None and not after.value.next_after(recently, zone):
            raise StepError("reminders.passed_meanwhile", text=after.value.text)
        is_undo = before and after.value.since < before.value.since
        was_coming = before and after.value.next_after(before.value.since, zone)
        if is_undo and was_coming and not after.value.next_after(now, zone):
            raise StepError("reminders.passed_since", text=after.value.text)
        if sum(bool(each.next and each.rule) for each in current.alarms.values()) > MAX_REMINDERS:
            raise StepError("reminders.full", limit=MAX_REMINDERS)
        reserving.check(books.batch, services, current)

    @classmethod
    def follow_up(cls, services: Services, chat: str, after: Record[Any]) -> None:
        agenda.arm_chat(services, chat)


def _forgotten_in_a_group(record: Record[Reminder], books: Books) -> bool:
    """/forget leaves its mark in the author's own session before it erases."""
    if books.chat.startswith("U") or not record.author or books.done_until:
        return False
    return sessions.read(books.services, record.author).forgotten_at > record.at


def _stored(books: Books, id: str) -> Stored | None:
    return books.batch.get(Stored, document_id(books.chat, Reminder.kind_name(), id))


@dataclass(frozen=True)
class Dose(Kind):
    """What was answered to one firing. It names its reminder by id, and so holds no words."""

    reminder: str
    due: float
    state: State
    at: float
    until: float = 0
    """When a snooze ends."""
    done_at: float = 0
    """When it was done, if they said."""

    @staticmethod
    def id_of(reminder: str, due: float) -> str:
        return f"{reminder}-{due:.0f}"

    def date(self) -> float:
        return self.due

    def expiry(self) -> float:
        return self.due + LOG_SECONDS

    def line(self, reader: Reader) -> str:
        due = wording.moment(self.due, Rule("once"), reader)
        return reader.texts("dose.line", due=due, answer=self.answer(reader))

    def topic(self, reader: Reader) -> str:
        return reader.texts("dose.topic")

    def answer(self, reader: Reader) -> str:
        at, until, done_at = (
            wording.clock(each, self.due, reader) for each in (self.at, self.until, self.done_at)
        )
        key = "done_earlier" if self.done_at else self.state
        return reader.texts(f"dose.{key}", at=at, until=until, done_at=done_at)

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        record: Record[Dose] = next(each for each in (after, before) if each)
        dose, current = record.value, agenda.read(books.batch, books.chat)
        own = current.alarms.get(dose.reminder, Alarm("snooze", dose.reminder))
        answered = {id: due for id, due in current.answered.items() if id != record.id}
        if after and dose.due > max(own.fired, books.done_until):
            answered[record.id] = dose.due
        waits = after and dose.until > books.services.clock.now() - agenda.SETTLE_SECONDS
        if waits or record.id in current.alarms:
            snooze = dose._snooze(books) if waits else Alarm("snooze", dose.reminder)
            current = current.with_alarms({record.id: snooze})
        if (current := replace(current, answered=answered)) != agenda.Agenda(books.chat):
            agenda.write(books.batch, current)
        was_done = before and before.value.state == "done"
        if after and dose.state == "done" and not was_done and not books.done_until:
            dose._clear_alerts(books, current)

    def _clear_alerts(self, books: Books, current: agenda.Agenda) -> None:
        """A relative who was alerted hears that it is done after all."""
        id, at = self.id_of(self.reminder, self.due), books.services.clock.now()
        for link, watcher in current.watchers_of(self.reminder).items():
            theirs = agenda.read(books.batch, watcher.user)
            if (check := theirs.alarms.get(f"{books.chat} {id}")) and check.fired:
                done = Alarm("notice", "done", at + agenda.GRACE_SECONDS, about=self.due)
                done = replace(done, user=books.chat, link=link, reminder=self.reminder)
                agenda.write(books.batch, theirs.with_alarms({f"{link} {id}": done}))

    def _snooze(self, books: Books) -> Alarm:
        """Its push repeats the reminder's words, so it is filed under their author and messages."""
        stored = _stored(books, self.reminder)
        alarm = Alarm("snooze", self.reminder, self.until, about=self.due)
        if not (found := stored and stored.record(Reminder)):
            return alarm
        return replace(
            alarm, user=found.author, messages=found.messages, language=found.value.language
        )

    @classmethod
    def follow_up(cls, services: Services, chat: str, after: Record[Any]) -> None:
        agenda.arm_chat(services, chat)
