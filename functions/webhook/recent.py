"""A hint that lets a question wait for the link sent just before it."""

import threading
from dataclasses import replace

from shared.turns import Turn

SECONDS = 10
"""By then the earlier turn is in the session, even if `reply` had to start first."""
MAX_CHATS = 2000


class RecentTurns:
    """This instance's last turn in each chat. Losing it costs only the hint."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[str, float]] = {}
        self._lock = threading.Lock()

    def chained(self, turn: Turn) -> Turn:
        if turn.quiet:
            return turn
        with self._lock:
            previous, seen_at = self._last.pop(turn.chat, ("", 0))
            self._last[turn.chat] = (turn.id, turn.received_at)
            if len(self._last) > MAX_CHATS:
                del self._last[next(iter(self._last))]
        fresh = previous != turn.id and turn.received_at - seen_at < SECONDS
        return replace(turn, follows=previous) if fresh else turn
