"""`fanline eval`: how well the rules, and with a key the planner, route labelled messages."""

import argparse
import json
import os
from typing import Any

from infra.evaluation import cases, scoring
from infra.terminal import show
from shared.settings import Settings
from shared.text.truncation import clip


def run(arguments: argparse.Namespace) -> int:
    settings = Settings.read(os.environ)
    trials = scoring.try_rules(cases.load(arguments.cases or cases.BUILT_IN))
    planned = [trial.case for trial in trials if "planner" in trial.agents]
    single = sum(not trial.case.plan for trial in trials)
    rules = {
        **scoring.summary(trials),
        "sent_to_planner": len(planned),
        "single_wishes": single,
        "single_wishes_skipping_planner": single - sum(not case.plan for case in planned),
    }
    planner = None
    if planned and settings.gemini_key and not arguments.rules_only:
        summary = scoring.summary(scoring.try_planner(planned, settings))
        planner = {"model": settings.fast_model, **summary}
    if arguments.json:
        print(json.dumps({"rules": rules, "planner": planner}))
        return 0
    _show("Rules", rules)
    show(f"  {rules['single_wishes_skipping_planner']} of {single} single wishes skip the planner")
    show(f"  {len(planned)} messages go to it, at one model call each")
    _show_misses(rules)
    if planner:
        _show(f"\nPlanner, on {settings.fast_model}", planner)
        _show_misses(planner)
    elif planned and not arguments.rules_only:
        show("\nSet GEMINI_API_KEY to score the planner too.")
    return 0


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
        show(f"  ✗ {clip(miss['text'], 80)}\n      expected {expected}, got {got}")
