"""What one planning round hands to the next, in its step's arguments."""

import json
from dataclasses import dataclass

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
    words: str = ""
    """What the user wrote, if `message` is a rewording of it."""
    language: str = ""

    @classmethod
    def of(cls, step: Step) -> "Brief":
        given = PlannerArguments.of(step)
        answered = [(question, answer) for question, answer in json.loads(given.answered)]
        if given.answer is not None:
            answered.append((given.asked, given.answer or "(shared a location)"))
        message, research = given.message or step.request, given.command == "research"
        return cls(
            message, research, given.round, given.used, tuple(answered), given.words, given.language
        )

    @property
    def own_words(self) -> str:
        """The request and the user's answers, without the planner's questions."""
        return "\n".join([self.words or self.message, *(answer for _, answer in self.answered)])

    def as_args(self, asked: str = "") -> dict[str, str]:
        return PlannerArguments(
            "research" if self.research else "plan",
            words=self.words,
            language=self.language,
            message=self.message,
            round=self.round,
            used=self.used,
            answered=json.dumps(self.answered, ensure_ascii=False),
            asked=asked,
        ).stored()
