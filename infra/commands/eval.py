"""`fanline eval`: how well the rules, and with a key the fast model, understand labelled cases."""

import argparse
import json
import os
from collections import Counter
from typing import Any

from infra.errors import OperatorError
from infra.evaluation import cases, readings, scoring
from infra.evaluation.cases import Case
from infra.terminal import show
from shared.settings import Settings
from shared.text.truncation import clip

HEADINGS = {"triage": "Triage", "planner": "Planner", "readings": "Dates and places"}


def run(arguments: argparse.Namespace) -> int:
    settings = Settings.read(os.environ)
    loaded = cases.load(arguments.cases or cases.BUILT_IN)
    skipped = Counter(case.skipped for case in loaded if case.skipped)
    if not (usable := [case for case in loaded if not case.skipped]):
        raise OperatorError(f"No case can be scored ({_reasons(skipped)}).")
    trials = scoring.try_rules(usable)
    planned = [trial.case for trial in trials if "planner" in trial.got]
    single = sum(not trial.case.plan for trial in trials)
    rules = {
        **scoring.summary(trials),
        "sent_to_planner": len(planned),
        "single_wishes": single,
        "single_wishes_skipping_planner": single - sum(not case.plan for case in planned),
    }
    scores: dict[str, Any] = dict.fromkeys(HEADINGS)
    if settings.gemini_key and not arguments.rules_only:
        talk = usable if arguments.cases else cases.load(cases.CONVERSATIONS)
        plans = [case for case in usable if case.plan or (case.agents and case in planned)]
        scores |= _on_the_model(talk, plans, settings)
    if arguments.json:
        print(json.dumps({"rules": rules, **scores, "skipped": skipped}))
        return 0
    _show("Rules", rules)
    show(f"  {rules['single_wishes_skipping_planner']} of {single} single wishes skip the planner")
    show(f"  {len(planned)} messages go to it, at one model call each")
    _show_misses(rules)
    for name, score in scores.items():
        if score:
            _show(f"\n{HEADINGS[name]}, on {settings.fast_model}", score)
            _show_misses(score)
    if skipped:
        show(f"\nSkipped {skipped.total()} ({_reasons(skipped)})")
    if not settings.gemini_key and not arguments.rules_only:
        show("\nSet GEMINI_API_KEY to score triage, the planner, and dates and places too.")
    return 0


def _on_the_model(talk: list[Case], plans: list[Case], settings: Settings) -> dict[str, Any]:
    from infra.evaluation import trials  # The rules alone need no SDK.

    with trials.examiner(settings) as examiner:
        tried = {
            "triage": examiner.each(examiner.triage, talk),
            "planner": examiner.each(examiner.plan, plans),
            "readings": examiner.each(examiner.read, list(filter(readings.wanted, talk))),
        }
    return {
        name: {"model": settings.fast_model, **scoring.summary(each)}
        for name, each in tried.items()
        if each
    }


def _reasons(skipped: Counter[str]) -> str:
    return ", ".join(f"{reason}: {count}" for reason, count in skipped.items())


def _show(heading: str, score: dict[str, Any]) -> None:
    verdicts, seconds = score["verdicts"], score["seconds"]
    show(f"{heading}: {verdicts['right']} of {score['cases']} right ({score['accuracy']:.1%})")
    for verdict, count in verdicts.items():
        if count and verdict != "right":
            show(f"  {count} {verdict.replace('_', ' ')}")
    show(
        f"  {score['model_calls']} model calls, {score['tokens']:,} tokens, "
        f"about US${score['cost_usd']:.4f}"
    )
    show(f"  {seconds['median'] * 1000:.1f} ms a message, {seconds['max'] * 1000:.1f} ms at most")


def _show_misses(score: dict[str, Any]) -> None:
    for miss in score["misses"]:
        expected, got = (" + ".join(miss[side]) or "no steps" for side in ("expected", "got"))
        said = " → ".join(clip(text, 80) for text in [*miss["before"][-1:], miss["text"]])
        show(f"  ✗ {said}\n      expected {expected}, got {got}")
