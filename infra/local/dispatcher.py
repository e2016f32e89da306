"""Delivers the local queue's messages, as a Pub/Sub push subscription would."""

import base64
import contextlib
import json
import selectors
import socket
import threading
from collections.abc import Callable

from infra.local.sqlite_queue import Delivery, SqliteQueue
from infra.loopback import HOST, Request
from shared import manifest
from shared.base import logs
from shared.storage.store import UnavailableError

MAX_FAILURES = 30
POLL_SECONDS = 0.1
"""Only delayed messages wait for a poll. A publisher wakes the dispatcher at once."""

Deliver = Callable[[Delivery], bool]
"""Returns whether the message was acknowledged."""


def push_request(delivery: Delivery) -> Request:
    body = {
        "message": {
            "messageId": delivery.id,
            "data": base64.b64encode(delivery.parcel.data).decode(),
        },
        "subscription": f"projects/local/subscriptions/{manifest.topic(delivery.parcel.function)}",
        "deliveryAttempt": delivery.failures + 1,
    }
    return Request("POST", "/", {"Content-Type": "application/json"}, json.dumps(body).encode())


def new_bell() -> socket.socket:
    """The "bell": a UDP socket, to which a publisher sends a byte to wake the dispatcher."""
    bell = socket.socket(type=socket.SOCK_DGRAM)
    bell.bind((HOST, 0))
    bell.setblocking(False)
    return bell


class Dispatcher:
    """Messages in flight are tracked only in memory, so a crash redelivers all of them."""

    def __init__(self, queue: SqliteQueue, bell: socket.socket, deliver: Deliver) -> None:
        self._queue = queue
        self._bell = bell
        self._rung = selectors.DefaultSelector()
        self._rung.register(bell, selectors.EVENT_READ)
        self._deliver = deliver
        self._in_flight: set[str] = set()
        self._closed = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed = True
        self._queue.ring()
        self._thread.join()
        self._rung.close()

    def _run(self) -> None:
        while not self._closed:
            with contextlib.suppress(UnavailableError):
                busy = set(self._in_flight)
                for id in self._queue.due():
                    if id not in busy:
                        self._in_flight.add(id)
                        threading.Thread(target=self._attempt, args=(id,), daemon=True).start()
            self._rung.select(POLL_SECONDS)
            with contextlib.suppress(BlockingIOError):
                while True:  # Drain the socket: the next query covers every wake-up so far.
                    self._bell.recv(1)

    def _attempt(self, id: str) -> None:
        try:
            with contextlib.suppress(UnavailableError):
                if delivery := self._queue.take(id):
                    self._settle(delivery, self._deliver(delivery))
        finally:
            self._in_flight.discard(id)

    def _settle(self, delivery: Delivery, acknowledged: bool) -> None:
        if acknowledged:
            self._queue.acknowledge(delivery.id)
        elif delivery.failures >= MAX_FAILURES:
            logs.error("dead letter", function=delivery.parcel.function)
            self._queue.acknowledge(delivery.id)
        elif not self._closed:
            self._queue.retry(delivery.id, min(0.1 * 2**delivery.failures, 5))
