"""Judges privacy. Every message has a marker, as zq7z, which whoever is shown it repeats.

A group's rows outlive a member's /forget, so they keep the marker as zq7g.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from infra.standins.events import Person
from shared.records import Overview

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


@dataclass(eq=False)
class Erasing:
    """An unsend or edit of `message`, or else a /forget of all that `user` said before a time."""

    user: str
    message: str = ""
    before: float = math.inf
    asked_at: float = math.inf
    ran_at: float = math.inf
    """When a pass first ended."""
    swept_at: float = math.inf
    last_at: float = 0
    """When a pass last ended."""

    def covers(self, said: Said) -> bool:
        if self.message:
            return said.id == self.message and said.at < self.before
        return said.person.user == self.user and said.at < self.before


class Markers:
    def __init__(self) -> None:
        self.said: dict[str, Said] = {}
        """By marker."""
        self.erasings: dict[object, Erasing] = {}
        self.took_part: set[tuple[str, str]] = set()
        """Each user and chat with any event of theirs, even if only a tap or a command."""
        self.handled_at: defaultdict[str, float] = defaultdict(float)
        """By message id, when a function last worked on its turn."""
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

    def takes(self, marker: str, by_forget: bool) -> bool:
        """Whether what the marker's message asked to keep should be gone."""
        erasings = (each for each in self.erasings.values() if each.message or by_forget)
        return any(each.covers(self.said[marker]) for each in erasings)

    def could_void(self, chat: str, asked_at: float) -> bool:
        """Whether an erasure was unfinished when a request was made, of something in its chat."""
        return any(
            asked_at <= (each.last_at if self._had_stragglers(each) else each.ran_at)
            and (
                (not each.message and (each.user, chat) in self.took_part)
                or any(each.covers(said) for said in self.said.values() if said.person.chat == chat)
            )
            for each in self.erasings.values()
        )

    def _had_stragglers(self, erasing: Erasing) -> bool:
        """Whether a function was still at work on what it erased. The sweep then finds that."""
        covered = (said.id for said in self.said.values() if erasing.covers(said))
        return any(self.handled_at[id] > erasing.asked_at for id in covered)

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
                chat = self._origin(marker).person.chat
                if chat not in id + body and id != Overview.id_in(chat):
                    yield f"{marker}: in another chat's {collection}"

    def _gone(self) -> dict[str, float]:
        """The markers that must go, and when the first sweep for each had run."""
        gone: dict[str, float] = {}
        for erasing in self.erasings.values():
            for said in filter(erasing.covers, self.said.values()):
                for marker in (said.marker, *[groups_copy(said.marker)] * bool(erasing.message)):
                    gone[marker] = min(erasing.swept_at, gone.get(marker, math.inf))
        return gone

    def _origin(self, marker: str) -> Said:
        return self.said[marker[:-1] + "z"]
