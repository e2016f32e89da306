"""Pulls from the Pub/Sub emulator and delivers as push would.

The emulator's own push keeps only two messages in flight, which would serialise the users. Nor is
streaming pull used: the emulator goes on handing messages to the streams of a killed runner.
"""

import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import google.cloud.pubsub_v1 as pubsub_v1
from google.api_core.exceptions import AlreadyExists, GoogleAPIError

from infra.local.dispatcher import Deliver
from infra.local.sqlite_queue import Delivery
from shared import manifest
from shared.protocol.queue import QueueMessage

ACK_SECONDS = 600
"""Longer than any function may run, so that no lease needs extending."""
TIMEOUT_SECONDS = 30
RETRY_SECONDS = 0.3
"""The emulator ignores retry policies."""
IN_FLIGHT = 128
HANDING_OUT_SECONDS = 0.3
"""The emulator looks for messages for a waiting pull every 50 ms."""


class Subscriptions:
    """Needs PUBSUB_EMULATOR_HOST in this process's environment."""

    def __init__(self, project: str, deliver: Deliver) -> None:
        self._deliver = deliver
        self._closed = threading.Event()
        self._publisher = pubsub_v1.PublisherClient()
        self._subscriber = pubsub_v1.SubscriberClient()
        self._project = project
        if used := [name for name in manifest.subscribers() if not self._create(name)]:
            self._take_over(used)
        for function in manifest.subscribers():
            threading.Thread(target=self._pull, args=(function,), daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._subscriber.close()

    def _topic(self, function: str) -> str:
        return str(self._publisher.topic_path(self._project, manifest.topic(function)))

    def _path(self, function: str) -> str:
        return str(self._subscriber.subscription_path(self._project, manifest.topic(function)))

    def _create(self, function: str) -> bool:
        """Whether the subscription is new."""
        with contextlib.suppress(AlreadyExists):
            self._publisher.create_topic(name=self._topic(function), timeout=TIMEOUT_SECONDS)
        with contextlib.suppress(AlreadyExists):
            self._subscriber.create_subscription(
                name=self._path(function),
                topic=self._topic(function),
                ack_deadline_seconds=ACK_SECONDS,
                timeout=TIMEOUT_SECONDS,
            )
            return True
        return False

    def _take_over(self, functions: list[str]) -> None:
        """The last runner's pulls stay open until each gets a message, so each is fed an empty one.

        Seeking then ends that runner's leases.
        """
        for sent in [self._publisher.publish(self._topic(f), b"", empty="") for f in functions]:
            sent.result(TIMEOUT_SECONDS)
        time.sleep(HANDING_OUT_SECONDS)
        for function in functions:
            rewind = {"subscription": self._path(function), "time": {"seconds": 1}}
            self._subscriber.seek(rewind, timeout=TIMEOUT_SECONDS)

    def _pull(self, function: str) -> None:
        path = self._path(function)
        with ThreadPoolExecutor(IN_FLIGHT) as pool:
            while not self._closed.is_set():
                try:
                    pulled = self._subscriber.pull(
                        subscription=path, max_messages=IN_FLIGHT, retry=None, timeout=ACK_SECONDS
                    )
                except (GoogleAPIError, ValueError):  # ValueError: the channel was closed.
                    self._closed.wait(RETRY_SECONDS)
                    continue
                for received in pulled.received_messages:
                    pool.submit(self._settle, function, received)

    def _settle(self, function: str, received: Any) -> None:
        path, message = self._path(function), received.message
        lease = {"subscription": path, "ack_ids": [received.ack_id], "timeout": TIMEOUT_SECONDS}
        delivery = Delivery(message.message_id, QueueMessage(function, message.data))
        if not message.data or self._deliver(delivery):
            self._subscriber.acknowledge(**lease)
        elif not self._closed.wait(RETRY_SECONDS):
            self._subscriber.modify_ack_deadline(**lease, ack_deadline_seconds=0)
