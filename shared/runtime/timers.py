"""Steps that the bot sets for itself to run later. Nobody is waiting for their answer."""

from shared import manifest
from shared.arguments import Common
from shared.protocol.messages import RunStep
from shared.runtime.services import Services
from shared.turns import Step, Turn, digest


def later(services: Services, cause: Turn, at: float, command: str, **args: str) -> None:
    """The timer is named after its cause, so setting it twice changes nothing."""
    turn = Turn(digest(command, cause.id), cause.chat, cause.user, at, received_at=at, quiet=True)
    step = Step("1", manifest.receiver("idle"), args={**args, **Common(command).stored()})
    services.schedule(RunStep(turn, (step,), step), at, turn.id)
