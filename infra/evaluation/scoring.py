"""Running the cases, and adding up what happened."""

import contextlib
import statistics
import sys
import tempfile
import time
import uuid
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from functions import planner
from infra.errors import OperatorError
from infra.evaluation import verdicts
from infra.evaluation.cases import Case
from infra.evaluation.verdicts import Verdict
from infra.local.sqlite_store import SqliteStore
from shared.arguments import Planned
from shared.outcomes import Ask, Delegate, Outcome
from shared.routing import fallback
from shared.runtime import prices, worker
from shared.runtime.prices import Usage
from shared.runtime.services import Services
from shared.settings import Settings
from shared.turns import Turn

GIVE_UP_AFTER = 3


@dataclass(frozen=True)
class Trial:
    case: Case
    agents: list[str]
    verdict: Verdict
    seconds: float
    usage: tuple[Usage, ...] = ()


def try_rules(cases: list[Case]) -> list[Trial]:
    trials = []
    for case in cases:
        started = time.perf_counter()
        agents = verdicts.routed(case)
        seconds = time.perf_counter() - started
        trials.append(Trial(case, agents, verdicts.of_rules(case, agents), seconds))
    return trials


def try_planner(cases: list[Case], settings: Settings) -> list[Trial]:
    """The planner's own code and first round, on an empty store. The planned steps are not run."""
    trials: list[Trial] = []
    # The planner logs to standard output, which is for the score.
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
        store = SqliteStore(Path(folder, "store.db"))
        services = Services(replace(settings, allow=()), store=lambda: store)
        with contextlib.closing(store.database):
            for case in cases:
                trials.append(_plan(case, services))
                if len(trials) == min(GIVE_UP_AFTER, len(cases)) and not _usage(trials):
                    raise OperatorError(
                        f"{settings.fast_model} is not answering. Check GEMINI_API_KEY and "
                        "FANLINE_FAST_MODEL, or use --rules-only."
                    )
    return trials


def summary(trials: list[Trial]) -> dict[str, Any]:
    counts = Counter(trial.verdict for trial in trials)
    seconds = [trial.seconds for trial in trials]
    usage = _usage(trials)
    return {
        "cases": len(trials),
        "accuracy": counts[Verdict.RIGHT] / len(trials),
        "verdicts": {verdict.value: counts[verdict] for verdict in Verdict},
        "model_calls": len(usage),
        "tokens": prices.tokens(usage),
        "cost_usd": prices.cost(usage),
        "seconds": {
            "total": sum(seconds),
            "median": statistics.median(seconds),
            "max": max(seconds),
        },
        "misses": [
            {"text": t.case.text, "expected": t.case.agents, "got": t.agents, "verdict": t.verdict}
            for t in trials
            if t.verdict != Verdict.RIGHT
        ],
    }


def _plan(case: Case, services: Services) -> Trial:
    now, name = time.time(), uuid.uuid4().hex
    # With no reply token, the turn does not count against a daily limit.
    turn = Turn(name, chat=name, user=name, at=now, received_at=now, text=case.text)
    _ = services.gemini  # Importing the SDK is no part of the first case's time.
    started = time.perf_counter()
    outcome, context = worker.perform(services, planner.run, turn, fallback.route(case.text)[0])
    seconds = time.perf_counter() - started
    steps = outcome.steps if isinstance(outcome, Delegate) else ()
    agents = [step.agent for step in steps if step.agent != "planner"]
    return Trial(case, agents, _verdict(case, outcome, agents), seconds, tuple(context.usage))


def _verdict(case: Case, outcome: Outcome, agents: list[str]) -> Verdict:
    if isinstance(outcome, Ask):
        return Verdict.NEEDLESS_QUESTION if case.agents else Verdict.RIGHT
    if not isinstance(outcome, Delegate):
        answered_itself = case.agents == ("chat",) and outcome.TYPE == "answer"
        return Verdict.RIGHT if answered_itself else Verdict.DROPPED
    # Only a model's steps have names. What the rules saved is no credit to it.
    if not any(Planned.of(step).name for step in outcome.steps):
        return Verdict.FELL_BACK
    return verdicts.of_steps(case, agents)


def _usage(trials: list[Trial]) -> list[Usage]:
    return [call for trial in trials for call in trial.usage]
