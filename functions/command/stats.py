"""/stats. It counts stored records, since every turn would contend for a shared counter."""

from shared.context import Context
from shared.conversation.sessions import Session
from shared.costs import prices
from shared.outcomes import Answer
from shared.protocol.fan_in import TurnRecord
from shared.runtime import spending
from shared.storage.store import LAST_RANK, time_rank
from shared.turns import Step

MAX_DOCUMENTS = 500


def run(step: Step, context: Context) -> Answer:
    texts, documents = context.texts, context.services.documents
    now = context.services.clock.now()
    found = documents.ranked(Session, time_rank(now), LAST_RANK, MAX_DOCUMENTS)
    live = [session for session in found.values() if session.message_count]
    messages = sum(session.message_count for session in live)
    lines = [texts("stats.live", conversations=len(live), messages=messages)]
    if live:
        started = min(entry.received_at for each in live for entry in each.entries if entry.said)
        lines.append(texts("stats.oldest", minutes=int((now - started) // 60)))
    if len(found) == MAX_DOCUMENTS:
        lines.append(texts("stats.sampled", limit=MAX_DOCUMENTS))
    if context.turn.user in context.settings.admins:
        lines += [*_spending(context), *_month(context)]
    return Answer("\n".join(lines))


def _spending(context: Context) -> list[str]:
    midnight = context.local_time().replace(hour=0, minute=0, second=0, microsecond=0)
    since = time_rank(midnight.timestamp())
    turns = context.services.documents.ranked(TurnRecord, since, LAST_RANK, MAX_DOCUMENTS)
    calls = [call for record in turns.values() for call in record.usage]
    spent = context.texts(
        "stats.spending", calls=len(calls), tokens=prices.tokens(calls), cost=prices.cost(calls)
    )
    sampled = context.texts("stats.sampled", limit=MAX_DOCUMENTS)
    return [spent, sampled] if len(turns) == MAX_DOCUMENTS else [spent]


def _month(context: Context) -> list[str]:
    if (budget := context.settings.monthly_budget) is None:
        return [context.texts("stats.no_budget")]
    month = spending.this_month(context.services)
    dearest_first = sorted(month.under("agent").items(), key=lambda pair: -pair[1])
    lines = [f"• {agent} US${dollars:.4f}" for agent, dollars in dearest_first]
    return [context.texts("stats.month", spent=month.total, budget=budget), *lines]
