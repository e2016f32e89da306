"""A proxy in front of the model, so that delays and errors can be injected for Gemini too."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

import requests

from infra.loopback import HANG_UP, Request, Response
from infra.playground.trouble import Trouble
from infra.standins.gemini import failed

GEMINI_URL = "https://generativelanguage.googleapis.com"
SLOW_SECONDS = 3
"""How much longer a slowed call is held once the window has closed."""
POLL_SECONDS = 0.02
_FORWARDED = ("content-type", "user-agent", "x-goog-api-key", "x-goog-api-client")

Model = Callable[[Request], Response]


def relay_to(base_url: str) -> Model:
    def relay(request: Request) -> Response:
        headers = {name: request.headers[name] for name in _FORWARDED if name in request.headers}
        try:
            answer = requests.post(
                base_url + request.path,
                request.body,
                params=request.query,
                headers=headers,
                timeout=(10, 300),
                allow_redirects=False,  # A redirect could send the key to another host.
            )
        except requests.RequestException:
            return HANG_UP  # The function then sees a connection failure of its own.
        return Response(answer.status_code, answer.content, {"Content-Type": "application/json"})

    return relay


class ModelProxy:
    """Serve `handle` with a loopback Server."""

    def __init__(self, model: Model, trouble: Trouble) -> None:
        self.window_is_open: Callable[[], bool] = lambda: False
        """Whether any turn that is to be slowed still has its reply token."""
        self._model = model
        self._trouble = trouble
        self._holds: list[threading.Event] = []

    def handle(self, request: Request) -> Response:
        if request.method != "POST" or not request.path.startswith("/v1"):
            return Response(404)
        while holds := list(self._holds):
            for called in holds:
                called.set()
            time.sleep(POLL_SECONDS)
        self._wait_while_slow(self.window_is_open)
        release_at = time.monotonic() + SLOW_SECONDS
        self._wait_while_slow(lambda: time.monotonic() < release_at)
        if self._trouble.busy:
            # With a delay that no step can wait for, so that the failure shows at once.
            return failed(429, "The playground's switch is on.", retry_delay=3600)
        return self._model(request)

    @contextlib.contextmanager
    def held(self) -> Iterator[threading.Event]:
        """No call gets through inside the block. The event is set once one is waiting."""
        self._holds.append(called := threading.Event())
        try:
            yield called
        finally:
            self._holds.remove(called)

    def _wait_while_slow(self, condition: Callable[[], bool]) -> None:
        while self._trouble.slow and condition():
            time.sleep(POLL_SECONDS)
