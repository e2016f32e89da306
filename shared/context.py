"""What an agent is given besides its step."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from shared import allowance, sessions
from shared.conversation import Conversation
from shared.lasting import Lasting
from shared.outcomes import Answer, Failure, Outcome
from shared.prices import Usage
from shared.prompts import Generated, Prompt
from shared.records import StepRecord
from shared.services import Services
from shared.turns import Step, Turn, step_key


@dataclass(frozen=True)
class Result:
    """How a step that this one waited for ended."""

    key: str
    step: Step
    outcome: Answer | Failure

    @property
    def name(self) -> str:
        """What a planner called the step."""
        return self.step.args.get("name", self.step.id)


class Context:
    """Three kinds of context, each bound to the turn's own chat and user:

    - `results`, which one turn's steps pass to each other;
    - `conversation`, which expires;
    - `lasting`, which stays until it is deleted.
    """

    def __init__(self, services: Services, turn: Turn, step: Step, deadline: float) -> None:
        self.services = services
        self.settings = services.settings
        self.texts = services.texts
        self.turn = turn
        self.key = step_key(turn.id, step.id)
        """The same on every attempt, so it can key a side effect."""
        self.deadline = deadline
        self.usage: list[Usage] = []
        self.quoted = step.args.get("quoted", "")
        """The text of the message that the user replied to."""
        self._given = step.given
        self._settled = False
        self._charged = False

    @cached_property
    def results(self) -> list[Result]:
        return self.results_of(self._given)

    @cached_property
    def conversation(self) -> Conversation:
        return Conversation(self.turn, sessions.read(self.services, self.turn.chat))

    @cached_property
    def lasting(self) -> Lasting:
        return Lasting(self.services.documents, self.turn)

    def settled_conversation(self) -> Conversation:
        """The conversation, after a bounded wait for earlier turns' answers (rule 10)."""
        if not self._settled:
            self._settled, self.conversation = True, self.conversation.settled(self.services)
        return self.conversation

    def results_of(self, keys: tuple[str, ...]) -> list[Result]:
        """A step that is still running, as one can be when a plan resumes, counts as failed."""
        results = []
        for key, record in self.services.documents.get_all(StepRecord, keys).items():
            outcome = record.outcome or Failure(self.texts("step.timed_out"))
            if record.turn.chat == self.turn.chat and isinstance(outcome, Answer | Failure):
                results.append(Result(key, record.step, outcome))
        return results

    def generate(self, prompt: Prompt, seconds: float = math.inf) -> Generated:
        """The only way to a model, so the allow list and daily limit cannot be skipped."""
        if not self._charged:
            allowance.charge(self.services, self.turn)
            self._charged = True
        deadline = min(self.deadline, self.services.clock.now() + seconds)
        return self.services.gemini.generate(prompt, deadline, self.usage.append)

    def answer(self, generated: Generated, *notes: str) -> Answer:
        """A model's text as returned, with its sources, and a note if it was cut off."""
        if generated.cut_off:
            notes = (*notes, self.texts("model.cut_off"))
        return Answer(generated.text, markdown=True, notes=notes, sources=generated.sources)

    def local_time(self) -> datetime:
        return datetime.fromtimestamp(self.services.clock.now(), self.settings.zone)

    def seconds_left(self) -> float:
        return max(self.deadline - self.services.clock.now(), 0.001)


Agent = Callable[[Step, Context], Outcome]
