"""The rights that a manifest entry can list.

An entry here is all that the probe, `doctor`'s advice and the local runner need for a new right.
Terraform grants it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from shared import manifest
from shared.base import codec
from shared.prompts import Prompt, Said
from shared.protocol.probes import Probe, Report, report_key
from shared.protocol.queue import QueueMessage
from shared.runtime.services import Services
from shared.storage import bucket

MODEL_SECONDS = 30
DELAY_SECONDS = 1


@dataclass(frozen=True)
class Right:
    client: str
    """The property of Services that needs it."""
    api: str
    roles: str
    resource: str
    """What is missing when the service answers 404."""
    use: Callable[[Services, str, Probe], None]
    """Uses it once as the named function, where no user can notice."""


def _use_store(services: Services, function: str, probe: Probe) -> None:
    scratch = Report(replace(probe, stage="ping"), function)
    key = report_key(scratch.probe, function)
    services.documents.update(Report, key, lambda _: scratch)
    services.documents.tagged(Report, key)
    services.documents.delete(Report, key)


def _use_model(services: Services, function: str, probe: Probe) -> None:
    prompt = Prompt("Answer in one word.", [Said(["Say hello."])], fast=True)
    services.gemini.generate(prompt, services.clock.now() + MODEL_SECONDS, lambda usage: None)


def _use_delay(services: Services, function: str, probe: Probe) -> None:
    has_topic = function in manifest.subscribers()
    delayed = replace(probe, stage="delayed" if has_topic else "ping")
    message = QueueMessage(function if has_topic else manifest.REPLY, codec.dumps(delayed))
    at = services.clock.now() + DELAY_SECONDS
    services.scheduler.schedule(message, at, report_key(delayed, function))


def _use_files(services: Services, function: str, probe: Probe) -> None:
    name = bucket.new_name("html", probe.sent_at)
    services.bucket.create(name, b"")
    services.bucket.delete(name)


def _read_files(services: Services, function: str, probe: Probe) -> None:
    services.bucket.read(bucket.new_name("html", probe.sent_at))


RIGHTS = {
    "store": Right(
        client="store",
        api="firestore.googleapis.com",
        roles="roles/datastore.user",
        resource="the Firestore database that `database` names",
        use=_use_store,
    ),
    "model": Right(
        client="gemini",
        api="aiplatform.googleapis.com",
        roles="roles/aiplatform.user (or a valid gemini_api_key, if you set one)",
        resource="the model that `fast_model` names, at `model_location`",
        use=_use_model,
    ),
    "delay": Right(
        client="scheduler",
        api="cloudtasks.googleapis.com",
        roles="roles/cloudtasks.enqueuer on the queue and "
        "roles/iam.serviceAccountUser on fanline-tasks",
        resource="the Cloud Tasks queue that `queue_name` names",
        use=_use_delay,
    ),
    "files": Right(
        client="bucket",
        api="storage.googleapis.com",
        roles="roles/storage.objectUser on the bucket",
        resource="the bucket that FANLINE_BUCKET names",
        use=_use_files,
    ),
    "read_files": Right(
        client="bucket",
        api="storage.googleapis.com",
        roles="roles/storage.objectViewer on the bucket",
        resource="the bucket that FANLINE_BUCKET names",
        use=_read_files,
    ),
}
