"""`fanline doctor`, against the stand-ins, with one thing broken at a time."""

import json
import os
import uuid

import grpc
import pytest
from google.oauth2.credentials import Credentials
from google.pubsub_v1 import PublisherClient, PubsubMessage, SubscriberClient
from google.pubsub_v1.services.publisher.transports import PublisherGrpcTransport
from google.pubsub_v1.services.subscriber.transports import SubscriberGrpcTransport

from functions.reply import flex
from functions.reply.limits import walk
from infra.checks import project
from infra.local.backends import EMULATORS
from infra.loopback import Request, Response, Server, json_response
from infra.standins.gemini import Asked, failed, said
from shared import manifest
from shared.media.downloads import media_type
from tests.infra.checks.scene import KEY, SECRET, TOKEN, capable, line_about
from tests.support.bot import Bot


@pytest.fixture
def doctor(scene):
    scene.line.endpoint = scene.url
    return lambda *arguments: scene.fanline("doctor", *arguments)


@pytest.fixture
def line_only(scene):
    del os.environ["GEMINI_API_KEY"]


def marked(status, printed):
    lines = [line for line in printed.splitlines() if line.startswith(f"{status:<6}")]
    return [line[6:].partition(":")[0] for line in lines]


def asked_of(scene):
    return [Asked(request.path, json.loads(request.body)) for request in scene.gemini_requests]


def test_a_healthy_bot_passes_and_nothing_is_sent_or_changed(scene, doctor):
    status, printed = doctor()
    assert (status, marked("warn", printed), marked("skip", printed)) == (0, [], ["dead letters"])
    assert len(marked("ok", printed)) == len(printed.splitlines()) - 3
    assert (scene.line.delivered, scene.line.refused, scene.credential_lookups) == ([], [], 0)
    assert "PUT" not in [request.method for request in scene.line_requests]


def test_a_money_feed_that_fails_is_a_warning(scene, doctor):
    scene.feeds.broken = Response(503)
    status, printed = doctor()
    assert (status, marked("warn", printed)) == (0, ["exchange rates", "invoice lottery"])


def test_every_feature_in_use_is_tried(scene, doctor):
    doctor()
    asked = asked_of(scene)
    tools = {"googleSearch", "googleMaps", "urlContext", "functionDeclarations"}
    assert set().union(*(each.tools for each in asked)) == tools
    parts = {key for each in asked for part in each.parts for key in part}
    assert parts == {"text", "inlineData", "fileData", "videoMetadata", "functionResponse"}
    blobs = {kind: media_type(data) for each in asked for kind, data in each.blobs}
    assert blobs == {kind: kind for kind in ("image/jpeg", "application/pdf", "audio/m4a")}
    assert any("steps" in each.schema_fields for each in asked)
    assert len({each.model for each in asked}) == 2


def test_grounding_that_is_off_is_not_paid_for(scene, doctor):
    os.environ.update(FANLINE_SEARCH="off", FANLINE_MAPS="off")
    assert doctor()[0] == 0
    assert not any(each.tools & {"googleSearch", "googleMaps"} for each in asked_of(scene))


def test_a_tool_that_goes_unused_is_only_a_warning(scene, doctor):
    scene.gemini.respond = lambda asked: (
        said("Hi.") if "urlContext" in asked.tools else capable(asked)
    )
    status, printed = doctor()
    assert status == 0
    assert marked("warn", printed) == ["URL context"]


def test_an_open_bot_with_no_budget_is_warned_about(doctor):
    os.environ["FANLINE_MONTHLY_BUDGET"] = "off"
    status, printed = doctor()
    assert (status, marked("warn", printed)) == (0, ["budget"])


def test_a_refused_feature_is_named_with_geminis_reason(scene, doctor):
    scene.gemini.respond = lambda asked: (
        failed(400, "Maps is not offered here.") if "googleMaps" in asked.tools else capable(asked)
    )
    status, printed = doctor()
    assert (status, marked("FAIL", printed)) == (1, ["Maps grounding"])
    assert "Maps is not offered here" in printed and "FANLINE_MAPS=off" in printed


def test_a_retired_model_is_named_and_its_features_skipped(doctor):
    os.environ["FANLINE_FAST_MODEL"] = "gemini-2.5-flash-lite"
    status, printed = doctor()
    assert (status, marked("FAIL", printed)) == (1, ["fast model gemini-2.5-flash-lite"])
    assert "Set FANLINE_FAST_MODEL" in printed
    assert marked("skip", printed) == [
        "triage",
        "structured output",
        "the ledger's schema",
        "function calling",
        "audio input",
        "YouTube input",
        "dead letters",
    ]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (failed(400, f"API key not valid: {KEY}"), "Mend GEMINI_API_KEY"),
        (failed(429), "quota"),
        (said(""), "no usable answer"),
        (Response(200, b"<html>"), "GOOGLE_GEMINI_BASE_URL"),
    ],
)
def test_a_model_that_does_not_answer_is_explained(scene, doctor, answer, words):
    scene.gemini.respond = lambda asked: answer
    status, printed = doctor()
    assert (status, len(marked("FAIL", printed))) == (1, 2)
    assert words in printed
    assert KEY not in printed and '"severity"' not in printed


@pytest.mark.usefixtures("line_only")
class TestLine:
    @pytest.mark.parametrize("language", ["zh-TW", "en"])
    def test_every_kind_of_message_and_action_is_validated(self, scene, doctor, language):
        os.environ["FANLINE_LANGUAGE"] = language
        assert doctor()[0] == 0
        sent = [json.loads(r.body) for r in scene.line_requests if "/validate/" in r.path]
        kinds = {node["type"] for node in walk(sent) if "type" in node}
        assert kinds >= {"text", "flex", "bubble", "carousel", "button", "action"}
        assert kinds >= {"postback", "uri", "location"}
        assert max(len(each["messages"]) for each in sent) == 5

    def test_a_fault_in_the_real_layout_is_found(self, doctor, monkeypatch):
        monkeypatch.setattr(
            flex, "location_picker", lambda _: {"type": "location", "label": "x" * 21}
        )
        status, printed = doctor()
        assert (status, marked("FAIL", printed)) == (1, ["card, location request"])
        assert "label" in line_about("card, location request", printed)

    @pytest.mark.parametrize(
        ("change", "check", "mend"),
        [
            ({"access_token": "reissued"}, "access token", "LINE_CHANNEL_ACCESS_TOKEN"),
            ({"endpoint": ""}, "webhook", "fanline setup"),
            ({"endpoint_active": False}, "webhook active", "Turn on Use webhook"),
            ({"secret": "another"}, "webhook reachable", "line_channel_secret"),
            ({"endpoint": "https://gone.example"}, "webhook reachable", "Nothing answers"),
            ({"quota_used": 200}, "push quota", "waits behind a button"),
        ],
    )
    def test_one_fault_fails_one_line(self, scene, doctor, change, check, mend):
        vars(scene.line).update(change)
        status, printed = doctor()
        assert (status, marked("FAIL", printed)) == (1, [check])
        assert mend in line_about(check, printed)
        assert TOKEN not in printed and SECRET not in printed

    def test_a_quota_that_is_low_unlimited_or_unused_passes(self, scene, doctor):
        scene.line.quota_used = 180
        assert line_about("push quota", printed := doctor()[1]).startswith("warn")
        assert "133 of the 200" in line_about("reservations", printed)
        scene.line.quota_used = 200
        os.environ["FANLINE_PUSH"] = "never"
        assert doctor()[0] == 0
        os.environ["FANLINE_PUSH"] = "always"
        scene.line_answers["/quota"] = json_response({"type": "none"})
        assert line_about("push quota", doctor()[1]).startswith("ok")

    @pytest.mark.parametrize("answer", [Response(502, b"Bad gateway"), Response(200, b"<html>")])
    def test_a_call_that_fails_does_not_stop_the_rest(self, scene, doctor, answer):
        scene.line_answers["/quota"] = answer
        status, printed = doctor()
        assert (status, marked("FAIL", printed)) == (1, ["push quota"])
        assert "card, carousel" in marked("ok", printed)

    def test_an_allow_list_is_pointed_out(self, doctor):
        os.environ["FANLINE_ALLOW"] = "U123"
        assert marked("warn", doctor()[1]) == ["allow list"]


def test_every_malformed_setting_is_named_and_nothing_is_called(scene, doctor):
    os.environ.update(FANLINE_PUSH="often", FANLINE_TIMEZONE="Mars/Olympus")
    status, printed = doctor()
    assert (status, scene.line_requests, scene.gemini_requests) == (1, [], [])
    assert "FANLINE_PUSH must be" in printed and "FANLINE_TIMEZONE must be" in printed


def test_json_has_every_check_and_no_secret(scene, doctor):
    scene.gemini.respond = lambda asked: failed(400, f"API key not valid: {KEY}")
    lines = doctor()[1]
    status, printed = doctor("--json")
    report = json.loads(printed)
    failures = [each["check"] for each in report["checks"] if each["status"] == "fail"]
    assert (status, report["ok"], failures) == (1, False, marked("FAIL", lines))
    assert "[secret]" in printed and not any(each in printed for each in (KEY, SECRET, TOKEN))

    os.environ["FANLINE_PUSH"] = "often"
    assert json.loads(doctor("--json")[1])["failed"] == 1


def test_with_no_settings_it_says_which_are_missing(scene, doctor, line_only):
    del os.environ["LINE_CHANNEL_SECRET"], os.environ["LINE_CHANNEL_ACCESS_TOKEN"]
    status, printed = doctor()
    assert (status, marked("FAIL", printed), scene.credential_lookups) == (1, ["settings"], 0)
    assert marked("skip", printed) == ["LINE", "models", "dead letters"]


def test_a_project_without_credentials_says_how_to_sign_in(scene, doctor):
    status, printed = doctor("--project", "my-bot-123")
    assert (status, marked("FAIL", printed)) == (1, ["Google credentials"])
    assert "application-default login" in printed
    assert scene.gemini_requests == []


def test_a_project_that_is_no_id_is_refused(scene, doctor):
    assert (doctor("--project", "My Bot")[0], scene.credential_lookups) == (2, 0)


class TestDeployment:
    @pytest.fixture
    def name(self, emulator_hosts, scene, google):
        os.environ.update(emulator_hosts)
        scene.credentials = Credentials("dummy")
        return f"doctor-{uuid.uuid4().hex[:8]}"

    @pytest.fixture
    def dead_letter(self, name):
        """Makes the subscription, and returns a way to put a function's message in it."""
        with grpc.insecure_channel(os.environ["PUBSUB_EMULATOR_HOST"]) as channel:
            publisher = PublisherClient(transport=PublisherGrpcTransport(channel=channel))
            subscriber = SubscriberClient(transport=SubscriberGrpcTransport(channel=channel))
            topic = publisher.create_topic(name=f"projects/{name}/topics/dead", timeout=30).name
            path = subscriber.subscription_path(name, project.SUBSCRIPTION)
            subscriber.create_subscription(name=path, topic=topic, timeout=30)

            def publish(source):
                attributes = {"CloudPubSubDeadLetterSourceSubscription": source}
                message = PubsubMessage(data=b"a user's words", attributes=attributes)
                publisher.publish(topic=topic, messages=[message], timeout=30)

            yield publish

    def test_it_asks_vertex_ai_although_there_is_a_key(
        self, scene, doctor, name, dead_letter, monkeypatch
    ):
        monkeypatch.setattr(project, "WAIT_SECONDS", 0.3)
        monkeypatch.setattr("infra.checks.probe.check", lambda *_: [])
        status, printed = doctor("--project", name)
        assert (status, marked("skip", printed)) == (0, [])
        assert line_about("dead letters", printed).startswith("ok")
        paths = {request.path.partition("/publishers")[0] for request in scene.gemini_requests}
        assert paths == {f"/v1beta1/projects/{name}/locations/global"}

    def test_dead_letters_are_counted_and_left_in_place(self, scene, doctor, name, dead_letter):
        dead_letter("fanline-chat")
        os.environ["FANLINE_PROJECT"] = name
        status, printed = doctor()
        assert (status, marked("FAIL", printed)) == (1, ["dead letters"])
        assert "1 from fanline-chat" in printed and "user's words" not in printed
        assert "1 from fanline-chat" in project.dead_letters(name, scene.credentials).seen

    def test_a_project_with_no_deployment_is_named(self, scene, doctor, name):
        scene.line.endpoint = ""
        scene.gemini.respond = lambda asked: failed(403, "The API is disabled.")
        status, printed = doctor("--project", name)
        assert status == 1
        assert "terraform apply" in line_about("dead letters", printed)
        assert "Vertex AI API" in printed
        assert "no topic fanline-chat" in line_about("function chat", printed)

    def test_every_function_of_a_running_project_answers_the_probe(
        self, scene, doctor, name, sandboxes, monkeypatch
    ):
        """The local stack on the emulators stands in for the deployment."""
        bot = Bot(sandboxes(EMULATORS))
        bot.model.otherwise = "Hello."
        monkeypatch.setattr(project, "WAIT_SECONDS", 0.3)
        os.environ["LINE_CHANNEL_SECRET"] = scene.line.secret = bot.line.secret
        os.environ["FANLINE_MONTHLY_BUDGET"] = "off"

        def webhook(request):
            kept = {h: request.headers[h] for h in request.headers if h.lower().startswith("x-")}
            process = bot.stack.fleet.processes["webhook"]
            answer = process.call(Request("POST", "/", kept, request.body))
            return Response(answer.status, answer.body)

        with Server(webhook) as server:
            scene.line.endpoint = server.url
            printed = doctor("--project", bot.stack.settings.project)[1]
        probed = [manifest.WEBHOOK, *manifest.subscribers()]
        assert {f"function {each}" for each in probed} <= set(marked("ok", printed))
        assert "function media" in marked("skip", printed)  # This bot has no public address.
        assert "a delayed task" in line_about("function reply", printed)
        # The running bot has a budget, and the terminal has none.
        assert {"budget", "Gemini key"} & set(marked("warn", printed)) == {"Gemini key"}
