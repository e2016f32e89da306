"""A turn is one event and its answer; a step is one intent of it, for one agent."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

from shared.base.codec import Extensible

KEPT_SECONDS = 3 * 24 * 3600
"""How long a turn and its steps are stored, and so how long its buttons work."""
LATE_KEPT_SECONDS = 30 * 24 * 3600
"""How long a message that could not be pushed waits for its chat to speak."""

Delivery = Literal["spare", "share", "reserved"]
"""Which pushes a turn may use: those that nobody has reserved, also the share that is kept for what
reminders lead to, or its own. With the last two, a failed push is tried again for hours."""


@dataclass(frozen=True)
class Place:
    latitude: float
    longitude: float
    name: str = ""


@dataclass(frozen=True)
class Turn(Extensible):
    id: str
    chat: str
    user: str
    """Empty for the group members whom LINE does not identify."""
    at: float
    """When the event happened, by LINE's clock. It orders a conversation."""
    received_at: float
    """When the webhook received it. The reply token's minute starts here."""
    reply_token: str = ""
    text: str = ""
    """The message as history shows it; empty for what stays out of history, such as commands."""
    typed: bool = False
    """Whether `text` is the user's own words, which facts may be learned from."""
    messages: tuple[str, ...] = ()
    """The LINE messages that the turn is made from. Unsending any of them erases it."""
    quote_token: str = ""
    place: Place | None = None
    tap: str = ""
    """The data of the button that was tapped."""
    follows: str = ""
    """The chat's previous turn, if the same webhook instance saw it moments ago."""
    quiet: bool = False
    """Not addressed to the bot, so no answer is owed."""
    trace: str = ""
    attachment: str = ""
    """LINE's type for a photo, recording, video or file. `text` is then only a placeholder."""
    origin: Literal["event", "schedule", "operator"] = "event"
    """What started it. The last two bring no reply token, so their answer is pushed or parked."""
    delivery: Delivery = "spare"
    authors: tuple[str, ...] = ()
    """The users besides `user` whose words it repeats. Their /forget erases it too."""
    mentioned: tuple[str, ...] = ()
    """The other members whom the message picked from LINE's @ list."""
    picked: str = ""
    """For a tap on a picker, the local time that was chosen, as in 2027-01-05T08:30."""
    since: float = 0
    """When the request began, if earlier: for a tap on its button, or a set's first photo."""
    worded_at: float = 0
    """For a tap on another member's button, when their request began. Its edits go by this."""
    call: str = ""
    """The voice call in which it was asked. Its answer is parked, for the call's page to take."""

    @property
    def unprompted(self) -> bool:
        """Whether it speaks to a chat in which nobody has just asked."""
        return self.origin != "event"

    @property
    def has_no_token(self) -> bool:
        """Whether its answer cannot be a reply, and so is sent whole, once."""
        return self.unprompted or bool(self.call)

    @property
    def began(self) -> float:
        """The time that erasures go by."""
        return self.since or self.at

    @property
    def own_messages(self) -> tuple[str, ...]:
        """The message itself, or a set's photos, without any that it quotes or continues."""
        return self.messages if self.attachment else self.messages[:1]

    @property
    def in_group(self) -> bool:
        return self.chat != self.user


@dataclass(frozen=True)
class Step:
    id: str
    agent: str
    request: str = ""
    args: dict[str, str] = field(default_factory=dict)
    after: tuple[str, ...] = ()
    """Steps to wait for, along with whatever they delegate."""
    given: tuple[str, ...] = ()
    """Keys of the finished steps whose results it sees, in this turn or an earlier one."""
    label: str = ""
    """What the user knows it by, in a heading, a progress list or a failure."""
    lead: bool = False
    """Shown before the other parts, although it may finish last."""
    may_answer: bool = False
    """Made from a message that could be the answer to a pending question."""
    photos: int = 0
    """How many photos of a set it waits for."""
    retells: Literal["", "also", "instead"] = ""
    """Set if it presents earlier steps' answers in another form, such as speech or a page.

    With `instead`, those answers are held back until it ends.
    """


Plan = tuple[Step, ...]


def may_push(setting: str, turn: Turn) -> bool:
    """Whether FANLINE_PUSH allows a push to the turn's chat."""
    in_groups = setting == "always" or (setting == "auto" and turn.origin == "schedule")
    return in_groups or (setting != "never" and not turn.in_group)


def step_key(turn_id: str, step_id: str) -> str:
    return f"{turn_id}:{step_id}"


def digest(*parts: str) -> str:
    """An id that is safe in any path or name, whatever text it is made from."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:32]
