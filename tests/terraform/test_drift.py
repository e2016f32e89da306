"""What the code uses against what Terraform provides. More or less on either side fails."""

import ast
import re
from dataclasses import fields, replace

import pytest

from functions.reply.decide import STEP_ALLOWANCE_SECONDS
from infra.checks.project import SUBSCRIPTION
from shared import manifest
from shared.clients.firestore import TTL_FIELD
from shared.hosting.worker import MAX_ATTEMPTS
from shared.protocol.messages import STALE_SECONDS
from shared.settings import Settings, variable_names
from tests.terraform import needs
from tests.terraform.inputs import ADDRESSES, SETTINGS
from tests.terraform.needs import Needs
from tests.terraform.runtime import ROOT
from tests.terraform.workspace import PROJECT

PUBLISHER = "roles/pubsub.publisher"
TASKS_ACCOUNT = f"fanline-tasks@{PROJECT}.iam.gserviceaccount.com"
BUCKET = f"{PROJECT}-fanline-files"
GRANTS_FOR = {
    "files": {("roles/storage.objectUser", BUCKET)},
    "read_files": {("roles/storage.objectViewer", BUCKET)},
    "store": {("roles/datastore.user", "project")},
    "model": {("roles/aiplatform.user", "project")},
    "delay": {
        ("roles/cloudtasks.enqueuer", "fanline-delays"),
        ("roles/iam.serviceAccountUser", f"projects/{PROJECT}/serviceAccounts/{TASKS_ACCOUNT}"),
    },
}


def test_every_package_is_deployed(deployed):
    packages = {path.parent.name for path in (ROOT / "functions").glob("*/__init__.py")}
    assert set(deployed.functions) == packages


def test_every_agent_that_the_code_names_has_a_topic(deployed):
    named = set().union(*map(needs.agents_named, needs.modules().values()))
    topics = {each["name"] for each in deployed.all("google_pubsub_topic")}
    assert {"chat", "content", "memory"} <= named
    assert set(map(manifest.topic, named)) <= topics


@pytest.mark.parametrize("name", manifest.functions())
def test_the_manifest_lists_the_secrets_that_a_function_reads(name):
    assert set(manifest.functions()[name].secrets) == Needs(name).secrets


@pytest.mark.parametrize("name", manifest.functions())
def test_a_function_is_granted_what_its_code_uses_and_no_more(deployed, name):
    used, secrets = Needs(name), deployed.secrets(name)
    assert set(secrets) == used.secrets - {"GITHUB_TOKEN", "OPEN_METEO_API_KEY"}
    wanted = {("roles/secretmanager.secretAccessor", secret) for secret in secrets.values()}
    wanted |= {(PUBLISHER, manifest.topic(each)) for each in used.published}
    wanted = wanted.union(*(GRANTS_FOR[right] for right in used.rights))
    assert deployed.grants(deployed.service(name)["service_account_email"]) == wanted


def test_delayed_tasks_may_publish_where_the_code_sends_them(deployed):
    targets = set().union(*(Needs(name).scheduled for name in manifest.functions()))
    # `doctor` has each function that sets timers send one to itself.
    targets |= {name for name in manifest.subscribers() if "delay" in Needs(name).rights}
    account = deployed.service("reply")["environment_variables"]["FANLINE_TASKS_ACCOUNT"]
    assert account.partition("@")[0] in [
        a["account_id"] for a in deployed.all("google_service_account")
    ]
    assert deployed.grants(account) == {(PUBLISHER, manifest.topic(each)) for each in targets}


def test_every_collection_is_set_up_and_the_expiring_ones_expire(deployed):
    configured = {
        (each["collection"], each["field"], bool(each["ttl_config"]))
        for each in deployed.all("google_firestore_field")
    }
    stored = needs.collections()
    expiring = {(name, TTL_FIELD, True) for name, expires in stored.items() if expires}
    assert configured == expiring | {(name, "body", False) for name in stored}


def test_terraforms_defaults_are_the_codes(deployed):
    given = Settings.read(deployed.service("chat")["environment_variables"])
    url = "https://fanline-media-123456789012.asia-east1.run.app"
    assert given.address_of("media") == url
    assert replace(given, addresses=(), backup_days=0) == Settings(
        project=PROJECT, bucket=BUCKET, public_url=url
    )


def test_each_variable_reaches_its_setting(grown):
    given = Settings.read(grown.service("github")["environment_variables"])
    wanted = {name: tuple(v) if isinstance(v, list) else v for name, v in SETTINGS.items()}
    wanted |= {name: f"https://{name}.example" for name in ADDRESSES.values()}
    assert given == Settings(project=PROJECT, bucket=BUCKET, addresses=given.addresses, **wanted)


def test_terraform_can_give_every_setting_and_secret(grown):
    given = {"FANLINE_PUBLIC_URL"}  # Only with a function that serves the files.
    for name in grown.functions:
        given |= {*grown.service(name)["environment_variables"], *grown.secrets(name)}
    assert set(variable_names()) <= given


def test_numbers_have_the_same_range_in_both():
    hcl = (ROOT / "terraform/settings.tf").read_text()
    ranges = re.findall(r"var\.(\w+) >= ([\d.]+) && var\.\1 <= ([\d.]+)( && floor)?", hcl)
    described = {
        name: f"a {'whole ' if whole else ''}number from {low} to {high}"
        for name, low, high, whole in ranges
    }
    expected = {each.name: each.metadata["kind"].expected for each in fields(Settings)}
    assert described == {name: text for name, text in expected.items() if "number from" in text}


def test_no_function_is_given_a_reserved_variable_or_a_secret_in_the_open(grown):
    reserved = re.compile(r"PORT|K_\w+|FUNCTION_\w+|X_GOOGLE_\w+|\w+_(SECRET|TOKEN|KEY)")
    for name in grown.functions:
        assert not any(map(reserved.fullmatch, grown.service(name)["environment_variables"]))


def test_the_queue_outlasts_the_codes_own_limits(deployed):
    subscriptions = {each["name"]: each for each in deployed.all("google_pubsub_subscription")}
    assert subscriptions.pop(SUBSCRIPTION)["push_config"] in (None, [])
    for each in (subscriptions[manifest.topic(name)] for name in manifest.subscribers()):
        assert each["dead_letter_policy"][0]["max_delivery_attempts"] >= 4 * MAX_ATTEMPTS
        assert int(each["message_retention_duration"].removesuffix("s")) > STALE_SECONDS
        assert each["ack_deadline_seconds"] < STEP_ALLOWANCE_SECONDS


def test_the_alerts_match_lines_that_the_code_logs(grown):
    lists = re.findall(
        r"jsonPayload\.message=\((.+?)\)", str(grown.all("google_monitoring_alert_policy"))
    )
    awaited = set(re.findall(r'"([^"]+)"', " ".join(lists)))
    written = {
        node.value
        for tree in needs.modules().values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant)
    }
    assert {"answer undelivered", "model credit used up", "tick failed"} <= awaited <= written
