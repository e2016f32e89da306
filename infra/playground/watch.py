"""What the playground observes of a turn that no record holds, such as cold starts and kills."""

import math
import time
from dataclasses import dataclass, field
from typing import Literal

from shared.protocol.fan_in import TurnRecord

KEPT_TURNS = 200


Kind = Literal["run", "cold", "killed", "note"]


@dataclass(frozen=True)
class Observation:
    row: str
    """`webhook`, `reply` or a step's id."""
    kind: Kind
    start: float
    end: float
    text: str = ""


@dataclass
class Watched:
    window: float
    """The turn's reply window, in seconds."""
    header: TurnRecord | None = None
    """A record made from its first queue message. The store has none until a step finishes."""
    posted_at: float = math.inf
    """When the webhook answered."""
    in_flight: list[str] = field(default_factory=list)
    """The rows whose messages are being handled."""
    observations: list[Observation] = field(default_factory=list)

    def saw(self, row: str, kind: Kind, text: str = "", since: float | None = None) -> None:
        now = time.time()
        self.observations.append(Observation(row, kind, since or now, now, text))


class Watch:
    def __init__(self) -> None:
        self.turns: dict[str, Watched] = {}

    def begin(self, turn_id: str, window: float) -> Watched:
        if len(self.turns) >= KEPT_TURNS:
            self.turns.pop(next(iter(self.turns)), None)
        return self.turns.setdefault(turn_id, Watched(window))

    def forget(self, message_id: str) -> None:
        """Drops the turns made from a message that was unsent or edited."""
        for id, watched in list(self.turns.items()):
            if watched.header and message_id in watched.header.turn.messages:
                self.turns.pop(id, None)
