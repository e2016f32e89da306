"""What one planning round hands to the next, in its step's arguments."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from shared import manifest
from shared.arguments import Common
from shared.turns import Step

MAX_STEPS = 12
MAX_ROUNDS = 3


@dataclass(frozen=True)
class PlannerArguments(Common):
    message: str = ""
    """The request of the first round. A review's own request is the planner's note to itself."""
    round: int = 1
    used: int = 0
    answered: str = "[]"
    """JSON: the [question, answer] pairs so far."""
    asked: str = ""
    """The question that `answer` is for."""


@dataclass(frozen=True)
class Brief:
    message: str
    research: bool = False
    round: int = 1
    used: int = 0
    """Steps planned in earlier rounds."""
    answered: tuple[tuple[str, str], ...] = ()
    """The planner's questions, each with the user's answer."""
    passed_on: Common = field(default_factory=Common)
    """What triage found out, for the planned steps to have too."""

    @classmethod
    def of(cls, step: Step) -> "Brief":
        given = PlannerArguments.of(step)
        answered = [(question, answer) for question, answer in json.loads(given.answered)]
        if given.answer is not None:
            answered.append((given.asked, given.answer or "(shared a location)"))
        message, research = given.message or step.request, given.command == "research"
        passed_on = Common(
            position=given.position,
            words=given.words,
            language=given.language,
            about=given.about,
            quoted=given.quoted,
        )
        return cls(message, research, given.round, given.used, tuple(answered), passed_on)

    @property
    def reads_outside_text(self) -> bool:
        """A review reads results, and research reads the message that is its topic."""
        return self.round > 1 or (self.research and bool(self.passed_on.quoted))

    @property
    def own_words(self) -> str:
        """The request and the user's answers, without the planner's questions."""
        return "\n".join([self.message, *(answer for _, answer in self.answered)])

    def given_to(self, step: Step, others: Iterable[str]) -> Step:
        """An agent that writes gets the user's own words. Any other step stands alone."""
        common = replace(self.passed_on, words="")
        if not manifest.functions()[step.agent].writes:
            return common.added_to(step)
        said = [self.passed_on.words or self.message, *(answer for _, answer in self.answered)]
        shared_with = tuple(dict.fromkeys(each for each in others if each != step.agent))
        return replace(common, shared_with=shared_with).added_to(
            replace(step, request="\n".join(said))
        )

    def as_args(self, asked: str = "") -> dict[str, str]:
        return (
            self.passed_on.stored()
            | PlannerArguments(
                "research" if self.research else "plan",
                message=self.message,
                round=self.round,
                used=self.used,
                answered=json.dumps(self.answered, ensure_ascii=False),
                asked=asked,
            ).stored()
        )
