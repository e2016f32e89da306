"""`fanline trace`."""

import argparse
import json
import os
import time
from dataclasses import asdict, replace

from infra import terminal
from infra.errors import OperatorError
from infra.tracing import flagged, lookup, printing, stores, timeline
from infra.tracing.records import UNKNOWN_AGENT, Records, UnreadableTurn
from infra.tracing.replay import replay
from shared.protocol.fan_in import StepRecord, TurnRecord, load_steps
from shared.settings import Settings
from shared.storage.documents import Documents
from shared.storage.store import Store, UnavailableError


def run(arguments: argparse.Namespace) -> int:
    if arguments.replay is not None and arguments.turn is None:
        raise OperatorError("--replay needs the turn too: fanline trace TURN --replay STEP.")
    if (arguments.flagged and arguments.turn) or (arguments.cases and not arguments.flagged):
        raise OperatorError("Give either TURN or --flagged. --cases goes with --flagged.")
    settings = Settings.read(os.environ)
    if arguments.project:
        settings = replace(settings, project=arguments.project)
        store = stores.firestore(settings.project, settings.database)
    else:
        store = stores.local(arguments.data)
    try:
        value, text = _report(arguments, store, settings)
    except UnavailableError as error:
        where = arguments.project or arguments.data
        raise OperatorError(f"Cannot read the turns of {where}: {error.__cause__}") from None
    # JSON escapes control characters, so `show` has none to drop and the text stays whole.
    terminal.show(json.dumps(value, indent=2) if arguments.json else text)
    return 0


def _report(arguments: argparse.Namespace, store: Store, settings: Settings) -> tuple[object, str]:
    """What was asked for, in two forms: for --json, and as text."""
    documents, now = Records(store), time.time()
    if arguments.cases:
        count = flagged.write_cases(documents, arguments.cases, settings.zone)
        advice = (
            "Each expects the agents that did answer: correct `expected` where they were wrong."
        )
        return {"cases": count}, f"Wrote {count} to {arguments.cases}. {advice}"
    if arguments.turn is None:
        found = (
            flagged.turns(documents)
            if arguments.flagged
            else lookup.recent(documents, arguments.last)
        )
        turns = [timeline.summary(each, now) for each in found]
        none = "No answer is reported." if arguments.flagged else "No turns yet."
        text = printing.listing(turns, settings.zone) if turns else none
        reports = [flagged.report(documents, each) if arguments.flagged else {} for each in found]
        text += "".join(printing.report(t.id, r) for t, r in zip(turns, reports, strict=True) if r)
        return [asdict(turn) | report for turn, report in zip(turns, reports, strict=True)], text
    record = lookup.find(documents, arguments.turn)
    if isinstance(record, UnreadableTurn):
        raise OperatorError(f"Turn {record.turn.id}: {record.reason}")
    if arguments.replay is None:
        trace = lookup.traced(documents, record, now)
        return asdict(trace), printing.waterfall(trace, settings.zone)
    step = _step(documents, record, arguments.replay)
    result = replay(step, store, settings, None if arguments.project else arguments.data)
    return asdict(result), printing.replayed(result)


def _step(documents: Documents, record: TurnRecord, id: str) -> StepRecord:
    steps = load_steps(documents, record.turn.id, record.plan)
    if id not in steps:
        known = ", ".join(f"{name} ({each.step.agent})" for name, each in sorted(steps.items()))
        raise OperatorError(f"The turn has no such step. Its stored steps: {known or 'none'}.")
    if steps[id].step.agent == UNKNOWN_AGENT:
        raise OperatorError(f"Step {id} cannot be replayed, because its input cannot be read.")
    return steps[id]
