"""What an error from Gemini means: who is at fault, and whether waiting can help."""

import re
from dataclasses import dataclass
from typing import Any, Self

from google.genai.errors import APIError

from shared.base import logs
from shared.outcomes import StepError

BUSY = "model.busy"
REFUSED = "model.refused"
"""The only cause that may lie in what the user sent."""
DENIED = "model.denied"

_LOGGED_AS = {
    REFUSED: "model refused the request",
    DENIED: "model access denied",
    "model.no_credit": "model credit used up",
    "model.daily_quota": "model quota used up",
    "model.retired": "model unavailable",
    "model.not_set_up": "model credentials refused",
}


@dataclass(frozen=True)
class Fault:
    key: str
    """The catalogue's text for it."""
    error: APIError | None = None
    """None if Gemini was not reached."""
    retry_delay: float = 0

    @classmethod
    def of(cls, error: APIError) -> Self:
        # A copy, because the original keeps the whole request, attachments included, in memory.
        return cls(_key(error), APIError(error.code, error.details), _retry_delay(error))

    @property
    def code(self) -> int:
        return self.error.code if self.error else 0

    @property
    def may_be_a_features(self) -> bool:
        """Whether the request might pass without its optional features."""
        return self.code in (400, 402, 403, 429, 500) and self.key != "model.not_set_up"

    def log(self, model: str, attempt: int) -> None:
        """Never the error's message, which can quote the request."""
        if not self.error:
            logs.warning("model unreachable", model=model, attempt=attempt)
            return
        fields = {"model": model, "status": self.code, "reason": self.error.status}
        if self.key == BUSY:
            logs.warning("model busy", **fields, attempt=attempt)
        else:
            logs.error(_LOGGED_AS[self.key], None, **fields)

    def for_the_user(self) -> StepError:
        return StepError(self.key, retry=self.key == BUSY)


def _key(error: APIError) -> str:
    message = (error.message or "").lower()
    if error.code == 402 or (error.code == 429 and "credits are depleted" in message):
        return "model.no_credit"
    if error.code == 429 and "PerDay" in str(_detail(error, "QuotaFailure")):
        return "model.daily_quota"
    if error.code in (408, 429, 499) or error.code >= 500:
        return BUSY
    if error.code == 404:
        return "model.retired"
    # The Gemini API reports a wrong key, a lack of billing and an unserved country as a 400.
    if error.code == 401 or "api key" in message:
        return "model.not_set_up"
    if error.code == 403 or error.status == "FAILED_PRECONDITION":
        return DENIED
    return REFUSED


def _retry_delay(error: APIError) -> float:
    delay = re.fullmatch(r"(\d+(?:\.\d+)?)s", str(_detail(error, "RetryInfo").get("retryDelay")))
    return float(delay[1]) if delay else 0


def _detail(error: APIError, kind: str) -> dict[str, Any]:
    match error.details:
        case {"error": {"details": [*details]}}:
            wanted = f"type.googleapis.com/google.rpc.{kind}"
            return next(
                (d for d in details if isinstance(d, dict) and d.get("@type") == wanted), {}
            )
    return {}
