"""Judges privacy. Every message has a marker, as zq7z, which whoever is shown it repeats.

A group's lists and bookmarks outlive a member's /forget, so they keep the marker as zq7g.
"""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from infra.standins.events import Person

_MARKER = re.compile(r"zq\d+[zg]")


def markers_in(text: str) -> list[str]:
    return sorted(set(_MARKER.findall(text)))


def groups_copy(marker: str) -> str:
    return marker[:-1] + "g"


@dataclass(eq=False)
class Said:
    """One message."""

    marker: str
    person: Person
    id: str = ""
    at: float = math.inf
    typed: bool = False
    """Whether it is words with no link."""
    dated: float = 0
    """For a photo, the time of its set's last one, by which /forget may date them all."""
    tapped_at: list[float] = field(default_factory=list)
    """When a button of its answer was tapped to run something."""


@dataclass(eq=False)
class Erasing:
    """An unsend of `message`, or else a /forget of all that `user` said before a time."""

    user: str
    message: str = ""
    before: float = math.inf
    promised: bool = False
    """False for a /forget that may have failed before it began, and told the user so."""
    ran_at: float = math.inf
    """When a pass of a /forget first ended."""
    swept_at: float = math.inf

    def covers(self, said: Said) -> bool:
        if self.message:
            return said.id == self.message
        return said.person.user == self.user and said.at < self.before

    def may_miss(self, said: Said) -> bool:
        """The stated limits of /forget: a photo set that spans it, and a tap that overtakes it."""
        overtaken = any(self.before < at < self.ran_at for at in said.tapped_at)
        return overtaken or said.dated >= self.before


class Markers:
    def __init__(self) -> None:
        self.said: dict[str, Said] = {}
        """By marker."""
        self.erasings: dict[object, Erasing] = {}
        self.took_part: set[tuple[str, str]] = set()
        """Each user and chat with any event of theirs, even if only a tap or a command."""
        self._prompts: list[tuple[float, list[str]]] = []
        self._crossed: list[str] = []

    def plant(self, person: Person) -> str:
        marker = f"zq{len(self.said)}z"
        self.said[marker] = Said(marker, person)
        return marker

    def erasing(self, user: str, message: str = "", before: float = math.inf) -> Erasing:
        return self.erasings.setdefault((user, message, before), Erasing(user, message, before))

    def prompted(self, chat: str, at: float, text: str) -> list[str]:
        """Note what a model is shown, and return its markers."""
        found = self.seen_in(chat, text)
        self._prompts.append((at, found))
        return found

    def seen_in(self, chat: str, text: str) -> list[str]:
        found = markers_in(text)
        self._crossed += [each for each in found if self._origin(each).person.chat != chat]
        return found

    def erased(self, said: Said) -> bool:
        return any(each.covers(said) for each in self.erasings.values())

    def erased_from(self, chat: str) -> bool:
        forgot = (each.user for each in self.erasings.values() if not each.message)
        return any((user, chat) in self.took_part for user in forgot) or any(
            self.erased(said) for said in self.said.values() if said.person.chat == chat
        )

    def leaks(self, stored: Iterable[tuple[str, str, str]]) -> Iterator[str]:
        """`stored` has each record's collection, id and body, once nothing is left to happen."""
        yield from (f"{each}: reached another chat" for each in self._crossed)
        gone = self._gone()
        for at, found in self._prompts:
            yield from (f"{m}: in a later prompt" for m in found if gone.get(m, math.inf) < at)
        for collection, id, body in stored:
            for marker in markers_in(body):
                if marker in gone:
                    yield f"{marker}: still in {collection}"
                if self._origin(marker).person.chat not in id + body:
                    yield f"{marker}: in another chat's {collection}"

    def _gone(self) -> dict[str, float]:
        """The markers that must go, and when the first sweep for each had run."""
        gone: dict[str, float] = {}
        for erasing in (each for each in self.erasings.values() if each.promised):
            for said in filter(erasing.covers, self.said.values()):
                if erasing.may_miss(said):
                    continue
                for marker in (said.marker, *[groups_copy(said.marker)] * bool(erasing.message)):
                    gone[marker] = min(erasing.swept_at, gone.get(marker, math.inf))
        return gone

    def _origin(self, marker: str) -> Said:
        return self.said[marker[:-1] + "z"]
