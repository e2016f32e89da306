"""Pulls from the Pub/Sub emulator and delivers as push would.

The emulator's own push keeps only two messages in flight, which would serialise the users.
"""

import contextlib
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import google.cloud.pubsub_v1 as pubsub_v1
from google.api_core.exceptions import AlreadyExists

from infra.local.dispatcher import Deliver
from infra.local.sqlite_queue import Delivery
from shared import manifest
from shared.queue import Parcel

ACK_SECONDS = 10
"""The client extends it while a step runs, so it only sets how soon a crash is recovered from."""
TIMEOUT_SECONDS = 30


class Subscriptions:
    """Needs PUBSUB_EMULATOR_HOST in this process's environment."""

    def __init__(self, project: str, deliver: Deliver) -> None:
        logging.getLogger("google").setLevel(logging.CRITICAL)  # Shutting down is noisy.
        self._deliver = deliver
        self._publisher = pubsub_v1.PublisherClient()
        self._subscriber = pubsub_v1.SubscriberClient()
        self._streams = [self._subscribe(project, name) for name in manifest.subscribers()]

    def close(self) -> None:
        for stream in self._streams:
            stream.cancel()

    def _subscribe(self, project: str, function: str) -> Any:
        topic = self._publisher.topic_path(project, manifest.topic(function))
        path = self._subscriber.subscription_path(project, manifest.topic(function))
        with contextlib.suppress(AlreadyExists):
            self._publisher.create_topic(name=topic, timeout=TIMEOUT_SECONDS)
        with contextlib.suppress(AlreadyExists):
            self._subscriber.create_subscription(
                name=path, topic=topic, ack_deadline_seconds=ACK_SECONDS, timeout=TIMEOUT_SECONDS
            )

        def receive(message: Any) -> None:
            if self._deliver(Delivery(message.message_id, Parcel(function, message.data))):
                message.ack()
            else:
                time.sleep(0.3)  # The emulator ignores retry policies.
                message.nack()

        return self._subscriber.subscribe(
            path,
            receive,
            flow_control=pubsub_v1.types.FlowControl(max_duration_per_lease_extension=ACK_SECONDS),
            scheduler=pubsub_v1.subscriber.scheduler.ThreadScheduler(ThreadPoolExecutor(128)),
        )
