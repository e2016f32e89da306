"""What people ask for. Each part shows its name, as «p7», and carries its message's marker."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from shared.turns import Step

Kind = Literal[
    "answers",
    "rambles",
    "offers",
    "delegates",
    "asks",
    "begins",
    "fails",
    "hangs",
    "kills",
    "stuck",
]
"""`rambles` needs a "more" button, `begins` is a fragment, `kills` takes its process down, and
`stuck` never starts."""

FAILING: tuple[Kind, ...] = ("fails", "hangs", "kills", "stuck")
PLAIN: dict[Kind, float] = {
    "answers": 81,
    "rambles": 1,
    "offers": 7,
    "fails": 5,
    "hangs": 2,
    "kills": 2,
    "stuck": 2,
}
_NAME = re.compile(r"p\d+")


@dataclass(eq=False)
class Part:
    name: str
    kind: Kind
    seconds: float
    marker: str
    """See `tests.simulation.markers`."""
    reads: str
    """What its agent looks at and repeats: the `history`, the `records`, what was `overheard`."""
    stores: str
    """What its agent keeps: a `note`, a `row` or a `file`; or a `rewording` or `deletion`."""
    proposes: bool = False
    target: "Part | None" = None
    """For a rewording or a deletion, the part that added the record."""
    after: list["Part"] = field(default_factory=list)
    children: list["Part"] = field(default_factory=list)
    sequel: "Part | None" = None
    """What its button runs, or what resumes when its question is answered."""

    @property
    def words(self) -> str:
        return f"{self.marker} {self.name}"

    def family(self) -> Iterator["Part"]:
        yield self
        for child in self.children:
            yield from child.family()

    def step(self, agent: str = "chat") -> Step:
        after = tuple(each.name for each in self.after)
        return Step(self.name, agent, self.words, after=after, label=self.name)


class Script:
    def __init__(self, random: Random) -> None:
        self.parts: dict[str, Part] = {}
        self._random = random

    def part(self, marker: str, kind: Kind | None = None, after: Sequence[Part] = ()) -> Part:
        random = self._random
        kind = kind or random.choices(list(PLAIN), list(PLAIN.values()))[0]
        # Many end just as the reply window closes, where the races are.
        low, high = random.choices([(0.1, 6), (49, 50.5), (52, 58)], [75, 15, 10])[0]
        reads = random.choice(("", "", "", "history", "history", "records", "records", "overheard"))
        stores = random.choices(("", "note", "row", "file"), (7, 1.2, 1.2, 0.6))[0]
        name, seconds = f"p{len(self.parts)}", random.uniform(low, high)
        part = self.parts[name] = Part(
            name, kind, seconds, marker, reads, stores, after=list(after)
        )
        part.proposes = kind == "answers" and stores in ("note", "row") and random.random() < 0.2
        if kind in ("offers", "asks"):
            part.sequel = self.part(marker, "answers")
        return part

    def plan(self, marker: str, rounds: int) -> Part:
        """Steps side by side, perhaps one that waits for them, and reviews that add more."""
        planner = self.part(marker, "delegates")
        planner.children = [self.part(marker) for _ in range(self._random.randint(1, 3))]
        if self._random.random() < 0.5:
            planner.children.append(self.part(marker, after=planner.children))
        if rounds > 1:
            review = self.plan(marker, rounds - 1)
            review.after = list(planner.children)
            planner.children.append(review)
        return planner

    def plan_that_asks(self, marker: str) -> Part:
        planner = self.part(marker, "delegates")
        done, asking = self.part(marker, "answers"), self.part(marker, "asks")
        planner.children = [done, asking, self.part(marker, "answers", [done, asking])]
        return planner

    def parts_of(self, step: Step) -> list[Part]:
        """One, except for a photo set. A message's id is its part's name."""
        return self.named_in(step.args.get("media") or step.args.get("url") or step.request)

    def named_in(self, text: str) -> list[Part]:
        return [self.parts[name] for name in _NAME.findall(text)]


def showing(parts: Sequence[Part]) -> str:
    """What an answer must hold for these parts to count as answered."""
    return " ".join(f"«{name}»" for name in dict.fromkeys(each.name for each in parts))
