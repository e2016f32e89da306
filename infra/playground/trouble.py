"""The faults that the page can switch on."""

from dataclasses import dataclass

SHORT_WINDOW_SECONDS = 5
"""The reply window while the model is slowed, so that nobody has to watch for 50 seconds."""


@dataclass
class Trouble:
    twice: bool = False
    kill: bool = False
    slow: bool = False
    busy: bool = False
    no_quota: bool = False
