"""Steps that the `memory` function runs later, unasked and unanswered."""

from shared.messages import RunStep
from shared.services import Services
from shared.turns import Step, Turn, digest


def later(services: Services, cause: Turn, at: float, command: str, **args: str) -> None:
    """The timer is named after its cause, so setting it twice changes nothing."""
    turn = Turn(digest(command, cause.id), cause.chat, cause.user, at, received_at=at, quiet=True)
    step = Step("1", "memory", args={"command": command, **args})
    services.schedule(RunStep(turn, (step,), step), at, turn.id)
