"""The timer that wakes the `memory` function when a 1:1 conversation goes idle."""

from shared.messages import RunStep
from shared.services import Services
from shared.turns import Step, Turn, digest


def schedule(services: Services, user: str, at: float, cause: str) -> None:
    """`cause` names the timer, so setting it again for the same cause changes nothing."""
    housekeeping(services, user, user, at, {"command": "learn"}, cause)


def housekeeping(
    services: Services, chat: str, user: str, at: float, args: dict[str, str], cause: str
) -> None:
    """Have `memory` run a step later, unasked and unanswered."""
    turn = Turn(digest(args["command"], cause), chat, user, at=at, received_at=at, quiet=True)
    step = Step("1", "memory", args=args)
    services.schedule(RunStep(turn, (step,), step), at, turn.id)
