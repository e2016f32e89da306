"""Timing a cold start, and making it shorter."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Start:
    """How this instance started."""

    seconds: float
    """The CPU time of Python and the framework, plus the time that loading the function took."""
    ready_at: float


@contextmanager
def loading(*unused: str) -> Iterator[None]:
    """Wraps the import of an SDK, whose many objects live as long as the process does.

    The garbage collector would walk them again and again, during the import and ever after.
    `unused` names optional packages that the SDK would load only because they are installed.
    """
    hidden: dict[str, Any] = dict.fromkeys(set(unused) - sys.modules.keys())
    sys.modules.update(hidden)
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        for name in hidden:
            del sys.modules[name]
