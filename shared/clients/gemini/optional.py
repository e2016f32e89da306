"""The features that an answer can do without, and which of them Gemini has lately refused."""

from collections.abc import Collection
from itertools import combinations

from shared.base.clock import Clock
from shared.prompts import Prompt

FIRST_REFUSAL_SECONDS = 2 * 60
"""Short, because one refusal can be chance, or the fault of one request."""
REPEATED_REFUSAL_SECONDS = 15 * 60


def plainer(prompt: Prompt, without: Collection[str]) -> list[tuple[str, ...]]:
    """The sets of features to try leaving out next: supersets of `without`, smallest first."""
    used = [name for name in (prompt.tool, "clip" * prompt.has_video) if name]
    choices = (each for size in (1, 2) for each in combinations(used, size))
    return [each for each in choices if set(each) > set(without)]


class Refusals:
    """The tools refused lately, cached per instance so that later turns do not ask again.

    Only a key can lack a tool for good, as a free one lacks Search. Vertex AI has no such plan.
    """

    def __init__(self, clock: Clock, has_key: bool) -> None:
        self.has_key, self._clock = has_key, clock
        self._until: dict[tuple[str, str], float] = {}

    def standing(self, model: str, tool: str | None) -> tuple[str, ...]:
        return (tool,) if tool and self._until.get((model, tool), 0) > self._clock.now() else ()

    def learn(self, model: str, tool: str, refused: bool) -> None:
        refused_before = self._until.pop((model, tool), None) is not None
        if refused and self.has_key:
            seconds = REPEATED_REFUSAL_SECONDS if refused_before else FIRST_REFUSAL_SECONDS
            self._until[model, tool] = self._clock.now() + seconds
