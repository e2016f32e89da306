"""The daily limit on pictures, which cost far more than an answer in words."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from shared.context import Context
from shared.outcomes import StepError
from shared.runtime.daily_limit import DailyUsage
from shared.turns import digest


@contextmanager
def one_picture(context: Context) -> Iterator[int]:
    """Counts the step once, and gives how many are left. If no picture comes, it is not counted."""
    turn, limit = context.turn, context.settings.daily_pictures
    day = datetime.fromtimestamp(turn.received_at, context.settings.zone).date()
    id, mark = f"{turn.user or turn.chat}:{day}:pictures", digest(context.key)[:16]

    def take(usage: DailyUsage | None) -> DailyUsage:
        usage = usage or DailyUsage(turn.received_at + 2 * 24 * 3600)
        if mark in usage.turns:
            return usage
        if usage.count >= limit:
            raise StepError("draw.limit", limit=limit)
        return replace(usage, count=usage.count + 1, turns=(*usage.turns, mark))

    def give_back(usage: DailyUsage | None) -> DailyUsage | None:
        others = tuple(each for each in usage.turns if each != mark) if usage else ()
        return usage and replace(usage, count=len(others), turns=others)

    documents = context.services.documents
    taken = documents.update(DailyUsage, id, take).value
    try:
        yield max(limit - (taken.count if taken else 0), 0)
    except (StepError, TimeoutError):
        documents.update(DailyUsage, id, give_back)
        raise
