"""Delayed publishing: a Cloud Task that calls Pub/Sub's publish method when its time comes."""

import base64
import json
from datetime import UTC, datetime

from google.api_core import exceptions
from google.auth.exceptions import GoogleAuthError
from google.cloud import tasks_v2

from shared import manifest
from shared.clients.retrying import retried_once
from shared.protocol.queue import QueueMessage
from shared.settings import Settings
from shared.storage.store import UnavailableError
from shared.turns import digest

TIMEOUT_SECONDS = 10


class TasksScheduler:
    def __init__(self, settings: Settings, client: tasks_v2.CloudTasksClient | None = None) -> None:
        self._settings = settings
        self._client = client or tasks_v2.CloudTasksClient()

    def schedule(self, parcel: QueueMessage, at: float, name: str) -> None:
        queue = self._settings.tasks_queue
        topic = f"projects/{self._settings.project}/topics/{manifest.topic(parcel.function)}"
        body = {"messages": [{"data": base64.b64encode(parcel.data).decode()}]}
        task = tasks_v2.Task(
            # Hashed, because names with a common prefix slow the queue down.
            name=f"{queue}/tasks/{digest(name)}",
            schedule_time=datetime.fromtimestamp(at, UTC),
            http_request=tasks_v2.HttpRequest(
                url=f"https://pubsub.googleapis.com/v1/{topic}:publish",
                http_method=tasks_v2.HttpMethod.POST,
                headers={"Content-Type": "application/json"},
                body=json.dumps(body).encode(),
                oauth_token=tasks_v2.OAuthToken(service_account_email=self._settings.tasks_account),
            ),
        )
        try:
            # Safe to repeat: if the first call made the task after all, its name is taken.
            retried_once(
                lambda: self._client.create_task(parent=queue, task=task, timeout=TIMEOUT_SECONDS)
            )
        except exceptions.Aborted as error:  # A subclass of Conflict, but no task was made.
            raise UnavailableError("Cloud Tasks failed") from error
        except exceptions.Conflict:  # The task exists already.
            return
        except (exceptions.GoogleAPIError, GoogleAuthError, OSError) as error:
            raise UnavailableError("Cloud Tasks failed") from error
