"""What people ask for, and agents that do as scripted. Each part shows its name, as «p7»."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from shared.arguments import TextArguments
from shared.context import Context
from shared.outcomes import Answer, Ask, Button, Delegate, Outcome, StepError
from shared.turns import Step
from tests.simulation.kernel import Crash

Kind = Literal[
    "answers", "rambles", "offers", "delegates", "asks", "fails", "hangs", "kills", "stuck"
]
"""`rambles` needs a "more" button, `kills` takes its process down, and `stuck` never starts."""

FAILING: tuple[Kind, ...] = ("fails", "hangs", "kills", "stuck")
_PLAIN: dict[Kind, float] = {
    "answers": 84,
    "rambles": 2,
    "offers": 3,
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
    after: list["Part"] = field(default_factory=list)
    children: list["Part"] = field(default_factory=list)
    sequel: "Part | None" = None
    """What its button runs, or what resumes when its question is answered."""

    def family(self) -> Iterator["Part"]:
        yield self
        for child in self.children:
            yield from child.family()

    def step(self) -> Step:
        after = tuple(each.name for each in self.after)
        return Step(self.name, "chat", self.name, after=after, label=self.name)


class Script:
    def __init__(self, random: Random) -> None:
        self.parts: dict[str, Part] = {}
        self._random = random

    def part(self, kind: Kind | None = None, after: Sequence[Part] = ()) -> Part:
        random = self._random
        kind = kind or random.choices(list(_PLAIN), list(_PLAIN.values()))[0]
        # Many end just as the reply window closes, where the races are.
        low, high = random.choices([(0.1, 6), (49, 50.5), (52, 58)], [75, 15, 10])[0]
        part = Part(f"p{len(self.parts)}", kind, random.uniform(low, high), list(after))
        self.parts[part.name] = part
        if kind in ("offers", "asks"):
            part.sequel = self.part("answers")
        return part

    def plan(self, rounds: int) -> Part:
        """Steps side by side, perhaps one that waits for them, and reviews that add more."""
        planner = self.part("delegates")
        planner.children = [self.part() for _ in range(self._random.randint(1, 3))]
        if self._random.random() < 0.5:
            planner.children.append(self.part(after=planner.children))
        if rounds > 1:
            review = self.plan(rounds - 1)
            review.after = list(planner.children)
            planner.children.append(review)
        return planner

    def plan_that_asks(self) -> Part:
        planner, done, asking = self.part("delegates"), self.part("answers"), self.part("asks")
        planner.children = [done, asking, self.part("answers", [done, asking])]
        return planner

    def parts_of(self, step: Step) -> list[Part]:
        """One, except for a photo set. A message's id is its part's name."""
        text = step.args.get("media") or step.args.get("url") or step.request
        return [self.parts[name] for name in _NAME.findall(text)]

    def agent(self, step: Step, context: Context) -> Outcome:
        if step.agent == "command":
            return Answer("ok")
        if TextArguments.of(step).triage and (question := context.conversation.question):
            return Delegate(question.resumed(step.request))
        parts = self.parts_of(step)
        part, shown = parts[0], " ".join(f"«{each.name}»" for each in parts)
        if _too_soon(part, context):
            shown = "too soon"  # With no name, the oracle counts it as lost.
        context.services.clock.sleep(10_000 if part.kind == "hangs" else part.seconds)
        return _outcome(part, shown)


def _too_soon(part: Part, context: Context) -> bool:
    """Whether it lacks a result that it was to wait for. A question can be answered any time."""
    if any(each.kind == "asks" for each in part.after):
        return False
    given = {result.step.request for result in context.results}
    return any(each.name not in given for each in part.after if each.kind in _PLAIN)


def _outcome(part: Part, shown: str) -> Outcome:
    if part.kind == "fails":
        raise StepError("step.unexpected", retry=True)
    if part.kind == "kills":
        raise Crash
    if part.kind == "delegates":
        return Delegate(tuple(child.step() for child in part.children), shown)
    if part.kind == "rambles":
        return Answer(("and so on " * 450 + "\n\n") * 6 + shown)
    if part.sequel is None:
        return Answer(shown, title=part.name)
    if part.kind == "asks":
        return Ask(shown, part.sequel.step())
    return Answer(shown, buttons=(Button(f"run {part.sequel.name}", (part.sequel.step(),)),))
