"""Which functions are built together, and what an upgrade from an earlier release does to them."""

import hashlib
import json
import re
from collections import Counter
from pathlib import Path

import pytest

from infra.checks.probe_findings import address
from shared import manifest
from tests.terraform.runtime import ROOT
from tests.terraform.workspace import MANIFEST, MOCKS, REQUIRED, Workspace

FUNCTION = "google_cloudfunctions2_function"
RELEASED_AGENTS = [
    *("command", "chat", "content", "vision", "voice", "location", "weather"),
    *("github", "planner", "quote", "notes", "bookmarks", "memory"),
]
OWN_AGENTS = ["abacus", "dice", "lottery", "stocks", "zodiac"]
"""An operator's additions, which have no wave and no `moved` block."""

# The addresses that release 1.0 gave its agents, with the arguments that cannot change in place.
# Without `required_providers`, Terraform would not use the mock here.
RELEASED = """
terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}
resource "google_project_iam_member" "service_agent" {
  for_each = toset(["pubsub"])
  project = "my-bot-123"
  role = "roles/pubsub.serviceAgent"
  member = "serviceAccount:service-1@gcp-sa-pubsub.iam.gserviceaccount.com"
}
module "agents" {
  source = "../../modules/functions"
  build = {
    region = "asia-east1", project = "my-bot-123", account = "old", repository = "old"
    bucket = "old"
  }
  functions = {
    for name in NAMES : name => {
      service = "fanline-${name}", purpose = "", public = false, account = "old", memory_mb = 512
      timeout_seconds = 60, concurrency = 1, min_instances = 0, max_instances = 1
      environment = {}, secrets = {}, object = "old", sha256 = "old"
    }
  }
}
"""
UPGRADE = """
run "released" {
  state_key = "deployment"
  module { source = "./tests/released" }
}
run "upgrade" {
  state_key = "deployment"
  command = plan
  expect_failures = [check.waves_are_small]
}
"""


@pytest.fixture(scope="module")
def upgrade(tmp_path_factory):
    """The planned changes when today's Terraform meets 1.0's state."""
    own = {name: {"purpose": "The operator's."} for name in OWN_AGENTS}
    grown = {**MANIFEST, "functions": MANIFEST["functions"] | own}
    workspace = Workspace(tmp_path_factory.mktemp("upgrade"), grown)
    tests = workspace.folder / "tests"
    (tests / "released").mkdir()
    names = json.dumps(RELEASED_AGENTS + OWN_AGENTS)
    (tests / "released/main.tf").write_text(RELEASED.replace("NAMES", names))
    values = "".join(f'{name} = "{value}"\n' for name, value in REQUIRED.items())
    (tests / "upgrade.tftest.hcl").write_text(f"{MOCKS}variables {{\n{values}}}\n{UPGRADE}")
    workspace.init()
    done = workspace.terraform("test", "-json", "-verbose", "-filter=tests/upgrade.tftest.hcl")
    events = map(json.loads, done.stdout.splitlines())
    (plan,) = [event["test_plan"] for event in events if "test_plan" in event]
    return plan["resource_changes"]


def test_an_upgrade_updates_every_agent_in_place_and_a_crowded_wave_is_a_warning(upgrade):
    functions = [each for each in upgrade if each["type"] == FUNCTION]
    actions = {each["index"]: each["change"]["actions"] for each in functions}
    assert len(actions) == len(functions)
    deployed_before = RELEASED_AGENTS + OWN_AGENTS
    assert [name for name in deployed_before if actions[name] != ["update"]] == []


def test_an_upgrade_lets_go_of_googles_own_grant_without_revoking_it(upgrade):
    (grant,) = [each for each in upgrade if each["name"] == "service_agent"]
    assert grant["change"]["actions"] == ["forget"]


def test_an_upgrade_from_the_last_release_destroys_nothing_that_holds_data_or_serves(deployed):
    """A mocked provider replaces nothing, so the arguments that would force that are compared."""
    released = json.loads(Path(__file__).with_name("released_1.1.json").read_text())
    today = {each["address"]: each["values"] for each in deployed.resources}
    moves = dict(
        re.findall(r"from = (.+)\n  to   = (.+)", (ROOT / "terraform/moved.tf").read_text())
    )
    today |= {old: today[new] for old, new in moves.items() if new in today}
    kept = {
        address: {key: today[address][key] for key in fixed} for address, fixed in released.items()
    }
    assert kept == released and len(released) == 24


def test_no_wave_that_the_manifest_chooses_has_more_than_four_builds(deployed):
    functions = [each for each in deployed.resources if each["type"] == FUNCTION]
    sizes = Counter(each["address"].split(".")[1] for each in functions)
    assert (sizes["reply"], sizes["webhook"], sizes.total()) == (1, 1, len(MANIFEST["functions"]))
    assert max(size for wave, size in sizes.items() if wave != "agents") <= 4


def test_doctor_knows_each_functions_address(deployed):
    addresses = {each["address"] for each in deployed.resources}
    assert set(map(address, manifest.functions())) <= addresses


def test_every_build_carries_its_own_zips_hash(deployed):
    objects = {
        each["name"]: each["source"] for each in deployed.all("google_storage_bucket_object")
    }
    for name, function in deployed.functions.items():
        wanted = hashlib.sha256(deployed.workspace.zip(name).read_bytes()).hexdigest()
        (build,) = function["build_config"]
        assert build["environment_variables"] == {"FANLINE_SOURCE_SHA256": wanted}
        uploaded = build["source"][0]["storage_source"][0]["object"]
        assert wanted in uploaded and objects[uploaded].endswith(f"/{name}.zip")
