"""What `doctor` reads of a project, and how it keeps the probe within the CPU quota."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import grpc
import pytest
from google.iam.v1 import iam_policy_pb2 as iam
from google.oauth2.credentials import Credentials

from infra.checks import probe
from infra.checks.cloud import Cloud
from infra.loopback import HOST, Request
from shared import manifest
from shared.base import codec
from shared.clients.pubsub import PubSubPublisher
from shared.hosting.probe import attempt
from shared.manifest import PROBE_HEADER
from shared.protocol.probes import Attempt, Configuration, Probe, Report, report_key
from shared.settings import Settings

REGION = "asia-east1"


@pytest.fixture
def cloud(google):
    return Cloud(Settings(project="my-bot-123"), Credentials("dummy"))


@pytest.mark.parametrize(
    ("change", "found", "words"),
    [
        (lambda g: None, {}, ""),
        (lambda g: g.ttl.update(spending="CREATING"), {"TTL policies": "warn"}, "spending"),
        (lambda g: g.ttl.update(turns="NEEDS_REPAIR"), {"TTL policies": "FAIL"}, '["turns"]'),
        (lambda g: g.ttl.pop("steps"), {"TTL policies": "FAIL"}, "from steps"),
        (lambda g: setattr(g, "scheduled", False), {"backups": "warn"}, "backup_days"),
        (
            lambda g: setattr(g, "backed_up_at", g.backed_up_at - timedelta(3)),
            {"backups": "warn"},
            "none is recent",
        ),
        (lambda g: g.job.update(state="PAUSED"), {"tick": "FAIL"}, "resume"),
        (lambda g: g.job.update(status={"code": 7}), {"tick": "FAIL"}, "serviceAgent"),
        (
            lambda g: setattr(g, "refuses", True),
            dict.fromkeys(["TTL policies", "backups", "tick"], "FAIL"),
            "403",
        ),
    ],
)
def test_each_fault_of_a_project_is_named(google, cloud, change, found, words):
    change(google)
    faults = [each for each in cloud.check(REGION) if each.status != "ok"]
    assert {each.check: each.status for each in faults} == found
    assert all(words in each.seen + each.mend for each in faults)


@pytest.mark.parametrize("cpus", [{"": 200, REGION: 20}, {}], ids=["small", "unreadable"])
def test_no_more_functions_are_woken_than_the_quota_allows(google, cloud, cpus):
    google.cpus, woken = cpus, []

    def send(function, sent, deployed):
        woken.append(function)
        return Report(sent, function, configuration=Configuration(region=REGION))

    target = SimpleNamespace(send=send)
    found = {each.check: each for each in probe.check(target, list(manifest.functions()), cloud)}
    assert len(woken) == 20 - probe.SPARE_INSTANCES
    assert found["CPU quota"].status == "warn"
    assert "CpuAllocPerProjectRegion" in found["CPU quota"].mend
    rest = found["functions"].mend.partition("--only ")[2].split()
    assert "functions" not in [each.check for each in probe.check(target, rest, cloud)]
    assert set(woken) == manifest.functions().keys() - {"media"}


def test_the_right_to_publish_is_checked_without_publishing(monkeypatch):
    def answer(request, context):
        allowed = request.resource == "projects/p/topics/fanline-reply"
        return iam.TestIamPermissionsResponse(permissions=request.permissions if allowed else [])

    method = grpc.unary_unary_rpc_method_handler(
        answer,
        iam.TestIamPermissionsRequest.FromString,
        iam.TestIamPermissionsResponse.SerializeToString,
    )
    only = {"TestIamPermissions": method}
    handlers = [grpc.method_handlers_generic_handler("google.iam.v1.IAMPolicy", only)]
    server = grpc.server(ThreadPoolExecutor(1), handlers)
    monkeypatch.setenv("PUBSUB_EMULATOR_HOST", f"{HOST}:{server.add_insecure_port(f'{HOST}:0')}")
    server.start()
    try:
        publisher = PubSubPublisher("p")
        assert attempt("topic", "reply", lambda: publisher.check("reply")).error == ""
        assert attempt("topic", "chat", lambda: publisher.check("chat")).status == 403
    finally:
        server.stop(None)


def test_a_function_with_a_route_answers_only_a_probe_that_reply_has_reported(bot, monkeypatch):
    page = replace(manifest.functions()["media"], rights=("store",))
    monkeypatch.setitem(manifest.functions(), "media", page)
    sent = Probe("abc123", bot.now)

    def post(asked):
        request = Request("POST", "/", {PROBE_HEADER: "1"}, codec.dumps(asked))
        return bot.sandbox._respond("media", request)

    assert post(sent) == ("", 401)
    bot.documents.update(Report, report_key(sent, "reply"), lambda _: Report(sent, "reply"))
    assert codec.loads(Report, post(sent)[0]).attempts == (Attempt("right", "store"),)
    assert post(replace(sent, sent_at=sent.sent_at + 1)) == ("", 401)
