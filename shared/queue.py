"""What a queue must do. Delivery is at least once, in any order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from shared import codec, manifest
from shared.messages import Message, RunStep


@dataclass(frozen=True)
class Parcel:
    function: str
    data: bytes


class Publisher(Protocol):
    def publish(self, parcels: Sequence[Parcel]) -> None:
        """Return once all are confirmed. On UnavailableError, any of them may have gone."""


class Scheduler(Protocol):
    def schedule(self, parcel: Parcel, at: float, name: str) -> None:
        """Publish at a later time. A name that is still scheduled is not scheduled twice."""


def parcel(message: Message) -> Parcel:
    """A step goes to its agent, and everything else to `reply`."""
    function = message.step.agent if isinstance(message, RunStep) else manifest.REPLY
    return Parcel(function, codec.dumps(message))
