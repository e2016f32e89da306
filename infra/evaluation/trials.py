"""Trying cases on the real model, through the agents' own code. No step that they choose is run."""

import contextlib
import io
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from functions import chat, location, planner, weather
from infra.errors import OperatorError
from infra.evaluation import readings, verdicts
from infra.evaluation.cases import Case
from infra.evaluation.scene import CaseClock, Scratch
from infra.evaluation.scoring import Trial
from infra.evaluation.verdicts import Verdict
from infra.local.sqlite_store import SqliteStore
from infra.standins.wordlists import plans
from shared import routing
from shared.arguments import TextArguments
from shared.clients.gemini import Gemini
from shared.context import Context
from shared.conversation import fragments, sessions
from shared.costs.prices import Usage
from shared.hosting import worker
from shared.outcomes import Delegate, Failure, StepError
from shared.prompts import Generated, Prompt
from shared.runtime.services import Services
from shared.settings import Settings
from shared.turns import Plan, Step, Turn

GIVE_UP_AFTER = 3
READERS = {"weather": weather.run, "location": location.run}


class _Stop(Exception):
    """Ends an agent's work before it fetches anything."""


class _FastModel:
    """Gemini, for the calls that are scored. The main model is never paid for."""

    def __init__(self, gemini: Gemini) -> None:
        self.stop_after_call = False
        self.generated: Generated | None = None
        self.calls = self.answers = 0
        self._gemini = gemini

    def generate(
        self, prompt: Prompt, deadline: float, spent: Callable[[Usage], None]
    ) -> Generated:
        try:
            if not prompt.fast:
                return Generated("(not asked)")
            self.calls += 1
            self.generated = self._gemini.generate(prompt, deadline, spent)
            self.answers += 1
            return self.generated
        finally:
            if self.stop_after_call:
                raise _Stop


class Examiner:
    def __init__(self, settings: Settings, store: SqliteStore) -> None:
        clock = CaseClock()
        self._model = _FastModel(Gemini(settings, clock))
        # The cases' users are made up: no allow list has them, and LINE is not asked their names.
        settings = replace(settings, allow=(), channel_token="")
        self._services = Services(settings, clock, store=lambda: store, gemini=lambda: self._model)
        self._scratch = Scratch(self._services, clock)
        self._handed_over: dict[Case, Plan] = {}

    def triage(self, case: Case) -> Trial:
        """A command or a bare link needs no triage, and is scored on where it goes."""
        turn, started = self._scratch.turn_for(case), time.perf_counter()
        steps, usage, log = routing.message_steps(turn.text), [], io.StringIO()
        if TextArguments.of(steps[0]).triage:
            with contextlib.redirect_stdout(log):
                outcome, context = worker.perform(self._services, chat.run, turn, steps[0])
            steps = outcome.steps if isinstance(outcome, Delegate) else (context.step,)
            usage = context.usage
        seconds, agents = time.perf_counter() - started, [step.agent for step in steps]
        self._handed_over[case] = steps
        sys.stderr.write(log.getvalue())
        waited = bool(fragments.offered(sessions.read(self._services, turn.chat), turn.id))
        # The outcome does not say whether the fast model failed, but the log does.
        fell_back = any(sign in log.getvalue() for sign in ("triage not used", "agent raised"))
        verdict = Verdict.FELL_BACK if fell_back else verdicts.of_triage(case, agents, waited)
        if verdict == Verdict.RIGHT:
            verdict = verdicts.of_subject(case, turn, steps)
        return Trial(case, ["wait"] if waited else agents, verdict, seconds, tuple(usage))

    def plan(self, case: Case) -> Trial:
        """The planner's first round."""
        turn, started = self._scratch.turn_for(case), time.perf_counter()
        step = _step_for("planner", plans.route(turn.text), turn)
        outcome, context = worker.perform(self._services, planner.run, turn, step)
        seconds = time.perf_counter() - started
        steps = outcome.steps if isinstance(outcome, Delegate) else ()
        agents = [step.agent for step in steps if step.agent != "planner"]
        fell_back = isinstance(outcome, Failure)
        verdict = Verdict.FELL_BACK if fell_back else verdicts.of_plan(case, outcome, agents)
        return Trial(case, agents, verdict, seconds, tuple(context.usage))

    def read(self, case: Case) -> Trial:
        """The agent reads what triage handed it, or the user's words if triage missed it."""
        turn, started = self._scratch.turn_for(case), time.perf_counter()
        agent = readings.reader_of(case)
        step = _step_for(agent, self._handed_over.get(case, ()), turn)
        context = Context(self._services, turn, step, self._services.clock.now() + 60)
        self._model.stop_after_call, self._model.generated = True, None
        with contextlib.suppress(_Stop, StepError):
            READERS[agent](step, context)
        self._model.stop_after_call = False
        seconds = time.perf_counter() - started
        got, verdict = readings.judged(case, self._model.generated, context.local_time().date())
        return Trial(case, got, verdict, seconds, tuple(context.usage), readings.wanted(case))

    def each(self, attempt: Callable[[Case], Trial], cases: list[Case]) -> list[Trial]:
        trials, model = [], self._model
        for case in cases:
            trials.append(attempt(case))
            last = len(trials) == len(cases)
            if not model.answers and model.calls >= (1 if last else GIVE_UP_AFTER):
                raise OperatorError(
                    f"{self._services.settings.fast_model} is not answering. Check GEMINI_API_KEY "
                    "and FANLINE_FAST_MODEL, or use --rules-only."
                )
        return trials


@contextlib.contextmanager
def examiner(settings: Settings) -> Iterator[Examiner]:
    # Agents log to standard output, which is for the score.
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
        store = SqliteStore(Path(folder, "store.db"))
        with contextlib.closing(store.database):
            yield Examiner(settings, store)


def _step_for(agent: str, steps: Plan, turn: Turn) -> Step:
    return next((step for step in steps if step.agent == agent), Step("1", agent, turn.text))
