"""Publishing, on Pub/Sub."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import grpc
from google.api_core import exceptions
from google.auth.exceptions import GoogleAuthError

# The plain client, not the batching one: it imports faster and never holds a message back.
from google.pubsub_v1 import PublisherClient, PubsubMessage
from google.pubsub_v1.services.publisher.transports import PublisherGrpcTransport

from shared import manifest
from shared.protocol.queue import QueueMessage
from shared.storage.store import UnavailableError

TIMEOUT_SECONDS = 4
ATTEMPTS = 2


class PubSubPublisher:
    def __init__(self, project: str) -> None:
        self._project = project
        transport = None
        if emulator := os.getenv("PUBSUB_EMULATOR_HOST"):
            transport = PublisherGrpcTransport(channel=grpc.insecure_channel(emulator))
        self._client = PublisherClient(transport=transport)
        self._pool = ThreadPoolExecutor(32)

    def publish(self, parcels: Sequence[QueueMessage]) -> None:
        batches: dict[str, list[PubsubMessage]] = {}
        for each in parcels:
            batches.setdefault(each.function, []).append(PubsubMessage(data=each.data))
        sending = [self._pool.submit(self._send, *batch) for batch in batches.items()]
        # Every call ends before any error is raised: there is no CPU after the response.
        if errors := [error for future in sending if (error := future.exception())]:
            raise errors[0]

    def _send(self, function: str, messages: list[PubsubMessage]) -> None:
        topic = self._client.topic_path(self._project, manifest.topic(function))
        for attempt in range(1, ATTEMPTS + 1):
            try:
                self._client.publish(
                    topic=topic, messages=messages, retry=None, timeout=TIMEOUT_SECONDS
                )
                return
            except (exceptions.GoogleAPIError, GoogleAuthError) as error:
                if attempt == ATTEMPTS:
                    raise UnavailableError("Pub/Sub failed") from error
