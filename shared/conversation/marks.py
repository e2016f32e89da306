"""Whether a turn's message has been erased.

A message can be delivered late, or be in an agent's hands, when it is unsent or its sender says
/forget. Each leaves a mark in the session, and a commit holds the session that it checked.
"""

from dataclasses import dataclass

from shared.conversation import sessions
from shared.conversation.sessions import Session
from shared.outcomes import StepError
from shared.runtime.services import Services
from shared.storage.batch import Batch
from shared.turns import Turn


class ErasedError(StepError):
    def __init__(self) -> None:
        super().__init__("notice.erased")


@dataclass(frozen=True)
class Marks:
    turn: Turn
    session: Session
    """The session of the turn's chat."""
    forgotten_at: float
    """When the turn's user last confirmed /forget, in any chat."""

    def cover(self, at: float, messages: tuple[str, ...]) -> bool:
        """Whether something that the user asked for at a time, in these messages, is erased."""
        return at < self.forgotten_at or self.session.unsends(at, messages)

    @property
    def forgotten(self) -> bool:
        return self.turn.began < self.forgotten_at

    @property
    def erased(self) -> bool:
        """Whether nothing may be stored for the turn."""
        return self.cover(self.turn.began, self.turn.messages)

    @property
    def withdrawn(self) -> bool:
        """Whether the request itself was erased. For a photo set, every photo must be unsent."""
        own = self.turn.own_messages
        return self.forgotten or (bool(own) and all(self.cover(self.turn.began, (m,)) for m in own))


def forgotten_elsewhere(services: Services, turn: Turn) -> float:
    """/forget leaves its mark in the user's 1:1 session, which a group's turn has to read too."""
    return sessions.read(services, turn.user).forgotten_at if turn.in_group and turn.user else 0


def read_marks(services: Services, turn: Turn) -> Marks:
    session = sessions.read(services, turn.chat)
    return Marks(turn, session, max(session.forgotten_at, forgotten_elsewhere(services, turn)))


def held_marks(batch: Batch, turn: Turn) -> Marks:
    """The marks as they will still be if the batch commits."""
    session, own = (
        batch.hold(Session, id) or Session() for id in (turn.chat, turn.user or turn.chat)
    )
    return Marks(turn, session, own.forgotten_at)
