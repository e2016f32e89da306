"""A number of bytes that steps on one instance take from, and wait for."""

import threading


class Pool:
    """No holder may have more than `most`, and there is always room for the largest to reach it.

    So one holder can always finish and give its bytes back, and holders that each want more cannot
    deadlock (the banker's algorithm). With no `most`, a holder takes bytes only once.
    """

    def __init__(self, size: int, most: int = 0) -> None:
        self.size = size
        self.most = most
        self._held: dict[object, int] = {}
        self._changing = threading.Lock()

    def grow(self, holder: object, to: int) -> bool:
        """Whether the holder now has `to` bytes. It never waits."""
        with self._changing:
            held = {**self._held, holder: to}
            free = self.size - sum(held.values())
            if granted := free >= 0 and free + max(held.values()) >= self.most:
                self._held = held
            return granted

    def shrink(self, holder: object, to: int = 0) -> None:
        with self._changing:
            if to := min(to, self._held.pop(holder, 0)):
                self._held[holder] = to
