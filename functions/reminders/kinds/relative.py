"""A link to a relative, who is told when a reminder is not marked done in time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self
from urllib.parse import quote

from functions.reminders.kinds import agenda, news, wording
from functions.reminders.kinds.agenda import Alarm, Watcher
from shared.records import Books, Derived, Kind, Reader, Record, Verb
from shared.runtime.services import Services
from shared.storage.store import IndexFields


@dataclass(frozen=True)
class Invitation(Derived):
    """Leads from an invitation's code, which is its key, to the link."""

    BOT_WIDE: ClassVar[bool] = True
    chat: str = ""
    link: str = ""
    until: float = 0

    def filing(self) -> IndexFields:
        return IndexFields(self.until)


@dataclass(frozen=True)
class Relative(Kind):
    """Kept in the chat of the person who is looked after. Names are never stored."""

    PERSONAL: ClassVar[bool] = True
    reminders: tuple[str, ...]
    minutes: int
    """How long after a firing the relative is told."""
    code: str
    """Empty once it has been used."""
    until: float
    """When it lapses, unless it is confirmed."""
    user: str = ""
    confirmed: bool = False
    bot: str = ""
    """The bot's basic id, which the invitation leads to."""

    @property
    def waits(self) -> bool:
        """Whether someone has opened the invitation, and has yet to be confirmed."""
        return bool(self.user) and not self.confirmed

    def enclosure(self, reader: Reader) -> str:
        if not (self.code and self.bot):
            return ""
        words, until = f"/care {self.code}", wording.clock(self.until, 0, reader)
        url = f"https://line.me/R/oaMessage/{quote(self.bot)}/?{quote(words, safe='')}"
        return reader.texts("care.invitation", url=url, bot=self.bot, words=words, until=until)

    def line(self, reader: Reader) -> str:
        state = "confirmed" if self.confirmed else "unconfirmed"
        return reader.texts(f"care.line_{state}", count=len(self.reminders), minutes=self.minutes)

    def heading(self, verb: Verb, reader: Reader) -> str:
        return reader.texts(f"care.{verb}")

    def expiry(self) -> float | None:
        return None if self.confirmed else self.until

    def people(self) -> Iterable[str]:
        return [self.user] if self.user else []

    def without(self, user: str, is_author: bool) -> Self | None:
        return None if is_author else replace(self, user="", confirmed=False)

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        id = next(each.id for each in (after, before) if each)
        old, new = (each.value if each else Relative((), 0, "", 0) for each in (before, after))
        batch, chat, now = books.batch, books.chat, books.services.clock.now()
        if old.code:
            books.keep(Invitation(), old.code)
        if new.code:
            books.keep(Invitation(chat, id, new.until), new.code)
        own = agenda.read(batch, chat)
        watchers = {key: each for key, each in own.watchers.items() if key != id}
        if new.confirmed:
            watchers[id] = Watcher(new.user, new.reminders, new.minutes)
        if watchers != own.watchers:
            agenda.write(batch, replace(own, watchers=watchers))
        if old.confirmed and new.confirmed and not books.done_until:
            for each in sorted({*new.reminders} - {*old.reminders}):
                this_link = replace(own, watchers={id: watchers[id]})
                news.tell(batch, this_link, each, "shared", now)
        if old.confirmed != new.confirmed:
            theirs = agenda.read(batch, old.user or new.user)
            watching = {key: each for key, each in theirs.watching.items() if key != id}
            agenda.write(
                batch, replace(theirs, watching=watching | ({id: chat} if new.confirmed else {}))
            )

        def tell(whom: str, notice: str, about: str) -> None:
            if not books.done_until:  # A restore is no news.
                agenda.notify(batch, whom, Alarm("notice", notice, now, user=about, link=id))

        if new.confirmed and not old.confirmed:
            tell(new.user, "linked", chat)
        elif old.confirmed and not new.confirmed and after and not new.user:
            tell(chat, "relative_left", old.user)
        elif old.confirmed and not new.confirmed:
            tell(old.user, "unlinked", chat)
        elif before and new.user and not old.user:
            tell(chat, "joined", new.user)

    @classmethod
    def follow_up(cls, services: Services, chat: str, after: Record[Any]) -> None:
        for each in (chat, *after.value.people()):
            agenda.arm_chat(services, each)
