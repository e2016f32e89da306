"""From each refusal that Google can give a deployed function, to `doctor`'s advice."""

import re

import pytest
from google.api_core import exceptions

from infra import loopback
from infra.checks import probe, probe_findings
from infra.checks.probe_findings import Result
from infra.checks.targets import Deployed
from infra.local import grants
from infra.local.backends import EMBEDDED, Backend
from infra.local.sqlite_queue import SqliteQueue
from infra.loopback import Response
from shared import manifest
from shared.base import codec
from shared.clients.line_signature import is_signed
from shared.hosting.probe import attempt
from shared.protocol.probes import Attempt, Configuration, Probe, Report
from shared.protocol.queue import QueueMessage
from shared.runtime import release
from shared.runtime.rights import RIGHTS
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import UnavailableError
from tests.terraform.runtime import ROOT


def findings(function, *attempts, running="same"):
    report = Report(Probe("id", 0), function, running, 1.5, 60, attempts)
    return list(probe_findings.of(Result(function, None, report, 2), "same", False, 120))


@pytest.mark.parametrize(
    ("right", "refusal", "advice"),
    [
        ("store", exceptions.PermissionDenied("PRIVATE"), "memory needs roles/datastore.user"),
        ("model", exceptions.Forbidden("PRIVATE"), "roles/aiplatform.user"),
        ("store", exceptions.NotFound("PRIVATE"), "Firestore database"),
        ("delay", exceptions.Forbidden("PRIVATE SERVICE_DISABLED"), "cloudtasks.googleapis.com is"),
        ("model", exceptions.Forbidden("PRIVATE BILLING_DISABLED"), "Billing is off"),
        ("model", exceptions.ResourceExhausted("PRIVATE"), "quota"),
        ("store", exceptions.ServiceUnavailable("PRIVATE"), "Run this again"),
    ],
)
def test_a_refusal_names_the_role_or_the_switch_and_quotes_nothing(right, refusal, advice):
    def use():
        raise UnavailableError from refusal

    (finding,) = findings("memory", attempt("right", right, use))
    assert (finding.failed, finding.check) == (True, "function memory")
    assert advice in finding.mend and "PRIVATE" not in repr(finding)


def test_a_delayed_task_that_never_comes_names_the_tasks_account():
    (finding,) = findings("reply", Attempt("right", "delay"))
    assert "fanline-tasks needs roles/pubsub.publisher on fanline-reply" in finding.mend


def test_the_probe_knows_every_right_that_terraform_does():
    listed = re.search(r"value\.rights, (\[.+?\])", (ROOT / "terraform/manifest.tf").read_text())
    assert set(re.findall(r"\w+", listed[1])) == set(RIGHTS)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (None, "cold start 1.5 s"),
        (Response(400), "older than the probe"),
        (Response(401), "line_channel_secret"),
        (Response(200, b"<html>"), "fanline setup"),
    ],
)
def test_a_deployed_webhook_is_probed_over_http(answer, words):
    def webhook(request):
        assert is_signed(request.body, request.headers["x-line-signature"], "secret")
        report = Report(
            codec.loads(Probe, request.body), "webhook", release.of(ROOT, "webhook"), 1.5
        )
        return answer or Response(200, codec.dumps(report))

    with loopback.Server(webhook) as server:
        target = Deployed(Services(Settings(channel_secret="secret")), server.url)
        (finding,) = probe.check(target, ["webhook"])
    assert finding.failed == bool(answer)
    assert words in finding.seen + finding.mend


def test_reports_that_the_operator_may_not_read_blame_no_function(tmp_path):
    def refuse():
        raise UnavailableError from exceptions.PermissionDenied("No.")

    queue = SqliteQueue(tmp_path / "queue.db", 0)
    services = Services(Settings(), publisher=lambda: queue, store=refuse)
    (finding,) = probe.check(Deployed(services, ""), ["chat", "reply"])
    assert (finding.failed, finding.check) == (True, "probe")
    assert "roles/datastore.viewer" in finding.mend


def test_a_local_function_gets_only_its_own_secrets():
    names = ("LINE_CHANNEL_SECRET", "LINE_CHANNEL_ACCESS_TOKEN", "GEMINI_API_KEY", "GITHUB_TOKEN")
    everything = dict.fromkeys([*names, "PATH"], "value")
    given = {
        name: set(grants.environment_of(manifest.functions()[name], everything))
        for name in ("webhook", "github")
    }
    assert given["webhook"] == {"PATH", "LINE_CHANNEL_SECRET"}
    assert given["github"] == {"PATH", "GITHUB_TOKEN", "GEMINI_API_KEY"}


@pytest.mark.parametrize(
    ("function", "use", "needed"),
    [
        ("webhook", lambda s: s.documents, '"store" in its "rights"'),
        ("webhook", lambda s: s.gemini, '"model" in its "rights"'),
        ("webhook", lambda s: s.scheduler, '"delay" in its "rights"'),
        ("github", lambda s: s.publisher.publish([QueueMessage("chat", b"")]), '"publishes"'),
        ("reply", lambda s: s.scheduler.schedule(QueueMessage("github", b""), 0, "n"), '"github"'),
    ],
)
def test_a_local_function_is_refused_what_its_entry_lacks(tmp_path, function, use, needed):
    unrestricted = Backend(EMBEDDED, tmp_path, 0).services(Settings(gemini_key="key"))
    with pytest.raises(PermissionError, match=needed):
        use(grants.restricted(unrestricted, manifest.functions()[function]))


def test_a_stale_function_with_a_route_is_named():
    tried = Attempt("address", "/media/", release="older")
    results = [Result("reply", report=Report(Probe("a", 0), "reply", attempts=(tried,)))]
    assert probe_findings.of_route("media", results, "older", local=False).status == "ok"
    stale = probe_findings.of_route("media", results, "newer", local=False)
    assert stale.failed and "release older" in stale.seen and 'this["media"]' in stale.mend


@pytest.mark.parametrize(
    ("deployed", "warned"),
    [
        (Configuration(), ["budget"]),
        (Configuration(monthly_budget=20), []),
        (Configuration(allowed=2, has_gemini_key=True), ["allow list", "Gemini key"]),
    ],
)
def test_a_deployment_is_judged_by_its_own_settings(deployed, warned):
    results = [Result("chat", report=Report(Probe("a", 0), "chat", configuration=deployed))]
    assert [each.check for each in probe_findings.of_configuration(results)] == warned
