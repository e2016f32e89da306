"""Pulls from the Pub/Sub emulator and delivers as push would.

The emulator's own push keeps only two messages in flight, which would serialise the users. Nor is
streaming pull used: the emulator goes on handing messages to the streams of a killed runner.
"""

import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from google.api_core.exceptions import AlreadyExists, DeadlineExceeded, GoogleAPIError
from google.pubsub_v1 import PublisherClient, PubsubMessage, SubscriberClient
from google.pubsub_v1.services.publisher.transports import PublisherGrpcTransport
from google.pubsub_v1.services.subscriber.transports import SubscriberGrpcTransport

from infra.errors import OperatorError
from infra.local.dispatcher import Deliver
from infra.local.sqlite_queue import Delivery
from shared import manifest
from shared.base import logs
from shared.clients.pubsub import emulator_channel
from shared.protocol.queue import QueueMessage

ACK_SECONDS = 600
"""Longer than any function may run, so that no lease needs extending."""
TIMEOUT_SECONDS = 30
RETRY_SECONDS = 0.3
"""The emulator ignores retry policies."""
IN_FLIGHT = 128
PULL_FILL_SECONDS = 0.3
"""The emulator looks for messages for a waiting pull every 50 ms."""


class Subscriptions:
    """Needs PUBSUB_EMULATOR_HOST in this process's environment."""

    def __init__(self, project: str, deliver: Deliver) -> None:
        self._deliver = deliver
        self._closed = threading.Event()
        if not (channel := emulator_channel()):
            raise OperatorError("PUBSUB_EMULATOR_HOST must name the Pub/Sub emulator.")
        self._channel = channel
        self._publisher = PublisherClient(transport=PublisherGrpcTransport(channel=channel))
        self._subscriber = SubscriberClient(transport=SubscriberGrpcTransport(channel=channel))
        self._project = project
        if used := [name for name in manifest.subscribers() if not self._create(name)]:
            self._take_over(used)
        for function in manifest.subscribers():
            threading.Thread(target=self._pull, args=(function,), daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._channel.close()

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
        """Get back the messages that a killed runner was holding.

        Its pulls stay open in the emulator until each gets a message, so each is sent an empty
        one. Seeking to the beginning then ends its leases.
        """
        empty = [PubsubMessage(attributes={"empty": ""})]
        for topic in map(self._topic, functions):
            self._publisher.publish(topic=topic, messages=empty, timeout=TIMEOUT_SECONDS)
        time.sleep(PULL_FILL_SECONDS)
        for function in functions:
            rewind = {"subscription": self._path(function), "time": {"seconds": 1}}
            self._subscriber.seek(rewind, timeout=TIMEOUT_SECONDS)

    def _pull(self, function: str) -> None:
        path, failing = self._path(function), False
        with ThreadPoolExecutor(IN_FLIGHT) as pool:
            while not self._closed.is_set():
                try:
                    pulled = self._subscriber.pull(
                        subscription=path, max_messages=IN_FLIGHT, retry=None, timeout=ACK_SECONDS
                    )
                except DeadlineExceeded:  # No message came.
                    continue
                except (GoogleAPIError, ValueError) as error:  # ValueError: the channel is closed.
                    if not self._closed.wait(RETRY_SECONDS) and not failing:
                        logs.error("pull failed", error, function=function)
                    failing = True
                    continue
                failing = False
                for received in pulled.received_messages:
                    pool.submit(self._settle, function, received)

    def _settle(self, function: str, received: Any) -> None:
        path, message = self._path(function), received.message
        lease = {"subscription": path, "ack_ids": [received.ack_id]}
        delivery = Delivery(message.message_id, QueueMessage(function, message.data))
        if not message.data or self._deliver(delivery):
            self._subscriber.acknowledge(lease, timeout=TIMEOUT_SECONDS)
        elif not self._closed.wait(RETRY_SECONDS):
            redeliver = {**lease, "ack_deadline_seconds": 0}
            self._subscriber.modify_ack_deadline(redeliver, timeout=TIMEOUT_SECONDS)
