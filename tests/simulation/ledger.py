"""What was asked, and what was seen on the wire.

Only `Wish.joined_to` comes from the product's records.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from infra.standins.events import Person
from shared.turns import Turn
from tests.simulation.keeping import Keeping
from tests.simulation.markers import Markers, Said
from tests.simulation.script import Part


@dataclass(eq=False)
class Token:
    """A reply token, and what became of it."""

    event_at: float
    receipts: list[float] = field(default_factory=list)
    """When the webhook received each copy of its event."""
    used: bool = False
    killed: bool = False
    known_at: float = math.inf
    """When the process that used it, having heard LINE accept, next wrote the turn's record."""

    def young_until(self, received_at: float) -> float:
        return min(received_at + 60, self.event_at + 20 * 60)


@dataclass(eq=False)
class Wish:
    """One thing that a person did, which is owed an answer."""

    person: Person
    parts: list[Part]
    resumes: list[Part] = field(default_factory=list)
    """Owed instead of `parts`, if it is taken as the answer to a question."""
    at: float = math.inf
    """When its first event happened."""
    made_from: list[Said] = field(default_factory=list)
    """Its own messages, and the one that it quotes or whose button it taps."""
    presses: list[str] = field(default_factory=list)
    """The turns of the taps on a button that works once. Each is owed a reply."""
    pressed_at: list[float] = field(default_factory=list)
    acted: set[str] = field(default_factory=set)
    """Those of `presses` for which the button's step ran."""
    spoke: set[str] = field(default_factory=set)
    """The turns for which anything reached the screen."""
    told: set[str] = field(default_factory=set)
    """The notices that reached the screen, by their key in the catalogue."""
    joined_to: "Wish | None" = None
    """For a fragment, the later message that took it over, as its own empty send says."""
    taps: list[str] = field(default_factory=list)
    """The turns of the taps that asked to see its answer. Each is owed a reply of its own."""
    unheard: set[str] = field(default_factory=set)
    """The parts whose event led to no message that any function received."""
    runs: Counter[str] = field(default_factory=Counter)
    """Deliveries to an agent, by part."""
    held_up: bool = False
    """One of its steps waited over 20 seconds for the store."""
    replies: int = 0
    disturbed: bool = False
    """A reply call had no known result, or the reply function died or lost its store."""
    young_token_refused: bool = False
    push_failures: int = 0
    push_refused: bool = False


@dataclass(frozen=True)
class Sighting:
    """A part, on a person's screen."""

    failed: bool
    at: float
    token: Token | None
    """None for a push."""
    asked_by: str
    """The turn of the tap that asked to see it, or empty if it came by itself."""
    under: Wish
    """Whose reply it was in. For a fragment, that may be a later message's."""


class Ledger:
    def __init__(self) -> None:
        self.wishes: list[Wish] = []
        self.markers = Markers()
        self.keeping = Keeping(self.markers)
        self.dropped: set[tuple[str, str]] = set()
        """The chat and the minute of each request whose answer a later reply named as dropped."""
        self.tokens: dict[str, Token] = {}
        self.sightings: defaultdict[str, list[Sighting]] = defaultdict(list)
        """By the name of a part, or the turn of a tap."""
        self.by_id: dict[str, Wish] = {}
        """By the id of a turn or of a LINE message."""
        self.steps: defaultdict[str, dict[str, list[Part]]] = defaultdict(dict)
        """By turn and step id: what each step that went out was for."""

    def deepest_parts(self, turn_id: str) -> list[Part]:
        """The parts of the most deeply delegated step, which a failure with no heading is for."""
        steps = self.steps[turn_id]
        return steps[max(steps, key=len)] if steps else self.by_id[turn_id].parts

    def wish_of(self, turn: Turn | None) -> Wish:
        assert turn
        if turn.id not in self.by_id:  # A photo set, or a photo that missed its set.
            self.by_id[turn.id] = self.by_id[turn.messages[0]]
        return self.by_id[turn.id]
