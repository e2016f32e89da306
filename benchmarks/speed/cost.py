"""Prints the models' cost for a day of 200 messages, and a month's bill for days like it."""

import contextlib
import io
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from benchmarks.speed import day
from benchmarks.speed.counting import InlineChat
from benchmarks.speed.results import headings, releases, row, table
from benchmarks.speed.rig import QUESTION, World
from infra.local.sqlite_store import SqliteStore
from shared import manifest
from shared.costs import prices
from shared.costs.prices import Usage
from shared.settings import Settings

VOLUMES = (1000, 100_000, 10_000_000)
FREE_QUERIES = 5000
# Assumed, since nothing was measured on Google Cloud.
MODEL_SECONDS = 4
SHORT_CALL_SECONDS = 0.2
"""Billed for each call that waits for no model."""
EXPIRING_DOCUMENTS = 2
"""A turn's record and its step's. Deletion by TTL has no free allowance."""

Day = Sequence[tuple[str, Usage]]


def main() -> None:
    folders = releases(__doc__)
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        data = [Path(name, str(number)) for number in range(len(folders))]
        days = list(pool.map(day.usage, folders, data))
        counts = _counts(Path(name))
    _show_days(days, headings(folders))
    print(f"\nA question takes {counts['reads']} reads and {counts['writes']} writes.")
    bills = [monthly(messages, days[0], counts) for messages in VOLUMES]
    table("US$ a month", *(f"{messages:,} messages" for messages in VOLUMES))
    for service in bills[0]:
        row(service, *(f"{bill[service]:,.2f}" for bill in bills))
    row("Total", *(f"{sum(bill.values()):,.2f}" for bill in bills))


def monthly(messages: int, calls: Day, counts: Counter[str]) -> dict[str, float]:
    """US dollars by service, after the free allowances. It assumes that no two calls overlap."""

    def billed(amount: float, free: float, price: float) -> float:
        return max(amount * messages - free, 0) * price

    conversations = day.conversations()
    in_a_day = sum(map(len, conversations))
    timers = 2 * len(conversations) / in_a_day
    seconds = MODEL_SECONDS + SHORT_CALL_SECONDS * counts["calls"]
    gibibytes = manifest.functions()["chat"].memory_mb / 1024
    return {
        "Gemini tokens": messages * _token_cost(calls) / in_a_day,
        "Search grounding": billed(_queries(calls) / in_a_day, FREE_QUERIES, prices.QUERY_PRICE),
        "Cloud Run": billed(seconds, 180_000, 0.000024)
        + billed(seconds * gibibytes, 360_000, 0.0000025)
        + billed(counts["calls"], 2e6, 0.40 / 1e6),
        "Firestore": billed(counts["reads"], 30 * 50_000, 0.03 / 1e5)
        + billed(counts["writes"], 30 * 20_000, 0.09 / 1e5)
        + billed(EXPIRING_DOCUMENTS, 0, 0.01 / 1e5),
        # A task is two operations: its creation and its dispatch.
        "Cloud Tasks": billed(2 * (counts["tasks"] + timers), 1e6, 0.40 / 1e6),
    }


def _show_days(days: Sequence[Day], names: Sequence[str]) -> None:
    def show(name: str, count: object, dollars: Sequence[float]) -> None:
        ratios = (f"{dollars[0] / other:.2f}" if other else "" for other in dollars[1:])
        row(name, count, *(f"{each:.3f}" for each in dollars), *ratios)

    conversations = day.conversations()
    kinds = Counter(message.kind for each in conversations for message in each)
    table("US$ a day", "Count", *names, *["Ratio"] * (len(days) - 1))
    for kind, count in [*kinds.most_common(), (day.LEARNING, len(conversations))]:
        show(kind, count, [_token_cost([c for c in calls if c[0] == kind]) for calls in days])
    tokens = [_token_cost(calls) for calls in days]
    searches = [_queries(calls) * prices.QUERY_PRICE for calls in days]
    show("All tokens", kinds.total(), tokens)
    show("Searches at list price", _queries(days[0]), searches)
    show("Tokens and searches", "", [a + b for a, b in zip(tokens, searches, strict=True)])

    table("Calls, tokens in, tokens out", *names)
    for model in (Settings.model, Settings.fast_model):
        row(model, *(_totals([used for _, used in d if used.model == model]) for d in days))


def _totals(calls: Sequence[Usage]) -> str:
    read, written = sum(c.input_tokens for c in calls), sum(c.output_tokens for c in calls)
    return f"{len(calls)} / {read:,} / {written:,}"


def _token_cost(calls: Day) -> float:
    return prices.cost(replace(used, queries=0) for _, used in calls)


def _queries(calls: Day) -> int:
    return sum(used.queries for _, used in calls)


def _counts(data: Path) -> Counter[str]:
    """Of a conversation's second question."""
    with contextlib.closing(World()) as world, contextlib.redirect_stdout(io.StringIO()):
        world.delay_models(False)
        inline = InlineChat(Settings.read(world.environment), SqliteStore(data / "counted.db"))
        person = world.person()
        return [inline.turn(person.text(QUESTION)) for _ in range(2)][-1]


if __name__ == "__main__":
    main()
