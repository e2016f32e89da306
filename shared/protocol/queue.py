"""What a queue must do. Delivery is at least once, in any order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from shared import manifest
from shared.base import codec
from shared.protocol.messages import Message, RunStep


@dataclass(frozen=True)
class QueueMessage:
    function: str
    data: bytes


class Publisher(Protocol):
    def publish(self, parcels: Sequence[QueueMessage]) -> None:
        """Return once all are confirmed. After UnavailableError, some may have been published."""

    def check(self, function: str) -> None:
        """Raise unless publishing to the function is allowed. It is not woken."""


class Scheduler(Protocol):
    def schedule(self, parcel: QueueMessage, at: float, name: str) -> None:
        """Publish at a later time. A name that is still scheduled is not scheduled twice."""


def parcel(message: Message) -> QueueMessage:
    """Address and encode a message. A step goes to its agent, and everything else to `reply`."""
    function = message.step.agent if isinstance(message, RunStep) else manifest.REPLY
    return QueueMessage(function, codec.dumps(message))


def topics_of(function: manifest.Function) -> list[str]:
    """The functions that this one may publish to."""
    return manifest.subscribers() if "*" in function.publishes else list(function.publishes)
