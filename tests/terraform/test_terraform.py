"""Terraform's own checks, the order of a first apply, and a manifest that grows."""

import functools
import itertools
import json
import re

import pytest

from shared import manifest
from shared.hosting import ticks
from shared.settings import Settings
from shared.storage import bucket
from tests.terraform.inputs import EVERY_VARIABLE, NEW_AGENTS, SMALL_MANIFEST
from tests.terraform.runtime import ROOT
from tests.terraform.workspace import MANIFEST, PROJECT, REQUIRED, Workspace


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("terraform"), SMALL_MANIFEST)


@pytest.fixture(scope="module")
def waits_for(workspace):
    """Everything that each resource waits for, directly or not."""
    graph = workspace.run("terraform", "graph").stdout
    edges = re.findall(r'"([\w.]+)" -> "([\w.]+)"', graph)

    @functools.cache
    def behind(node):
        direct = {target for source, target in edges if source == node}
        return direct.union(*map(behind, direct))

    return {node: behind(node) for node in re.findall(r'"([\w.]+)" \[label', graph)}


def test_it_is_formatted(workspace):
    assert workspace.terraform("fmt", "-check", "-recursive", check=False).stdout == ""


def test_it_is_valid_without_warnings(workspace):
    assert json.loads(workspace.terraform("validate", "-json").stdout)["diagnostics"] == []


def test_tflint_finds_nothing(workspace):
    config = workspace.folder / ".tflint.hcl"
    assert workspace.run("tflint", "--recursive", f"--config={config}").stdout.strip() == ""


def test_its_own_tests_pass(workspace):
    assert re.search(r"Success! [1-9]\d* passed, 0 failed", workspace.terraform("test").stdout)


def test_everything_in_the_cloud_waits_for_the_apis(waits_for):
    in_cloud = {node for node in waits_for if "google_" in node}
    in_cloud -= {"google_project_service.api", "data.google_project.this"}
    assert len(in_cloud) > 30
    assert [node for node in in_cloud if "time_sleep.apis" not in waits_for[node]] == []


def test_a_change_of_apis_cannot_make_the_projects_number_unknown(waits_for):
    """It would replace the grants of Google's service agents."""
    assert waits_for["data.google_project.this"] == set()


def test_the_provider_outwaits_the_quota_on_new_accounts(workspace):
    assert 'request_timeout = "15m"' in (workspace.folder / "versions.tf").read_text()


FUNCTION = "module.{}.google_cloudfunctions2_function.this".format
WAVES = ["reply", "agents", *(f"agents_{wave}" for wave in range(2, 7)), "webhook"]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("time_sleep.service_agents", "google_workload_identity_service_agent.agent"),
        ("google_project_iam_member.agent_role", "time_sleep.service_agents"),
        ("google_service_account_iam_member.push_tokens", "time_sleep.service_agents"),
        ("google_pubsub_topic_iam_member.dead_letters", "time_sleep.service_agents"),
        ("time_sleep.grants", "google_project_iam_member.build"),
        ("time_sleep.grants", "google_secret_manager_secret_iam_member.reader"),
        (FUNCTION("reply"), "time_sleep.grants"),
        (FUNCTION("reply"), "google_artifact_registry_repository.images"),
        (FUNCTION("reply"), "google_secret_manager_secret_version.secret"),
        *((FUNCTION(later), FUNCTION(earlier)) for earlier, later in itertools.pairwise(WAVES)),
        ("google_pubsub_subscription.function", "google_cloud_run_service_iam_member.push"),
        (FUNCTION("webhook"), "google_pubsub_subscription.function"),
        ("time_sleep.grants", "google_project_iam_member.build_reads"),
        ("google_cloud_scheduler_job.tick", "google_project_iam_member.agent_role"),
        (
            "google_cloud_run_service_iam_member.routed",
            "google_logging_project_exclusion.secret_addresses",
        ),
    ],
)
def test_order_of_a_first_apply(waits_for, later, earlier):
    assert earlier in waits_for[later]


def test_nothing_waits_for_firestores_slow_fields(waits_for):
    assert not any("firestore_field" in each for behind in waits_for.values() for each in behind)
    fields = (ROOT / "terraform/firestore.tf").read_text().split('"google_firestore_field"')[1:]
    assert fields and all("skip_wait = true" in each for each in fields)


def test_the_bucket_is_private_and_keeps_nothing_past_its_time(deployed):
    buckets = {each["name"]: each for each in deployed.all("google_storage_bucket")}
    files = buckets[f"{PROJECT}-fanline-files"]
    assert files["public_access_prevention"] == "enforced"
    assert files["soft_delete_policy"][0]["retention_duration_seconds"] == 0
    ((condition,),) = (rule["condition"] for rule in files["lifecycle_rule"])
    assert condition["age"] * 24 * 3600 == bucket.KEPT_SECONDS
    expiring = tuple(condition["matches_prefix"])
    assert all(
        f"{digit:x}{bucket.new_name('jpg', 0)[1:]}".startswith(expiring) for digit in range(16)
    )
    assert not bucket.mark_of("U1", 0).startswith(expiring)


def test_backups_are_daily_and_last_as_long_as_users_are_told(deployed, grown):
    for deployment, days in ((deployed, 7), (grown, 98)):
        (schedule,) = deployment.all("google_firestore_backup_schedule")
        told = Settings.read(deployment.service("reply")["environment_variables"])
        assert (schedule["retention"], told.backup_days) == (f"{days * 86400}s", days)
        assert schedule["daily_recurrence"] and schedule["database"] == told.database


def test_only_the_webhook_and_the_functions_with_a_route_are_public(deployed):
    public = manifest.functions().keys() - manifest.subscribers()
    assert deployed.grants("allUsers") == {("roles/run.invoker", name) for name in public}
    reachable = [
        n for n in deployed.functions if deployed.service(n)["ingress_settings"] == "ALLOW_ALL"
    ]
    assert set(reachable) == public
    assert deployed.outputs["webhook_url"]["value"] == "https://webhook.run.app"


def test_each_topic_is_pushed_to_its_own_function(deployed):
    pushed = {
        deployed.name_of(each["topic"]): each["push_config"][0]
        for each in deployed.all("google_pubsub_subscription")
        if each["push_config"] and "--tick" not in each["name"]
    }
    names = manifest.subscribers()
    endpoints = {topic: push["push_endpoint"] for topic, push in pushed.items()}
    assert endpoints == {f"fanline-{name}": f"https://{name}.run.app" for name in names}
    (account,) = {push["oidc_token"][0]["service_account_email"] for push in pushed.values()}
    assert deployed.grants(account) == {("roles/run.invoker", name) for name in names}


def test_the_tick_reaches_each_function_that_asks_for_it(deployed):
    (job,) = deployed.all("google_cloud_scheduler_job")
    assert job["schedule"] == f"*/{ticks.SECONDS // 60} * * * *"
    pushes = [
        each["push_config"][0]
        for each in deployed.all("google_pubsub_subscription")
        if each["topic"] == job["pubsub_target"][0]["topic_name"]
    ]
    addresses = {f"https://{name}.run.app" for name in manifest.receivers("tick")}
    assert {f"https://{name}.run.app" for name in ("webhook", "chat", "reply")} <= addresses
    assert {(each["push_endpoint"], each["oidc_token"][0]["audience"]) for each in pushes} == {
        (address + ticks.PATH, address) for address in addresses
    }


def test_no_secret_is_in_the_state(grown):
    state = json.dumps([grown.module, grown.outputs])
    secrets = re.findall(r"the-[\w-]+", json.dumps(EVERY_VARIABLE))
    assert len(secrets) == len(grown.all("google_secret_manager_secret_version")) == 6
    assert [secret for secret in secrets if secret in state] == []


def test_a_new_agent_needs_no_hcl(grown):
    topics = {each["name"] for each in grown.all("google_pubsub_topic")}
    from_webhook = grown.grants(grown.service("webhook")["service_account_email"])
    for name in NEW_AGENTS:
        assert f"fanline-{name}" in topics
        assert ("roles/pubsub.publisher", f"fanline-{name}") in from_webhook
        assert grown.service(name)["environment_variables"]["FANLINE_CURRENCY"] == "TWD"
    assert grown.secrets("tasks") == {"TODO_KEY": "fanline-todo-key"}
    delayed = grown.grants(f"fanline-tasks@{PROJECT}.iam.gserviceaccount.com")
    assert ("roles/pubsub.publisher", "fanline-tasks") in delayed
    expiring = [each for each in grown.all("google_firestore_field") if each["ttl_config"]]
    assert [each["collection"] for each in expiring] == ["rates"]


def test_a_new_public_function_needs_no_hcl_and_its_addresses_are_not_logged(grown):
    assert ("roles/run.invoker", "page") in grown.grants("allUsers")
    told = Settings.read(grown.service("github")["environment_variables"])
    assert told.address_of("page") == "https://fanline-page-123456789012.asia-east1.run.app"
    (exclusion,) = grown.all("google_logging_project_exclusion")
    assert exclusion["filter"] == (
        'log_id("run.googleapis.com/requests") AND resource.labels.service_name=("fanline-page")'
    )


def test_a_build_can_read_neither_users_files_nor_the_state(deployed):
    grants = deployed.all("google_project_iam_member")
    (reading,) = [each for each in grants if each["role"].startswith("roles/storage.")]
    buckets = {each["name"] for each in deployed.all("google_storage_bucket")}
    (source,) = {each["bucket"] for each in deployed.all("google_storage_bucket_object")}
    assert set(reading["condition"][0]["expression"].split(" && ")) == {
        f'!resource.name.startsWith("projects/_/buckets/{name}")'
        for name in buckets - {source} | {f"{PROJECT}-fanline-state"}
    }


def test_a_teardown_revokes_no_grant_that_google_made(deployed):
    grants = deployed.all("google_project_iam_member")
    to_agents = [each for each in grants if "@gcp-sa-" in each["member"]]
    assert len(to_agents) == 3 and all(each["condition"] for each in to_agents)


def test_any_agents_name_gives_valid_and_distinct_ids(grown):
    accounts = [each["account_id"] for each in grown.all("google_service_account")]
    services = [each["name"] for each in grown.functions.values()]
    for ids in (accounts, services):
        assert len(set(ids)) == len(ids)
        assert all(re.fullmatch(r"[a-z][a-z0-9-]{4,28}[a-z0-9]", each) for each in ids)


def test_an_entry_that_could_not_work_stops_the_plan(tmp_path):
    broken = {
        "Capital": {},
        "slow": {"deadline_seconds": 551},
        "late": {"wave": 7},
        "small": {"memory_mb": 256},
        "mighty": {"rights": ["store", "root"]},
        "astray": {"publishes": ["reply", "nowhere"]},
        "storeless": {"rights": ["model"]},
        "mute": {"publishes": []},
        "keyless": {"secrets": ["NOT_GIVEN"]},
    }
    kept = {name: MANIFEST["functions"][name] for name in ("webhook", "reply")}
    functions = kept | {name: {"purpose": "Broken.", **entry} for name, entry in broken.items()}
    workspace = Workspace(tmp_path, {**MANIFEST, "functions": functions})
    events = workspace.mocked(REQUIRED, "command = plan", check=False)
    errors = [event["diagnostic"]["detail"] for event in events if "diagnostic" in event]
    assert sorted(error.partition(":")[0] for error in errors) == sorted(broken)
