"""Judges what is kept: all that was not erased, undone or deleted is there, once, as last worded.

It learns from the store only that a change was committed or undone, and predicts the rest.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tests.simulation.markers import Markers
from tests.simulation.script import Part


@dataclass(eq=False)
class Act:
    """What one part does to one record."""

    part: Part
    target: Part
    """The part that added the record."""
    text: str | None
    """None deletes it."""
    group_keeps: bool
    undone: bool = False


class Keeping:
    def __init__(self, markers: Markers) -> None:
        self.staged: dict[str, Act] = {}
        """By the id of the change, or of the proposal."""
        self.published: set[Part] = set()
        self.buttons: dict[str, str] = {}
        """The data of the button on each part's record, once that has been on a screen."""
        self.tried: set[str] = set()
        self.worked: set[str] = set()
        """The parts whose button has found its record."""
        self._made: dict[str, Act] = {}
        """In the order of their commits."""
        self._markers = markers

    def watch(self, collection: str, id: str, body: str) -> None:
        if collection == "changes":
            self._made.setdefault(id, self.staged[id]).undone = json.loads(body).get(
                "undone", False
            )

    def was_made(self, part: Part) -> bool:
        return any(act.part is part for act in self._made.values())

    def counts(self) -> Counter[str]:
        made = list(self._made.values())
        return Counter(
            {
                "record added": sum(act.part is act.target for act in made),
                "record reworded": sum(act.part.stores == "rewording" for act in made),
                "record deleted": sum(act.text is None for act in made),
                "change undone": sum(act.undone for act in made),
                "proposal accepted": sum(act.part.proposes for act in made),
                "record surviving": len(self.expected()),
            }
        )

    def expected(self) -> dict[Part, str]:
        """The text of each record that should be there, by the part that added it."""
        records: dict[Part, str | None] = {}
        for act in (each for each in self._made.values() if not each.undone):
            erased = self._markers.takes(act.part.marker, by_forget=not act.group_keeps)
            if act.text is None or (
                not erased and (act.part is act.target or act.target in records)
            ):
                records[act.target] = act.text
        return {part: text for part, text in records.items() if text}

    def faults(self, stored: Iterable[str]) -> Iterator[tuple[str, str]]:
        """`stored` is the text of each living record."""
        wanted, found = Counter(self.expected().values()), Counter(stored)
        yield from ((text, "a record is gone") for text in wanted - found)
        yield from ((text, "a record should not be there") for text in found - wanted)
        for part, times in Counter(act.part for act in self._made.values()).items():
            if times > 1:
                yield part.name, "doubled"
        for part in self.expected():
            if part.name in self.tried - self.worked:
                yield part.name, "the button on a living record does not work"
