"""What this agent's buttons and questions carry."""

from dataclasses import dataclass

from functions.reminders.kinds.agenda import AGENT
from shared.arguments import Common, Tap
from shared.context import Context
from shared.outcomes import Button
from shared.turns import Step


@dataclass(frozen=True)
class ReminderArguments(Common):
    action: str = ""
    ids: tuple[str, ...] = ()
    """These two are as in `Tap`."""
    due: float = 0
    to: float = 0
    """A firing, and the time that it is to have, while the user is asked about the rest."""
    minutes: int = 0
    is_request: bool = False

    def step(self, request: str = "") -> Step:
        return Step("1", AGENT, request, self.stored())


def tap(context: Context, label: str, action: str, *ids: str) -> Button:
    """A button that works for as long as the records with these ids last."""
    step = Tap(action=action, ids=ids, language=Common.of(context.step).language).step(AGENT)
    return Button(context.texts(label), (step,), once=False)
