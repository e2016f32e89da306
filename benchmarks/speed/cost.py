"""A month's bill for chat messages, from measured counts, list prices and stated assumptions."""

from collections import Counter

from shared import manifest
from shared.runtime import prices
from shared.runtime.prices import Usage
from shared.settings import Settings

# Assumed, since no real model was measured.
MODEL_SECONDS = 4
INPUT_TOKENS, OUTPUT_TOKENS = 1500, 500
QUERIES_PER_MESSAGE = 0.5
MESSAGES_PER_CONVERSATION = 5
LEARNING = Usage(Settings.fast_model, 500, 50)
SHORT_CALL_SECONDS = 0.2
"""Billed for each call that waits for no model."""

EXPIRING_DOCUMENTS = 2
"""A turn's record and its step's. Deletion by TTL has no free allowance."""


def monthly(messages: int, counts: Counter[str]) -> dict[str, float]:
    """US dollars by service, after the free allowances. It assumes that no two calls overlap."""

    def billed(amount: float, free: float, price: float) -> float:
        return max(amount * messages - free, 0) * price

    seconds = MODEL_SECONDS + SHORT_CALL_SECONDS * counts["calls"]
    gibibytes = manifest.functions()["chat"].memory_mb / 1024
    answer = Usage(Settings.model, INPUT_TOKENS, OUTPUT_TOKENS)
    tokens = prices.cost([answer]) + prices.cost([LEARNING]) / MESSAGES_PER_CONVERSATION
    return {
        "Gemini tokens": messages * tokens,
        "Search grounding": billed(QUERIES_PER_MESSAGE, 5000, prices.QUERY_PRICE),
        "Cloud Run": billed(seconds, 180_000, 0.000024)
        + billed(seconds * gibibytes, 360_000, 0.0000025)
        + billed(counts["calls"], 2e6, 0.40 / 1e6),
        "Firestore": billed(counts["reads"], 30 * 50_000, 0.03 / 1e5)
        + billed(counts["writes"], 30 * 20_000, 0.09 / 1e5)
        + billed(EXPIRING_DOCUMENTS, 0, 0.01 / 1e5),
        # A task is two operations: its creation and its dispatch.
        "Cloud Tasks": billed(
            2 * (counts["tasks"] + 2 / MESSAGES_PER_CONVERSATION), 1e6, 0.40 / 1e6
        ),
    }
