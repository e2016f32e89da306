import threading

import pytest

from tests.support.bot import PATIENCE_SECONDS


class Hold:
    """A model call that lasts until the test lets it go."""

    def __init__(self):
        self.reached = threading.Event()
        self.released = threading.Event()

    def then(self, text):
        def respond(asked):
            self.reached.set()
            self.released.wait(PATIENCE_SECONDS)
            return text

        return respond


@pytest.fixture
def hold():
    held = Hold()
    yield held
    held.released.set()
