"""Adding up what happened to the cases, and trying them on the rules, which need no model."""

import statistics
import time
from collections import Counter
from dataclasses import dataclass
from typing import Any

from infra.evaluation import verdicts
from infra.evaluation.cases import Case
from infra.evaluation.verdicts import Verdict
from shared.costs import prices
from shared.costs.prices import Usage


@dataclass(frozen=True)
class Trial:
    case: Case
    got: list[str]
    verdict: Verdict
    seconds: float
    usage: tuple[Usage, ...] = ()
    expected: tuple[str, ...] = ()
    """What was expected, if that is something other than the case's agents."""


def try_rules(cases: list[Case]) -> list[Trial]:
    trials = []
    for case in cases:
        started = time.perf_counter()
        agents = verdicts.routed(case)
        seconds = time.perf_counter() - started
        trials.append(Trial(case, agents, verdicts.of_rules(case, agents), seconds))
    return trials


def summary(trials: list[Trial]) -> dict[str, Any]:
    counts = Counter(trial.verdict for trial in trials)
    seconds = [trial.seconds for trial in trials]
    usage = [call for trial in trials for call in trial.usage]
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
            {
                "text": t.case.text,
                "before": [each.text for each in t.case.before],
                "expected": t.expected or t.case.label,
                "got": t.got,
                "verdict": t.verdict,
            }
            for t in trials
            if t.verdict != Verdict.RIGHT
        ],
    }
