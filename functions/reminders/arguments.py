"""What this agent's buttons and timers carry."""

from dataclasses import dataclass

from shared.arguments import Common
from shared.turns import Step

AGENT = "reminders"


@dataclass(frozen=True)
class ReminderArguments(Common):
    ids: tuple[str, ...] = ()
    version: str = ""
    due: float = 0
    """Which firing a timer or button is for."""
    to: float = 0
    """The time that a reminder is to have, while the user is asked about the rest."""
    minutes: int = 0
    """How long to snooze for."""
    is_request: bool = False

    def step(self, request: str = "") -> Step:
        return Step("1", AGENT, request, self.stored())
