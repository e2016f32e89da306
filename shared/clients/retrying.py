"""One more attempt at a call that is safe to repeat.

Refusing a queue message would also retry it, but Pub/Sub then slows the function's whole
subscription, for every user.
"""

from collections.abc import Callable
from typing import TypeVar

from google.api_core import exceptions
from google.auth.exceptions import TransportError

T = TypeVar("T")

_TRANSIENT = (
    exceptions.ServerError,
    exceptions.TooManyRequests,
    exceptions.Aborted,
    exceptions.Cancelled,
    TransportError,
    OSError,
)


def retried_once(call: Callable[[], T]) -> T:
    try:
        return call()
    except _TRANSIENT:
        return call()
