"""The daily limit on pictures, which cost far more than an answer in words."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from shared.context import Context
from shared.outcomes import StepError
from shared.runtime import daily_limit
from shared.runtime.daily_limit import DailyUsage
from shared.turns import digest


@contextmanager
def one_picture(context: Context) -> Iterator[int]:
    """Counts the step once, and gives how many are left. If no picture comes, it is not counted."""
    services, turn = context.services, context.turn
    id, mark = daily_limit.usage_id(services, turn, of="pictures"), digest(context.key)[:16]
    limit = context.settings.daily_pictures
    if (number := daily_limit.take(services, turn, id, mark, limit)) is None:
        raise StepError("draw.limit", limit=limit)

    def give_back(usage: DailyUsage | None) -> DailyUsage | None:
        others = tuple(each for each in usage.turns if each != mark) if usage else ()
        return usage and replace(usage, count=len(others), turns=others)

    try:
        yield max(limit - number, 0)
    except (StepError, TimeoutError):
        services.documents.update(DailyUsage, id, give_back)
        raise
