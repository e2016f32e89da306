"""The operator's access to a deployment's project, and its dead letters."""

from collections import Counter

import google.auth
from google.api_core import exceptions
from google.auth.credentials import Credentials
from google.auth.exceptions import GoogleAuthError
from google.pubsub_v1 import ReceivedMessage, SubscriberClient
from google.pubsub_v1.services.subscriber.transports import SubscriberGrpcTransport

from infra.checks.findings import Finding
from shared.clients.pubsub import emulator_channel

SUBSCRIPTION = "fanline-dead-letters"
MAX_LETTERS = 100
TIMEOUT_SECONDS = 10
WAIT_SECONDS = 10.0
"""How long a pull waits before the subscription counts as empty."""
SIGN_IN = "Run `gcloud auth application-default login`."


def credentials() -> Credentials | None:
    try:
        found: Credentials = google.auth.default(
            ["https://www.googleapis.com/auth/cloud-platform"]
        )[0]
    except GoogleAuthError:
        return None
    return found


def dead_letters(project: str, credentials: Credentials) -> Finding:
    name = "dead letters"
    try:
        with _subscriber(credentials) as client:
            letters = _peek(client, client.subscription_path(project, SUBSCRIPTION))
    except exceptions.NotFound:
        mend = "Check the project's id, and that `terraform apply` finished."
        return Finding("FAIL", name, f"{project} has no subscription {SUBSCRIPTION}.", mend)
    except exceptions.Forbidden:
        mend = "Check the project's id, and that you have roles/pubsub.editor in it."
        return Finding("FAIL", name, f"you may not read them in {project}.", mend)
    except (exceptions.GoogleAPIError, GoogleAuthError) as error:
        mend = f"Check the network, then your credentials. {SIGN_IN}"
        return Finding("FAIL", name, f"Pub/Sub failed ({type(error).__name__}).", mend)
    if not letters:
        return Finding("ok", name, "none came.")
    counts = Counter(map(_source, letters)).most_common()
    seen = "at least " + ", ".join(f"{count} from {source}" for source, count in counts) + "."
    mend = "Read the log of each function named, then clear them as docs/operating.md says."
    return Finding("FAIL", name, seen, mend)


def _subscriber(credentials: Credentials) -> SubscriberClient:
    if channel := emulator_channel():
        return SubscriberClient(transport=SubscriberGrpcTransport(channel=channel))
    return SubscriberClient(credentials=credentials)


def _peek(client: SubscriberClient, subscription: str) -> list[ReceivedMessage]:
    """The dead letters. Each is returned to the subscription, so looking changes nothing."""
    # A pull times out both when empty and when disconnected, so check the connection first.
    client.get_subscription(subscription=subscription, retry=None, timeout=TIMEOUT_SECONDS)
    try:
        pulled = client.pull(
            subscription=subscription, max_messages=MAX_LETTERS, retry=None, timeout=WAIT_SECONDS
        )
    except exceptions.DeadlineExceeded:
        return []
    if letters := list(pulled.received_messages):
        client.modify_ack_deadline(
            subscription=subscription,
            ack_ids=[letter.ack_id for letter in letters],
            ack_deadline_seconds=0,
            retry=None,
            timeout=TIMEOUT_SECONDS,
        )
    return letters


def _source(letter: ReceivedMessage) -> str:
    source: str = letter.message.attributes.get("CloudPubSubDeadLetterSourceSubscription", "")
    return source.rpartition("/")[2] or "an unknown subscription"
