"""A chat's reminders, in one document, so that a request changes all of them or none."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from functions.reminders.rules import Rule
from shared.storage.store import IndexFields, time_rank
from shared.turns import KEPT_SECONDS

Kind = Literal["reminder", "request"]
MAX_REMINDERS = 50
MAX_TEXT_CHARS = 500
REMEMBERED_STEPS = 50


@dataclass(frozen=True)
class Reminder:
    id: str
    kind: Kind
    """A reminder's text is sent as it is. A request's is answered, as if it had just been asked."""
    text: str
    rule: Rule
    due: float
    """The next firing, or 0 after the last."""
    user: str
    at: float
    messages: tuple[str, ...]
    """Who wrote the text, when, and in which messages. Erasing those erases the reminder."""
    version: str = ""
    """The key of the step that last changed it. A timer for another version does nothing."""
    language: str = ""
    fired: float = 0
    """When the latest firing was due, until the sweep has seen that it went out."""
    fired_at: float = 0
    """When that firing really happened."""


@dataclass(frozen=True)
class Book:
    COLLECTION: ClassVar[str] = "reminders"
    reminders: tuple[Reminder, ...] = ()
    applied: tuple[str, ...] = ()
    """The keys of the latest steps to change it, so that one which runs twice changes it once."""
    push_cost: int = 1
    """How many pushes one firing uses: in a group, one for each member."""
    changed_at: float = 0
    left_at: float = 0
    """When the bot was last blocked or removed. A request from before then sets nothing."""

    def filing(self) -> IndexFields:
        """Ranked by its earliest due or unconfirmed firing, so the sweep can find overdue ones."""
        if not self.reminders:
            return IndexFields(self.changed_at + KEPT_SECONDS)
        earliest = min(at for each in self.reminders for at in (each.due, each.fired_at) if at)
        users = sorted({each.user for each in self.reminders} - {""})
        return IndexFields(None, time_rank(earliest), tuple(users))

    @property
    def pending(self) -> list[Reminder]:
        """Soonest first, as they are listed and numbered."""
        return sorted((each for each in self.reminders if each.due), key=lambda each: each.due)

    def find(self, id: str) -> Reminder | None:
        return next((each for each in self.reminders if each.id == id), None)

    def with_reminder(self, new: Reminder) -> "Book":
        if not self.find(new.id):
            return replace(self, reminders=(*self.reminders, new))
        return replace(self, reminders=tuple(new if r.id == new.id else r for r in self.reminders))

    def without(self, unwanted: Callable[[Reminder], bool]) -> "Book":
        return replace(self, reminders=tuple(r for r in self.reminders if not unwanted(r)))
