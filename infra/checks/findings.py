"""A check's result, and how it is printed."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Literal

from infra import terminal
from shared.settings import Settings


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "warn", "FAIL", "skip"]
    check: str
    seen: str
    mend: str = ""
    details: Mapping[str, object] = field(default_factory=dict)
    """For `--json`. Only figures and names, never a service's words."""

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


def report_as_json(findings: Iterable[Finding], settings: Settings) -> int:
    """Print one object once all have come. Returns how many failed."""
    found = list(findings)
    checks = [
        {
            "status": each.status.lower(),
            "check": _without_secrets(each.check, settings),
            "seen": _without_secrets(each.seen, settings),
            "mend": _without_secrets(each.mend, settings),
            **each.details,
        }
        for each in found
    ]
    failures = sum(each.failed for each in found)
    print(json.dumps({"ok": not failures, "failed": failures, "checks": checks}, indent=2))
    return failures


def _without_secrets(text: str, settings: Settings) -> str:
    """A service's error is quoted, and may itself quote what it was sent."""
    secrets = [getattr(settings, each.name) for each in fields(settings) if not each.repr]
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        # Anything shorter is a placeholder, and would blank out ordinary words.
        if len(secret) >= 8:
            text = text.replace(secret, "[secret]")
    return text
