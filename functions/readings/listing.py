"""A period's readings, with their range and mean. Code words all of it, and judges none."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta
from statistics import fmean

from functions.readings.kinds import QuestionError, Reading, figures
from functions.readings.wish import Wish
from shared import members
from shared.context import Context
from shared.outcomes import Answer

USUAL_DAYS = 30
MAX_LINES = 100
"""Of one measure. The range and the mean count them all."""


def of(wish: Wish, context: Context) -> Answer:
    texts, zone, reader = context.texts, context.settings.zone, context.reader
    try:
        last = date.fromisoformat(wish.last_day) if wish.last_day else context.local_time().date()
        first = date.fromisoformat(wish.first_day or str(last - timedelta(USUAL_DAYS - 1)))
        first, last = sorted((first, last))
        start, end = (datetime.combine(d, time(), zone) for d in (first, last + timedelta(1)))
    except (ValueError, OverflowError):
        raise QuestionError("readings.ask_period") from None
    found = [
        each
        for each in context.records(Reading).between(start.timestamp(), end.timestamp())
        if each.value.measure in (wish.measures or [each.value.measure])
        and wish.whose in ("", each.value.whose)
    ]
    # In a group, two members' own readings must not be averaged together.
    own = [each.author for each in found if not each.value.whose and context.turn.in_group]
    names = {user: f"#{n}" for n, user in enumerate(dict.fromkeys(own), 1)}
    names |= members.names(context, own)
    series: dict[tuple[str, str], list[Reading]] = defaultdict(list)
    for each in found:
        name = "" if each.value.whose else names.get(each.author, "")
        series[f"{name} {each.value.label(reader)}".strip(), each.value.unit].append(each.value)
    span = " – ".join(dict.fromkeys(f"{d.year}/{d.month}/{d.day}" for d in (first, last)))
    blocks = [_block(label, readings, context) for (label, _), readings in series.items()]
    heading = texts("readings.period" if blocks else "readings.none", span=span)
    notes = (texts("readings.no_diagnosis"),) * (wish.topic == "judge")
    return Answer("\n\n".join([heading, *blocks]), notes=notes)


def _block(label: str, readings: list[Reading], context: Context) -> str:
    texts, columns = context.texts, list(zip(*(each.values for each in readings), strict=True))
    lines = [texts("readings.counted", label=label, count=len(readings))]
    if len(readings) > 1:
        mean = figures(tuple(round(fmean(each), 1) for each in columns))
        spread = " / ".join(f"{min(each):.10g}–{max(each):.10g}" for each in columns)
        lines.append(texts("readings.summary", mean=mean, spread=spread))
    if len(readings) > MAX_LINES:
        lines.append(texts("readings.only_latest", count=MAX_LINES))
    return "\n".join([*lines, *(each.entry(context.reader) for each in readings[-MAX_LINES:])])
