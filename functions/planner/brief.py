"""What one planning round hands to the next, in its step's arguments."""

import json
from dataclasses import dataclass, field, replace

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
            materials=given.materials,
        )
        return cls(message, research, given.round, given.used, tuple(answered), passed_on)

    @property
    def own_words(self) -> str:
        """The request and the user's answers, without the planner's questions."""
        return "\n".join([self.message, *(answer for _, answer in self.answered)])

    def given_to(self, step: Step) -> Step:
        """A planned step stands alone, so it does not need the user's words."""
        return replace(self.passed_on, words="").added_to(step)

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
