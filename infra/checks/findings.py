"""A check's result, and how it is printed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from infra import terminal
from shared.settings import Settings


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "warn", "FAIL", "skip"]
    check: str
    seen: str
    mend: str = ""

    @property
    def failed(self) -> bool:
        return self.status == "FAIL"


def report(findings: Iterable[Finding], settings: Settings) -> int:
    """Print a line for each as it comes. Returns how many failed."""
    failures = 0
    for finding in findings:
        words = " → ".join(filter(None, [finding.seen, finding.mend]))
        words = " ".join(_without_secrets(words, settings).split())
        terminal.show(f"{finding.status:<4}  {finding.check}: {words}")
        failures += finding.failed
    return failures


def _without_secrets(text: str, settings: Settings) -> str:
    """A service's error is quoted, and may itself quote what it was sent."""
    secrets = (settings.channel_secret, settings.channel_token, settings.gemini_key)
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        # Anything shorter is a placeholder, and would blank out ordinary words.
        if len(secret) >= 8:
            text = text.replace(secret, "[secret]")
    return text
