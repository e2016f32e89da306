"""What is to happen in a chat, and when. It is derived from the records, and holds no words."""

from dataclasses import dataclass, field, replace
from typing import Literal

from functions.reminders.kinds import rules
from functions.reminders.kinds.rules import Rule
from shared.arguments import Common
from shared.records import Derived
from shared.runtime import timers
from shared.runtime.pushes import DUE
from shared.runtime.services import Services
from shared.storage.batch import Batch
from shared.storage.store import IndexFields, time_rank
from shared.turns import Delivery, Step, Turn, digest

AGENT = "reminders"
AHEAD_SECONDS = 11 * 60
"""A firing gets its timer this long before it is due, so one tick can be missed."""
SETTLE_SECONDS = 60
"""Until a firing is this old, it is taken to be on its way."""
GRACE_SECONDS = 10 * 60
"""How long a relative's notice waits for an Undo. Two ticks, since a tick sets its timer."""

Role = Literal["reminder", "request", "conditional", "snooze", "check", "notice", "shortfall"]
_DELIVERIES: dict[Role, Delivery] = {
    "reminder": "reserved",
    "shortfall": "reserved",
    "conditional": "share",
    "snooze": "share",
    "check": "share",
    "notice": "share",
    "request": "spare",
}
"""In order: a push that several alarms share is delivered as the first of them needs."""


@dataclass(frozen=True)
class Outlook:
    """What a relative can expect of a reminder."""

    due: float = 0
    pauses_end: tuple[float, ...] = ()


@dataclass(frozen=True)
class Alarm:
    role: Role
    subject: str
    """The id of a reminder, or the name of a notice."""
    next: float = 0
    """0 once it has run out. It stays for a while, so that Undo cannot make it fire again."""
    rule: Rule | None = None
    fired: float = 0
    """It has fired for every time up to this one."""
    about: float = 0
    """The firing that a snooze or a check is for, or the time that a notice names."""
    user: str = ""
    """Whose words it shows, or whom a notice is about."""
    link: str = ""
    messages: tuple[str, ...] = ()
    language: str = ""
    paused: bool = False
    """The chat has been told that this request is not being run."""
    reminder: str = ""
    """The id of the reminder that a relative's notice is about."""
    known: Outlook | None = None
    """What the relative expects until this notice reaches them."""


@dataclass(frozen=True)
class Watcher:
    """A relative, who is told if one of these reminders is not marked done in time."""

    user: str
    reminders: tuple[str, ...]
    minutes: int


@dataclass(frozen=True)
class Agenda(Derived):
    chat: str = ""
    alarms: dict[str, Alarm] = field(default_factory=dict)
    revision: int = 0
    """Part of the next firing's turn id, so that a timer for an earlier agenda does nothing."""
    sending: dict[str, float] = field(default_factory=dict)
    """The turns that have begun and have not been seen to end, each with when it began."""
    answered: dict[str, float] = field(default_factory=dict)
    """The doses that were marked before they were due, each with its time."""
    watchers: dict[str, Watcher] = field(default_factory=dict)
    watching: dict[str, str] = field(default_factory=dict)
    """The chats whose relative this user is. Both are by the link's id."""
    cost: int = 1
    """What one push uses of the quota: in a group, one for each member."""
    month: int = 0
    used: int = 0
    """The reserved pushes that it has used in that month."""
    review_at: float = 0
    left_at: float = 0
    """When the bot was last blocked or removed. A request from before then sets nothing."""

    @property
    def due(self) -> float:
        return min((each.next for each in self.alarms.values() if each.next), default=0)

    def filing(self) -> IndexFields:
        """Ranked by when a tick next has something to do for it."""
        times = [self.review_at, *(at + SETTLE_SECONDS for at in self.sending.values())]
        times += [self.due - AHEAD_SECONDS] if self.due else []
        return IndexFields(rank=DUE + time_rank(min(times)))

    def watchers_of(self, reminder: str) -> dict[str, Watcher]:
        return {link: each for link, each in self.watchers.items() if reminder in each.reminders}

    def with_alarms(self, alarms: dict[str, Alarm]) -> "Agenda":
        return replace(self, alarms={**self.alarms, **alarms}, revision=self.revision + 1)

    def coming(self, now: float) -> dict[str, Alarm]:
        """The alarms of the next push: those due first and, after a delay, all that are overdue."""
        until = max(self.due, now)
        found = sorted((a.next, key, a) for key, a in self.alarms.items() if 0 < a.next <= until)
        # A turn has one user, whose daily limit its requests count against.
        asker = next((each.user for *_, each in found if each.role == "request"), "")
        return {key: a for _, key, a in found if a.role != "request" or a.user == asker}

    def turn(self, now: float) -> Turn:
        """The turn that the next push is. However many timers it gets, it is answered once."""
        coming, at = self.coming(now), max(self.due, now)
        alarms = sorted(coming.values(), key=lambda each: each.role != "request")
        users = tuple(dict.fromkeys(a.user for a in alarms if a.role != "notice" or a.reminder))
        user = self.chat if self.chat.startswith("U") else next(iter(users), "")
        roles = {each.role for each in alarms}
        return Turn(
            digest(self.chat, str(self.revision), f"{self.due:.0f}", *coming),
            self.chat,
            user,
            at=at,
            received_at=at,
            # What another person wrote stays out of this chat's conversation.
            text="" if any(each.link for each in alarms) else "[scheduled]",
            messages=tuple(dict.fromkeys(id for each in alarms for id in each.messages)),
            quiet=True,  # If nothing is due by then, nothing is owed and nothing is stored.
            origin="schedule",
            delivery=next(each for role, each in _DELIVERIES.items() if role in roles),
            authors=tuple(each for each in users if each not in ("", user)),
        )

    def step(self, now: float) -> Step:
        language = next(iter(self.coming(now).values())).language
        return Step("1", AGENT, args=Common("fire", language=language).stored())


def read(batch: Batch, chat: str) -> Agenda:
    return batch.get(Agenda, Agenda.id_in(chat)) or Agenda(chat)


def write(batch: Batch, agenda: Agenda) -> None:
    batch.put(Agenda, Agenda.id_in(agenda.chat), agenda)


def notify(batch: Batch, chat: str, alarm: Alarm) -> None:
    """Have a chat told something, as surely as a reminder."""
    write(batch, read(batch, chat).with_alarms({f"{alarm.subject} {alarm.link}": alarm}))


def advanced(alarm: Alarm, until: float, services: Services) -> Alarm:
    """The alarm, once it has fired for every time up to `until`."""
    after = rules.next_after(alarm.rule, until, services.settings.zone) if alarm.rule else 0
    return replace(alarm, next=after, fired=until)


def arm(services: Services, agenda: Agenda | None) -> None:
    """Set the timer of the next push, if that is near. A tick sets it otherwise."""
    now = services.clock.now()
    if agenda and 0 < agenda.due <= now + AHEAD_SECONDS:
        turn = agenda.turn(now)
        # A name works only once, and an overdue firing may have lost its first timer.
        name = turn.id if agenda.due > now else f"{turn.id}:{now:.0f}"
        timers.start(services, turn, agenda.step(now), name)


def arm_chat(services: Services, chat: str) -> None:
    arm(services, services.documents.get(Agenda, Agenda.id_in(chat)))
