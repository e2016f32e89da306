"""What an agent is given besides its step."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from shared import manifest
from shared.arguments import Common, Planned
from shared.capacity import shares
from shared.conversation import fragments, ordering
from shared.conversation.marks import ErasedError, Marks, read_marks
from shared.conversation.view import Conversation
from shared.costs import bounds, prices
from shared.costs.prices import Usage
from shared.outcomes import Answer, Ask, Button, Delegate, Failure, Outcome, StepError
from shared.prompts import Generated, Prompt
from shared.protocol.fan_in import StepRecord
from shared.records import Overview, Reader, receipts, upgrades
from shared.records.access import Records
from shared.records.derived import V
from shared.records.draft import Draft
from shared.records.kinds import K, kinds_of
from shared.runtime import paid, spending
from shared.runtime.services import Services
from shared.texts import Texts
from shared.turns import Step, Turn, step_key

LEAD_IN_SECONDS = 10 * 60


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
    - `records`, which stay until they are deleted.
    """

    def __init__(
        self, services: Services, turn: Turn, step: Step, deadline: float, *, rerun: bool = False
    ) -> None:
        """`rerun` says that the step has been started before."""
        self._arguments = Common.of(step)
        self.asked_by = (*turn.own_messages, *self._arguments.asked_in)
        """The messages that made the request. What it keeps goes if one of them is unsent."""
        self.services = services
        self.settings = services.settings
        self.texts = Texts(self._arguments.language or services.settings.language)
        self.turn = turn
        self.key = step_key(turn.id, step.id)
        """The same on every attempt, so it can key a side effect."""
        self.deadline = deadline
        self.usage: list[Usage] = []
        self.tainted = self._arguments.outside
        """Whether a model that could steer this step has read outside text."""
        self.begun_draft: Draft | None = None
        self._has_outside_text = False
        self.own_words = self._arguments.words or step.request
        """What the user wrote. The step's request may be a model's rewording of it."""
        self.cleanup = ExitStack()
        """Closed when the agent returns, even if that is after the worker has given up on it."""
        self._share = shares.new_share(services, step.agent, services.clock, deadline)
        self.cleanup.callback(self._share.close)
        asked = bool(turn.reply_token) or turn.has_no_token  # Otherwise it is the bot's own timer.
        self.meter = spending.Meter(services, turn, step.agent, asked)
        self.cleanup.callback(self.meter.save)
        self.step = step
        self._settled = False
        self._paid = paid.answers.get({})
        self._paid_earlier = dict(self._paid)
        self._rerun = rerun

    @cached_property
    def marks(self) -> Marks:
        """The erasure marks (/clear, /forget and unsend), read once for the step."""
        return read_marks(self.services, self.turn)

    @property
    def results(self) -> list[Result]:
        return self._noting(self._given)

    @cached_property
    def _given(self) -> list[Result]:
        return self.results_of(self.step.given)

    @contextmanager
    def out_of_the_models_sight(self) -> Iterator[None]:
        """For code that looks at outside text and puts none of it in a prompt."""
        before = self._has_outside_text
        yield
        self._has_outside_text = before

    @cached_property
    def conversation(self) -> Conversation:
        return Conversation(self.turn, self.marks.session)

    @property
    def quoted(self) -> str:
        """The text of the message that the user replied to."""
        self._has_outside_text |= bool(self._arguments.quoted)
        return self._arguments.quoted

    @property
    def draft(self) -> Draft:
        """The step's change. The worker commits it together with the outcome."""
        return self.begun_draft or self.draft_after({self.step.agent})

    def draft_after(self, agents: set[str]) -> Draft:
        """Begin the change, once these agents have finished the user's earlier requests."""
        if manifest.functions()[self.step.agent].writes and not self.turn.quiet:
            limit = self.seconds_left() * 2 / 3
            in_words = not self._arguments.command
            latest = self.wait_for_earlier(
                lambda each: min(ordering.patience(each, agents, in_words), limit)
            )
            if ordering.is_behind(latest, agents):
                raise StepError("change.still_changing", retry=True)
        if self.begun_draft is None:
            self.begun_draft = Draft(self.services, self.turn, self.key, self.asked_by)
            taken = (
                []
                if self.turn.quiet
                else fragments.taken_by(self.conversation.session, self.turn.id)
            )
            self.begun_draft.fragments = {
                id: each.text for each in taken for id in each.messages[:1]
            }
        return self.begun_draft

    def records(self, kind: type[K]) -> Records[K]:
        """This chat's records of one kind."""

        def on_read() -> None:
            self._has_outside_text |= kind.OUTSIDE

        return Records(self.draft, kind, on_read)

    def derived(self, kind: type[V], key: str = "") -> V:
        """One of this chat's derived documents, counting what the step has changed."""
        for each in kinds_of(kind.__module__.split(".")[1]):
            if each.OLD_FORM and not (each.PERSONAL and self.turn.in_group):
                self.draft.open(each)
        return self.draft.archive.derived(kind, key)

    @cached_property
    def overview(self) -> Overview:
        return upgrades.overview(self.services, self.turn.chat)

    @property
    def has_outside_text(self) -> bool:
        """Whether the step's answer may repeat something that a stranger wrote."""
        return self.tainted or self._has_outside_text

    @property
    def reader(self) -> Reader:
        return Reader(self.texts, self.settings, self.services.clock.now())

    @property
    def undo_button(self) -> Button:
        """For an agent that draws its own receipt. The core then adds none."""
        return receipts.button(self.reader, "undo", self.draft.id)

    @property
    def known_facts(self) -> list[str]:
        """The user's facts, each with its date. A group has none."""
        return [] if self.turn.in_group else list(dict.fromkeys(self.overview.facts.values()))

    def check(self) -> None:
        """Raises if the request has been erased since the step began."""
        if read_marks(self.services, self.turn).cover(self.turn.began, self.asked_by):
            raise ErasedError

    def settled_conversation(self) -> Conversation:
        """The conversation, after a bounded wait for earlier turns' answers."""
        if not self._settled:
            self._settled = True
            self.conversation = self.conversation.settled(self.services)
        return self.conversation

    def wait_for_earlier(self, seconds: Callable[[Conversation], float]) -> Conversation:
        """For an agent with its own idea of which earlier turns to wait for, and how long."""
        self.conversation = self.conversation.after_waiting(self.services, seconds)
        return self.conversation

    def fragments(self) -> list[str]:
        """Take over the user's last messages if they only began this request, and return them."""
        if self._rerun:
            taken = fragments.taken_for_a_retry(self.services, self.turn)
        else:
            taken = fragments.take(self.services, self.turn, self._triaged_conversation.session)
        return [each.text for each in taken]

    def lead_in(self) -> str:
        """The words that came just before this turn's message, and that no specialist acted on."""
        if taken := self.fragments():
            return "\n".join(taken)
        own = [e for e in self._triaged_conversation.earlier if e.user == self.turn.user and e.said]
        # Skip attachments: the words before one photo also apply to those that follow it.
        words = next((entry for entry in reversed(own) if not entry.attachment), None)
        if not words or words.agent != manifest.receiver("text"):
            return ""
        if self.turn.at - words.at > LEAD_IN_SECONDS:
            return ""
        return words.said

    @cached_property
    def _triaged_conversation(self) -> Conversation:
        """The conversation, after the short wait in which earlier words are triaged."""
        if self._settled:
            return self.conversation
        unsettled = Conversation(self.turn, self.marks.session)
        return unsettled.after_waiting(self.services, Conversation.time_for_triage)

    def results_of(self, keys: tuple[str, ...]) -> list[Result]:
        """A step that is still running, as one can be when a plan resumes, counts as failed."""
        results = []
        for key, record in self.services.documents.get_all(StepRecord, keys).items():
            outcome = record.outcome or Failure(self.texts("step.timed_out"))
            if isinstance(outcome, Ask) and self.step.retells:
                outcome = Answer(outcome.text)
            turn = record.turn
            if turn.chat != self.turn.chat or not isinstance(outcome, Answer | Failure):
                continue
            is_working_text = turn.id != self.turn.id and (record.usage or not turn.unprompted)
            if is_working_text and self.marks.session.voids(
                turn.id, turn.received_at, record.finished_at
            ):
                continue
            results.append(Result(key, record.step, outcome))
        return self._noting(results)

    def generate(self, prompt: Prompt, seconds: float = math.inf) -> Generated:
        """The only way to a model, so the allow list, daily limit and budget cannot be skipped."""
        self._require("model")
        self.tainted |= self._has_outside_text or prompt.has_outside_text()
        if self.tainted and not manifest.functions()[self.step.agent].contained:
            prompt = prompt.without_own()
        deadline = min(self.deadline, self.services.clock.now() + seconds)
        mark = paid.fingerprint(prompt)
        if earlier := self._paid_earlier.pop(mark, None):
            generated, used = earlier
            self.usage += used
        else:
            generated, _ = self._paid[mark] = self._bought(prompt, deadline)
        offered = {
            each["name"] if isinstance(each, dict) else each.__name__ for each in prompt.functions
        }
        called = any(call.name in offered for call in generated.calls)
        if not (generated.text or generated.made or called):
            raise StepError("model.empty", retry=True)
        return generated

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
        step, passed_on = self.step, replace(Common.of(self.step), command="", answer=None)
        agent = manifest.receiver("text")
        request = step.request or self.own_words
        back = Step("1", agent, request, passed_on.stored(), given=step.given, label=step.label)
        return Delegate((back,))

    def use_memory_share(self) -> None:
        """Count the calling thread's downloads against this step's share of the memory."""
        self._share.use()

    def local_time(self) -> datetime:
        return datetime.fromtimestamp(self.services.clock.now(), self.settings.zone)

    def seconds_left(self) -> float:
        return max(self.deadline - self.services.clock.now(), 0.001)

    def _noting(self, results: list[Result]) -> list[Result]:
        def read_back(result: Result) -> Result:
            answer, is_own = result.outcome, result.step.agent == self.step.agent
            if not (is_own and isinstance(answer, Answer) and (text := answer.without_names)):
                return result
            return replace(result, outcome=replace(answer, text=text, without_names=""))

        results = list(map(read_back, results))
        answers = (each.outcome for each in results if isinstance(each.outcome, Answer))
        self._has_outside_text |= any(each.from_outside for each in answers)
        return results

    def _bought(self, prompt: Prompt, deadline: float) -> tuple[Generated, list[Usage]]:
        # A quick call, such as triage, is cheap and cannot wait. It is saved with the next.
        quick, used, unreported = prompt.fast and not prompt.retry, list[Usage](), 0.0
        most = prices.QUICK_CALL if quick else bounds.at_most(prompt, prompt.model(self.settings))
        with nullcontext(self.meter.check()) if quick else self.meter.calling(deadline, most):
            try:
                return self.services.gemini.generate(prompt, deadline, used.append), used
            except prices.UnansweredError:
                unreported = most
                raise
            finally:
                self.usage += used
                self.meter.charge(prices.cost(used) + unreported, save=False)

    def _require(self, right: str) -> None:
        """Raise unless the agent has this right, so a local run refuses what the cloud would."""
        function = manifest.functions().get(self.step.agent)
        if function and right not in function.rights:
            raise PermissionError(
                f'The "{function.name}" entry of manifest.json needs "{right}" in its "rights".'
            )


Agent = Callable[[Step, Context], Outcome]
