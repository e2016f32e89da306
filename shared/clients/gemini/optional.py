"""The features that an answer can do without, and which of them Gemini has lately refused."""

from collections.abc import Collection
from itertools import combinations

from shared.base.clock import Clock
from shared.prompts import Prompt, Said, Video

FIRST_REFUSAL_SECONDS = 2 * 60
"""Short, because one refusal can be chance, or the fault of one request."""
REPEATED_REFUSAL_SECONDS = 15 * 60
MAX_REMEMBERED = 200


def features(prompt: Prompt) -> tuple[str, ...]:
    """The prompt's optional features, named as in `Generated.without`."""
    return (*([prompt.tool] if prompt.tool else []), *(["clip"] if videos(prompt) else []))


def videos(prompt: Prompt) -> list[str]:
    parts = (part for said in prompt.contents if isinstance(said, Said) for part in said.parts)
    return [part.url for part in parts if isinstance(part, Video)]


def plainer(prompt: Prompt, without: Collection[str]) -> list[tuple[str, ...]]:
    """The sets of features to try leaving out next: supersets of `without`, smallest first."""
    used = features(prompt)
    choices = (each for size in range(len(used)) for each in combinations(used, size + 1))
    return [each for each in choices if set(each) > set(without)]


class Refusals:
    """The features refused lately, cached per instance so that later turns do not ask again.

    Only a key can lack a feature for good, as a free one lacks Search. Vertex AI has no such plan.
    """

    def __init__(self, clock: Clock, has_key: bool) -> None:
        self.has_key = has_key
        self._clock = clock
        self._until: dict[tuple[str, ...], float] = {}

    def standing(self, model: str, prompt: Prompt) -> tuple[str, ...]:
        now = self._clock.now()
        return tuple(
            f for f in features(prompt) if self._until.get(_key(model, prompt, f), 0) > now
        )

    def learn(
        self, model: str, prompt: Prompt, known: Collection[str], without: Collection[str]
    ) -> None:
        """Record that the prompt succeeded `without` these features.

        Those in `known` were left out without being tried, so their entries do not change.
        """
        if len(self._until) > MAX_REMEMBERED:
            self._until.clear()
        for feature in (each for each in features(prompt) if each not in known):
            key = _key(model, prompt, feature)
            refused_before = self._until.pop(key, None) is not None
            if feature in without and self.has_key:
                seconds = REPEATED_REFUSAL_SECONDS if refused_before else FIRST_REFUSAL_SECONDS
                self._until[key] = self._clock.now() + seconds


def _key(model: str, prompt: Prompt, feature: str) -> tuple[str, ...]:
    """A refused clip is remembered per video, so other videos are still clipped to limit cost."""
    return (model, feature, *(videos(prompt) if feature == "clip" else ()))
