"""What people are told of the budget: their own part in /status, and the admins' warning."""

from shared import manifest
from shared.base import logs
from shared.context import Context
from shared.hosting import worker
from shared.outcomes import Answer
from shared.protocol.messages import RunStep
from shared.runtime import spending
from shared.runtime.services import Services
from shared.turns import Step, Turn, digest

WARN_AT = 1 - spending.ADMINS_PART


def left(context: Context) -> list[str]:
    """Others see one amount, the least that any limit leaves them, and not the bot's accounts."""
    texts, settings, meter = context.texts, context.settings, context.meter
    limits = meter.left()
    least = max(min(limits.values(), default=0), 0)
    if context.turn.user in settings.admins:
        budget = settings.monthly_budget
        key = "stats.no_budget" if budget is None else "command.status_month"
        return [texts(key, left=least, budget=budget)]
    lines = [texts("command.status_usage", used=meter.used.count, limit=settings.daily_limit)]
    if limits:
        spent = (key for key, dollars in limits.items() if dollars <= 0)
        lines.append(texts(next(spent, "command.status_left"), left=least))
    if seconds := meter.used.seconds:
        percent = max(round(100 - 100 * seconds / spending.WORK_SECONDS), 0)
        lines.append(texts("command.status_work", percent=percent))
    return lines


def warn_admins(services: Services) -> None:
    """Once for each month and budget. A repeat makes the same turns, so it sends nothing."""
    settings, now = services.settings, services.clock.now()
    if not (budget := settings.monthly_budget):
        return
    month, told = spending.this_month(services), f"warned:{budget}"
    if month.total < WARN_AT * budget or told in month.sums:
        return
    logs.warning("budget nearly spent", spent=round(month.total, 2), budget=budget)
    answer = Answer(services.texts("command.budget_warning", spent=month.total, budget=budget))
    step = Step("1", manifest.receiver("notice"))
    for admin in settings.admins:
        id = digest("budget", month.name, str(budget), admin)
        order = RunStep(Turn(id, admin, admin, now, now, origin="operator"), (step,), step)
        worker.run_step(services, lambda *_: answer, order, delivery_id=id)
    month.add(services, {told: 1})
