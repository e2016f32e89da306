"""Publishing, on Pub/Sub."""

import os
from collections.abc import Iterator, Sequence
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
MAX_BATCH_MESSAGES = 1000
MAX_BATCH_BYTES = 3_000_000
"""Pub/Sub takes 10 MB in a request, and a gRPC server 4 MB unless it is told otherwise."""


def emulator_channel() -> grpc.Channel | None:
    """To the Pub/Sub emulator, if the environment names one."""
    host = os.getenv("PUBSUB_EMULATOR_HOST")
    # As on the SDK's own channels. At gRPC's default of 4 MB, a large pull fails every time.
    unlimited = [("grpc.max_send_message_length", -1), ("grpc.max_receive_message_length", -1)]
    return grpc.insecure_channel(host, unlimited) if host else None


class PubSubPublisher:
    def __init__(self, project: str) -> None:
        self._project = project
        channel = emulator_channel()
        transport = PublisherGrpcTransport(channel=channel) if channel else None
        self._client = PublisherClient(transport=transport)
        self._pool = ThreadPoolExecutor(32)

    def publish(self, parcels: Sequence[QueueMessage]) -> None:
        sending = [self._pool.submit(self._send, *batch) for batch in _batches(parcels)]
        # Wait for every call before raising: Cloud Run gives no CPU once the response is sent.
        if errors := [error for future in sending if (error := future.exception())]:
            raise errors[0]

    def check(self, function: str) -> None:
        topic = self._client.topic_path(self._project, manifest.topic(function))
        asked = {"resource": topic, "permissions": ["pubsub.topics.publish"]}
        if not self._client.test_iam_permissions(asked, timeout=TIMEOUT_SECONDS).permissions:
            raise PermissionError(topic)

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


def _batches(parcels: Sequence[QueueMessage]) -> Iterator[tuple[str, list[PubsubMessage]]]:
    """Each function's messages, in as few requests as the limits allow."""
    for function in dict.fromkeys(each.function for each in parcels):
        batch: list[PubsubMessage] = []
        size = 0
        for data in (each.data for each in parcels if each.function == function):
            if batch and (size + len(data) > MAX_BATCH_BYTES or len(batch) == MAX_BATCH_MESSAGES):
                yield function, batch
                batch, size = [], 0
            batch.append(PubsubMessage(data=data))
            size += len(data)
        yield function, batch
