"""What a call costs. Gemini reports each turn, which pays for the whole conversation again."""

import contextlib
from queue import Empty, SimpleQueue

from google.genai import types

from shared.costs import prices

AUDIO_IN, AUDIO_OUT, TEXT_IN, TEXT_OUT = 3e-6, 12e-6, 0.75e-6, 4.5e-6
"""USD per token: list prices of gemini-3.8-live, as of 2026-12-30."""
TOKENS_A_SECOND = 25
PROMPT_TOKENS = 1500


class Bill:
    def __init__(self) -> None:
        self._context = PROMPT_TOKENS * TEXT_IN
        """What the last report charged for input."""
        self._unreported = 0.0
        self._has_spoken = False
        self._owed: SimpleQueue[float] = SimpleQueue()

    def heard(self, seconds: float) -> None:
        self._unreported += seconds * TOKENS_A_SECOND * AUDIO_IN

    def spoke(self, seconds: float) -> None:
        self._unreported += seconds * TOKENS_A_SECOND * AUDIO_OUT
        self._has_spoken = True

    def report(self, usage: types.UsageMetadata) -> None:
        """Tokens that are not said to be text count as sound, which is dearer."""
        self._unreported, self._has_spoken = 0, False
        self._context = _cost(
            usage.prompt_token_count, usage.prompt_tokens_details, TEXT_IN, AUDIO_IN
        )
        self._owed.put(
            self._context
            + _cost(usage.response_token_count, usage.response_tokens_details, TEXT_OUT, AUDIO_OUT)
            + (usage.tool_use_prompt_token_count or 0) * TEXT_IN
            + (usage.thoughts_token_count or 0) * TEXT_OUT
        )

    def take(self) -> float:
        """What has been reported and not yet charged. Any thread may take it."""
        dollars = 0.0
        with contextlib.suppress(Empty):
            while True:
                dollars += self._owed.get_nowait()
        return dollars

    def rest(self, seconds: float) -> float:
        """With an estimate of the turn that hanging up cut short, and the function's own time."""
        cut_short = self._unreported + self._context * self._has_spoken
        return self.take() + cut_short + seconds * prices.SECOND_PRICE


def _cost(
    tokens: int | None, details: list[types.ModalityTokenCount] | None, text: float, audio: float
) -> float:
    written = sum(e.token_count or 0 for e in details or () if e.modality == "TEXT")
    return written * text + max((tokens or 0) - written, 0) * audio
