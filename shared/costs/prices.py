"""What model calls used, and an estimate of what that cost."""

from collections.abc import Iterable
from dataclasses import dataclass

# USD per million input and output tokens: list prices on the global endpoint, as of 2027-01-01.
TOKEN_PRICES = {
    "gemini-3.8-flash": (1.50, 7.50),
    "gemini-3.5-flash-lite": (0.30, 2.50),
    "gemini-3.5-flash": (1.50, 9.00),
    "gemini-3.1-flash-lite": (0.25, 1.50),
    "gemini-4-hydrogen": (1.50, 7.50),
    "gemini-4-neon": (3.00, 15.00),
    "gemini-4-carbon": (4.00, 20.00),
    "gemini-4-argon": (4.00, 20.00),
    "gemini-nano-banana-2.1": (1.50, 7.50),
    "gemini-3.8-flash-lite-tts": (1.00, 12.00),
    "gemini-3.8-flash-tts": (1.00, 18.00),
}
IMAGE_PRICES = {
    "gemini-nano-banana-2.1": 30.0,
    "gemini-nano-banana-3": 35.7,
    "gemini-3.1-flash-lite-image": 30.0,
    "gemini-3-pro-image": 120.0,
}
"""USD per million tokens of a picture that is made. One picture is 1,120 tokens."""
DEFAULT_PRICE, DEFAULT_IMAGE_PRICE = max(TOKEN_PRICES.values()), max(IMAGE_PRICES.values())
"""For a model that is not listed: the dearest, so that a budget errs on the safe side."""
QUERY_PRICE = 0.014
"""USD per Search or Maps query, before the monthly free allowance."""
SECOND_PRICE = 0.00003
"""USD for a second of a function's CPU and memory."""
QUICK_CALL = 0.002
"""USD counted for a call such as triage, if it is given up on after a few seconds."""


class UnansweredError(TimeoutError):
    """A request was sent and then given up on. It may be billed, but its usage never comes."""


@dataclass(frozen=True)
class Usage:
    """One model call. Thinking is billed as output, and counted there."""

    model: str
    input_tokens: int = 0
    output_tokens: int = 0
    queries: int = 0
    seconds: float = 0
    attempts: int = 1
    image_tokens: int = 0
    """How many of the output tokens are a picture, which has a price of its own."""


def tokens(calls: Iterable[Usage]) -> int:
    return sum(call.input_tokens + call.output_tokens for call in calls)


def cost(calls: Iterable[Usage]) -> float:
    total = 0.0
    for call in calls:
        price_in, price_out = TOKEN_PRICES.get(call.model, DEFAULT_PRICE)
        other_tokens = call.output_tokens - call.image_tokens
        total += (call.input_tokens * price_in + other_tokens * price_out) / 1e6
        total += call.image_tokens * IMAGE_PRICES.get(call.model, DEFAULT_IMAGE_PRICE) / 1e6
        total += call.queries * QUERY_PRICE
    return total
