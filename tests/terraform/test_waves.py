"""Which functions are built together, and what an upgrade from release 1.0 does to them."""

import hashlib
import json
from collections import Counter

import pytest

from tests.terraform.workspace import MANIFEST, MOCKS, REQUIRED, Workspace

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
module "agents" {
  source = "../../modules/functions"
  build = {
    region = "asia-east1", project = "my-bot-123", account = "old", repository = "old"
    bucket = "old", object = "old", sha256 = "old"
  }
  functions = {
    for name in NAMES : name => {
      service = "fanline-${name}", purpose = "", public = false, account = "old", memory_mb = 512
      timeout_seconds = 60, concurrency = 1, min_instances = 0, max_instances = 1
      environment = {}, secrets = {}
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
    """The planned change to each function when today's Terraform meets 1.0's state."""
    own = {name: {"purpose": "The operator's."} for name in OWN_AGENTS}
    manifest = {**MANIFEST, "functions": MANIFEST["functions"] | own}
    workspace = Workspace(tmp_path_factory.mktemp("upgrade"), manifest)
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
    kind = "google_cloudfunctions2_function"
    return [each for each in plan["resource_changes"] if each["type"] == kind]


def test_an_upgrade_updates_every_agent_in_place_and_a_crowded_wave_is_a_warning(upgrade):
    actions = {each["index"]: each["change"]["actions"] for each in upgrade}
    assert len(actions) == len(upgrade)
    deployed_before = RELEASED_AGENTS + OWN_AGENTS
    assert [name for name in deployed_before if actions[name] != ["update"]] == []


def test_no_wave_has_more_than_four_builds(deployed):
    functions = [r for r in deployed.resources if r["type"] == "google_cloudfunctions2_function"]
    sizes = Counter(each["address"].split(".")[1] for each in functions)
    assert (sizes["reply"], sizes["webhook"], sizes.total()) == (1, 1, len(MANIFEST["functions"]))
    assert max(sizes.values()) <= 4


def test_every_build_carries_its_own_zips_hash(deployed, grown):
    hashes = set()
    for deployment in (deployed, grown):
        hashes.add(wanted := hashlib.sha256(deployment.workspace.zip.read_bytes()).hexdigest())
        for function in deployment.functions.values():
            variables = function["build_config"][0]["environment_variables"]
            assert variables == {"FANLINE_SOURCE_SHA256": wanted}
    assert len(hashes) == 2
