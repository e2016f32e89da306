"""The two production clients that have no emulator: Cloud Tasks, and Gemini on Vertex AI."""

import base64
import json
import os
import re
from datetime import datetime

import pytest
from google.auth.credentials import AnonymousCredentials
from google.cloud import tasks_v2
from google.oauth2.credentials import Credentials

from infra import loopback
from infra.loopback import json_response
from infra.standins.gemini import failed, grounded
from shared.base.clock import Clock
from shared.clients.gemini import Gemini
from shared.clients.gemini.attempts import ATTEMPTS
from shared.clients.tasks import TasksScheduler
from shared.outcomes import Source, StepError
from shared.prompts import Prompt, Said, Video
from shared.protocol.queue import QueueMessage
from shared.settings import Settings
from shared.storage.store import UnavailableError
from shared.turns import Place

QUEUE = "projects/my-bot-123/locations/asia-east1/queues/fanline-delays"
ACCOUNT = "fanline-tasks@my-bot-123.iam.gserviceaccount.com"
AT = 1_800_000_000.25
PARCEL = QueueMessage("reply", '{"text": "你好 ~~~???"}'.encode())


def error(code, message):
    return json_response({"error": {"code": code, "message": message}}, code)


class CloudTasks:
    """Refuses a task that the service would refuse, or that could not publish when it ran."""

    def __init__(self):
        self.tasks, self.fault, self.answers_to_lose = {}, None, 0

    def handle(self, request):
        if self.fault:
            return self.fault
        if (request.method, request.path) != ("POST", f"/v2/{QUEUE}/tasks"):
            return error(404, "Queue does not exist.")
        task = json.loads(request.body)["task"]
        call = task["httpRequest"]
        rules = [
            re.fullmatch(rf"{QUEUE}/tasks/[A-Za-z0-9_-]{{1,500}}", task["name"]),
            re.fullmatch(
                r"https://pubsub\.googleapis\.com/v1/projects/[^/]+/topics/[^/]+:publish",
                call["url"],
            ),
            call["httpMethod"] == tasks_v2.HttpMethod.POST,
            call.get("headers") == {"Content-Type": "application/json"},
            call.get("oauthToken", {}).get("serviceAccountEmail") == ACCOUNT,
            "oidcToken" not in call,
        ]
        if not all(rules):
            return error(400, "Invalid task.")
        if task["name"] in self.tasks:
            return error(409, "Requested entity already exists")
        self.tasks[task["name"]] = task
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            return error(503, "The task was made, but the caller is not told.")
        return json_response({"name": task["name"]})


@pytest.fixture
def service():
    return CloudTasks()


@pytest.fixture
def scheduler(service):
    with loopback.Server(service.handle) as server:
        client = tasks_v2.CloudTasksClient(
            transport="rest",
            credentials=AnonymousCredentials(),
            client_options={"api_endpoint": server.url},
        )
        settings = Settings(project="my-bot-123", tasks_queue=QUEUE, tasks_account=ACCOUNT)
        yield TasksScheduler(settings, client=client)


def test_a_task_publishes_the_message_to_its_topic_at_its_time(service, scheduler):
    scheduler.schedule(PARCEL, AT, "a name with: spaces/and 字")
    (task,) = service.tasks.values()
    call = task["httpRequest"]
    assert call["url"].endswith("/projects/my-bot-123/topics/fanline-reply:publish")
    assert datetime.fromisoformat(task["scheduleTime"]).timestamp() == AT
    (message,) = json.loads(base64.b64decode(call["body"]))["messages"]
    assert base64.b64decode(message["data"], validate=True) == PARCEL.data


def test_a_name_is_scheduled_once(service, scheduler):
    for name in ("turn:window", "turn:window", "turn:final-1"):
        scheduler.schedule(PARCEL, AT, name)
    assert len(service.tasks) == 2


def test_a_call_that_fails_is_tried_again_without_doubling_the_task(service, scheduler):
    service.answers_to_lose = 1
    scheduler.schedule(PARCEL, AT, "turn:window")
    assert (len(service.tasks), service.answers_to_lose) == (1, 0)


@pytest.mark.parametrize(
    "fault", [*(error(code, "No.") for code in (403, 404, 429, 503)), loopback.HANG_UP]
)
def test_a_task_that_was_not_made_is_never_taken_as_made(service, scheduler, fault):
    service.fault = fault
    with pytest.raises(UnavailableError):
        scheduler.schedule(PARCEL, AT, "turn:window")


@pytest.fixture
def vertex(scene):
    def generate(prompt, **changes):
        settings = Settings(
            project="my-bot-123", gemini_url=os.environ["GOOGLE_GEMINI_BASE_URL"], **changes
        )
        gemini, used = Gemini(settings, Clock(), Credentials("dummy")), []
        return gemini.generate(prompt, Clock().now() + 60, used.append), used

    return generate


@pytest.mark.parametrize("location", ["global", "eu"])
def test_vertex_is_asked_in_the_project_with_a_bearer_token(scene, vertex, location):
    scene.gemini.respond = lambda asked: grounded("Sunny", "web", {"CWA": "https://cwa.example/"})
    prompt = Prompt("Be brief.", [Said(["Weather?"])], tool="search")
    generated, (usage,) = vertex(prompt, model_location=location)
    (request,) = scene.gemini_requests
    model = f"publishers/google/models/{Settings().model}"
    assert (
        request.path == f"/v1beta1/projects/my-bot-123/locations/{location}/{model}:generateContent"
    )
    assert request.headers["authorization"] == "Bearer dummy"
    assert "x-goog-api-key" not in request.headers
    assert (generated.text, generated.sources) == (
        "Sunny",
        (Source("CWA", "https://cwa.example/"),),
    )
    assert (usage.queries, scene.credential_lookups) == (1, 0)


def test_vertex_gets_a_videos_type_and_a_position(scene, vertex):
    vertex(Prompt("Be brief.", [Said([Video("https://www.youtube.com/watch?v=a", 60), "What?"])]))
    vertex(Prompt("Be brief.", [Said(["Lunch?"])], tool="maps", near=Place(25.03, 121.56)))
    video, maps = (request.body.decode() for request in scene.gemini_requests)
    assert '"video/mp4"' in video and '"60s"' in video
    assert "googleMaps" in maps and "121.56" in maps


@pytest.mark.parametrize(
    ("status", "key", "calls"),
    [(401, "model.not_set_up", 1), (404, "model.retired", 1), (429, "model.busy", ATTEMPTS)],
)
def test_vertex_errors_become_causes(scene, vertex, status, key, calls):
    scene.gemini.respond = lambda asked: failed(status)
    with pytest.raises(StepError) as raised:
        vertex(Prompt("Be brief.", [Said(["Hello"])]))
    assert (raised.value.key, len(scene.gemini_requests)) == (key, calls)
