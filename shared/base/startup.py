"""Timing a cold start, and making it shorter."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Start:
    """How this instance started."""

    seconds: float
    """The CPU time of Python and the framework, plus the time that loading the function took."""
    ready_at: float


@contextmanager
def loading() -> Iterator[None]:
    """Wraps the import of an SDK, whose many objects live as long as the process does.

    The garbage collector would walk them again and again, during the import and ever after.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
