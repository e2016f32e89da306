"""Traces as text for a terminal."""

import json
from collections.abc import Sequence
from datetime import datetime, tzinfo

from infra.tracing.replay import Replayed
from infra.tracing.timeline import Span, StepTrace, Summary, Trace
from shared.text.tables import width

BAR_COLUMNS = 32
_MARKS = {"wait": "·", "queue": "░", "earlier": "▒", "run": "█", "send": "█"}
_KEY = "· waiting for steps   ░ queue and cold start   ▒ earlier attempt   █ work"


def listing(turns: Sequence[Summary], zone: tzinfo) -> str:
    heading = ["TURN", f"RECEIVED ({zone})", "ROUTED TO", "STATE", "TIME", "TOKENS", "MESSAGE"]
    rows = [
        [
            turn.id[:8],
            f"{datetime.fromtimestamp(turn.received_at, zone):%m-%d %H:%M:%S}",
            _clipped(", ".join(turn.routed_to), 24),
            turn.state,
            f"{turn.seconds:.2f} s",
            f"{turn.tokens:,}",
            _clipped(turn.text, 40),
        ]
        for turn in turns
    ]
    return _table([heading, *rows])


def report(turn: str, fields: dict[str, str]) -> str:
    lines = (
        f"\n  {name.replace('_', ' ')}: {_clipped(text, 300)}"
        for name, text in fields.items()
        if text
    )
    return f"\n\n{turn[:8]}{''.join(lines)}"


def waterfall(trace: Trace, zone: tzinfo) -> str:
    turn = trace.turn
    received = f"{datetime.fromtimestamp(turn.received_at, zone):%Y-%m-%d %H:%M:%S} {zone}"
    heading = f"Turn {turn.id}, {'group' if turn.group else '1:1'}, {received}"
    if turn.state == "erased":
        return f"{heading}\nErased by an unsend or by /forget."
    spans = [span for step in trace.steps for span in step.spans]
    total = max([turn.seconds, 0.001, *(span.end for span in spans)])
    routed = f"by rules to {', '.join(turn.routed_to)}" if turn.routed_to else "to a stored answer"
    rows = [[turn.started_by, _bar([Span("run", 0, 0)], total), "", f"routed {routed}"]]
    for step in trace.steps:
        name = f"{'  ' * step.id.count('.')}{step.id} {step.agent}"
        rows.append([name, _bar(step.spans, total), _worked(step.spans), _remarks(step)])
    for send in trace.sends:
        how = send.how + (f", {send.attempts} attempts" if send.attempts > 1 else "")
        rows.append([send.name, _bar(send.spans, total), _worked(send.spans), how])
    totals = f"{turn.state}, {turn.seconds:.2f} s, {_spent(turn.tokens, turn.cost)}"
    lines = [heading, _clipped(turn.text, 100), "", _table(rows), "", _KEY, totals]
    for step in trace.steps:
        if detail := (step.outcome or {}).get("detail"):
            lines += ["", f"Why step {step.id} ({step.agent}) failed:", f"  {_field(detail)}"]
    return "\n".join(lines)


def replayed(result: Replayed) -> str:
    model = " on the offline model" if result.offline and result.calls else ""
    compared = "is the same as" if result.same_as_stored else "differs from"
    return "\n".join(
        [
            f"Replayed step {result.step} ({result.agent}){model}: {result.seconds:.2f} s, "
            f"{_spent(result.tokens, result.cost)}. Nothing was sent or saved.",
            f"The outcome {compared} the stored one."
            if result.had_finished
            else "The step has no stored outcome to compare with.",
            *result.notes,
            "",
            *(f"{name}: {_field(value)}" for name, value in result.outcome.items()),
        ]
    )


def _field(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.rstrip().replace("\n", "\n  ")


def _remarks(step: StepTrace) -> str:
    remarks = [
        step.state
        + (f": {step.outcome['cause']}" if step.outcome and "cause" in step.outcome else ""),
        f"after {' '.join(step.waited_for)}" if step.waited_for else "",
        "cold start" if step.cold else "",
        f"{step.attempts} attempts" if step.attempts > 1 else "",
        _spent(step.tokens, step.cost) if step.calls else "",
        _clipped(step.label, 40),
    ]
    return " ".join(", ".join(filter(None, remarks)).split())


def _spent(tokens: int, cost: float) -> str:
    return f"{tokens:,} tokens, about ${cost:.4f}" if tokens else "no tokens"


def _worked(spans: Sequence[Span]) -> str:
    last = spans[-1] if spans else None
    return f"{last.end - last.start:.2f} s" if last and last.kind in ("run", "send") else ""


def _bar(spans: Sequence[Span], total: float) -> str:
    cells = [" "] * BAR_COLUMNS
    for span in spans:
        first = min(int(span.start / total * BAR_COLUMNS), BAR_COLUMNS - 1)
        last = min(max(round(span.end / total * BAR_COLUMNS), first + 1), BAR_COLUMNS)
        cells[first:last] = _MARKS[span.kind] * (last - first)
    return f"|{''.join(cells)}|"


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    padded = (
        (cell + " " * (wanted - width(cell)) for cell, wanted in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _clipped(text: str, columns: int) -> str:
    """Shortened to one line, so that a message cannot be mistaken for a row of the trace."""
    line = " ".join(text.split())
    if width(line) <= columns:
        return line
    line = line[:columns]
    while width(line) >= columns:
        line = line[:-1]
    return line + "…"
