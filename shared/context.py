"""What an agent is given besides its step."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from shared import manifest
from shared.arguments import Common, Planned
from shared.outcomes import Answer, Delegate, Failure, Outcome
from shared.prompts import Generated, Prompt
from shared.protocol.records import StepRecord
from shared.runtime import daily_limit
from shared.runtime.prices import Usage
from shared.runtime.services import Services
from shared.storage import sessions
from shared.storage.conversation import Conversation
from shared.storage.lasting import Lasting
from shared.texts import Texts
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
        return Planned.of(self.step).name or self.step.id


class Context:
    """Three kinds of context, each bound to the turn's own chat and user:

    - `results`, which one turn's steps pass to each other;
    - `conversation`, which expires;
    - `lasting`, which stays until it is deleted.
    """

    def __init__(self, services: Services, turn: Turn, step: Step, deadline: float) -> None:
        self.services = services
        self.settings = services.settings
        self._arguments = Common.of(step)
        self.texts = Texts(self._arguments.language or services.settings.language)
        self.turn = turn
        self.key = step_key(turn.id, step.id)
        """The same on every attempt, so it can key a side effect."""
        self.deadline = deadline
        self.usage: list[Usage] = []
        self.quoted = self._arguments.quoted
        """The text of the message that the user replied to."""
        self.own_words = self._arguments.words or step.request
        """What the user wrote. The step's request may be a model's rewording of it."""
        self.cleanup = ExitStack()
        """Closed when the agent returns, even if that is after the worker has given up on it."""
        self._step = step
        self._settled = False
        self._charged = False

    @cached_property
    def results(self) -> list[Result]:
        return self.results_of(self._step.given)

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
        self._require("model")
        if not self._charged:
            daily_limit.charge(self.services, self.turn)
            self._charged = True
        deadline = min(self.deadline, self.services.clock.now() + seconds)
        return self.services.gemini.generate(prompt, deadline, self.usage.append)

    def answer(self, generated: Generated, *notes: str) -> Answer:
        """A model's text as returned, with its sources, and notes on whatever it lacks."""
        keys = (f"model.without_{feature}" for feature in generated.without)
        notes = (*notes, *(self.texts(key) for key in keys if key in self.texts))
        if generated.cut_off:
            notes = (*notes, self.texts("model.cut_off"))
        return Answer(
            generated.text,
            markdown=True,
            notes=notes,
            sources=generated.sources,
            cut_off=generated.cut_off,
        )

    def hand_back(self) -> Delegate:
        """For a request that turns out not to be this agent's. The main model answers it.

        The new step is not triaged again, so a request cannot bounce between agents.
        """
        step, passed_on = self._step, replace(self._arguments, command="", answer=None)
        agent = manifest.receiver("text")
        request = step.request or self.own_words
        back = Step("1", agent, request, passed_on.stored(), given=step.given, label=step.label)
        return Delegate((back,))

    def local_time(self) -> datetime:
        return datetime.fromtimestamp(self.services.clock.now(), self.settings.zone)

    def seconds_left(self) -> float:
        return max(self.deadline - self.services.clock.now(), 0.001)

    def _require(self, right: str) -> None:
        """Deployed, Google Cloud would refuse the call. This makes a laptop refuse it too."""
        function = manifest.functions().get(self._step.agent)
        if function and right not in function.rights:
            raise PermissionError(
                f'The "{function.name}" entry of manifest.json needs "{right}" in its "rights".'
            )


Agent = Callable[[Step, Context], Outcome]
