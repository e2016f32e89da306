"""What `fanline doctor` sends to each function to check it from inside, and what comes back."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from shared.storage.store import IndexFields

LIFETIME_SECONDS = 600
"""An older probe is dropped, so a function that comes back after an outage does not run it."""
KEPT_SECONDS = 3600


@dataclass(frozen=True)
class Probe:
    TYPE: ClassVar[str] = "probe"
    id: str
    sent_at: float
    stage: Literal["check", "ping", "delayed"] = "check"
    """`doctor` sends a check. The function sends itself a delayed probe. A ping is ignored."""


@dataclass(frozen=True)
class Attempt:
    """How using one right, secret, topic or address went. It never quotes a service."""

    kind: Literal["right", "secret", "topic", "address"]
    name: str
    error: str = ""
    """An exception's type or a failure's key. Empty means success."""
    status: int = 0
    """The service's answer as an HTTP status, if there was one."""
    reason: str = ""
    """Google's name for the switch that is off, such as SERVICE_DISABLED."""
    release: str = ""
    """For an address, the release of the function that answered there."""


@dataclass(frozen=True)
class Configuration:
    """The deployed settings that `doctor` comments on. The operator's own `.env` may differ."""

    allowed: int = 0
    """The length of the allow list."""
    monthly_budget: float | None = None
    has_gemini_key: bool = False
    region: str = ""
    addresses: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Report:
    """A stored document, and also a message: a function that cannot store it asks others to."""

    TYPE: ClassVar[str] = "report"
    COLLECTION: ClassVar[str] = "probes"
    probe: Probe
    function: str
    release: str = ""
    start_seconds: float = 0
    """How long this instance took to start."""
    uptime_seconds: float = 0
    attempts: tuple[Attempt, ...] = ()
    configuration: Configuration | None = None

    def filing(self) -> IndexFields:
        return IndexFields(expires_at=self.probe.sent_at + KEPT_SECONDS)


def report_key(probe: Probe, function: str) -> str:
    return f"{probe.id}-{function}-{probe.stage}"
