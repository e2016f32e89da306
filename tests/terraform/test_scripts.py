"""The bootstrap and Cloud Build scripts, with programs that record in place of the real ones."""

import os
import re
import shutil
import subprocess
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.terraform.runtime import ROOT
from tests.terraform.workspace import PROJECT

CLOUD_BUILD = {"extra": "", "python_version": "3.13", "sys_platform": "linux"}
VALUES = 'line_channel_secret = "the-$ecret"\n'
GCLOUD = """
echo "$*" >>"$HOME/calls"
case "$*" in
  *add-iam-policy-binding*) [ -e "$HOME/lagged" ] || { touch "$HOME/lagged"; exit 1; } ;;
  *" describe "*) [ -e "$HOME/made-$1" ] ;;
  *" create "*) mkdir "$HOME/made-$1" ;;
  "secrets versions access"*) cat "$HOME/version" ;;
  "secrets versions add"*) cp "${5#--data-file=}" "$HOME/version" ;;
esac
"""
TERRAFORM = """
echo "$*" >>"$HOME/calls"
[ "$1" != "${FAIL_AT:-}" ] || exit 1
mkdir -p .terraform/providers
for each; do
  case "$each" in -var-file=*) cp "${each#-var-file=}" "$HOME/values" ;; esac
done
"""


class Shell:
    def __init__(self, home):
        self.home, self.project = home, home / "project"
        for script in ("infra/bootstrap.sh", "terraform/cloudbuild.sh"):
            (self.project / script).parent.mkdir(parents=True)
            shutil.copy(ROOT / script, self.project / script)
        for folder in ("bin", "tmp"):
            (home / folder).mkdir()
        for name, script in {"gcloud": GCLOUD, "terraform": TERRAFORM, "sleep": ""}.items():
            (home / "bin" / name).write_text(f"#!/bin/sh\n{script}")
            (home / "bin" / name).chmod(0o755)

    def run(self, *command, **variables):
        """The exit status, and the calls that were made."""
        (self.home / "calls").write_text("")
        folders = {"HOME": self.home, "TMPDIR": self.home / "tmp"}
        done = subprocess.run(
            ["sh", *command],
            cwd=self.project,
            env={"PATH": f"{self.home}/bin:{os.defpath}", **folders, **variables},
            capture_output=True,
            text=True,
            timeout=60,
        )
        calls = (self.home / "calls").read_text()
        assert "$ecret" not in done.stdout + done.stderr + calls
        return done.returncode, calls.splitlines()


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


def test_bootstrap_makes_what_cloud_build_names_and_is_safe_to_repeat(shell):
    values = shell.project / "terraform/terraform.tfvars"
    values.write_text(VALUES)
    status, calls = shell.run("infra/bootstrap.sh", PROJECT)
    assert status == 0
    assert all(f"--project={PROJECT}" in call for call in calls)
    bucket, account, secret = re.findall(r" create (\S+)", "\n".join(calls))
    build = (ROOT / "cloudbuild.yaml").read_text()
    assert f"/serviceAccounts/{account}@" in build and f"/secrets/{secret}/" in build
    assert bucket == f"gs://{PROJECT}-fanline-state"
    assert f'"{PROJECT}-fanline-state"' in (shell.project / "terraform/backend.tf").read_text()

    status, calls = shell.run("infra/bootstrap.sh", PROJECT)
    assert (status, [call for call in calls if re.search(" (create|add) ", call)]) == (0, [])

    values.write_text(VALUES + 'language = "en"\n')
    shell.run("infra/bootstrap.sh", PROJECT)
    assert (shell.home / "version").read_text() == values.read_text()


@pytest.mark.parametrize("arguments", [[], ["My Bot"], [PROJECT]])
def test_bootstrap_changes_nothing_without_a_project_and_values(shell, arguments):
    assert shell.run("infra/bootstrap.sh", *arguments) == (2, [])


def test_a_build_applies_the_plan_that_it_made_and_leaves_no_secret(shell):
    status, (init, plan, apply) = shell.run(
        "terraform/cloudbuild.sh", "apply", PROJECT, TFVARS=VALUES
    )
    assert status == 0
    assert f"bucket={PROJECT}-fanline-state" in init
    assert 'backend "gcs"' in (shell.project / "terraform/backend.tf").read_text()
    assert plan.endswith(f"-out={apply.split()[-1]}")
    assert (shell.home / "values").read_text().strip() == VALUES.strip()
    assert list((shell.home / "tmp").iterdir()) == []


@pytest.mark.parametrize(("action", "fail_at", "status"), [("plan", "", 0), ("apply", "plan", 1)])
def test_a_build_applies_nothing_when_asked_to_plan_or_the_plan_fails(
    shell, action, fail_at, status
):
    result = shell.run("terraform/cloudbuild.sh", action, PROJECT, TFVARS=VALUES, FAIL_AT=fail_at)
    assert (result[0], [call.split()[0] for call in result[1]]) == (status, ["init", "plan"])


def test_the_check_step_hands_terraform_on_to_the_tests(shell):
    status, calls = shell.run("terraform/cloudbuild.sh", "check")
    assert (status, [call.split()[0] for call in calls]) == (0, ["fmt", "init", "validate"])
    assert {path.name for path in (shell.project / ".tools/terraform").iterdir()} == {
        "bin",
        "plugins",
    }


def test_the_build_tests_first_and_only_its_last_step_has_the_secrets():
    build = (ROOT / "cloudbuild.yaml").read_text()
    assert re.findall(r"- id: (\S+)", build) == ["check-terraform", "test", "deploy"]
    assert "waitFor" not in build and "logging: CLOUD_LOGGING_ONLY" in build
    assert build.index("secretEnv") > build.index("- id: deploy")


def test_the_builds_test_step_can_install_only_pinned_versions():
    assert (
        "PIP_CONSTRAINT=/workspace/requirements-dev.txt" in (ROOT / "cloudbuild.yaml").read_text()
    )
    pins = (ROOT / "requirements.txt").read_text() + (ROOT / "requirements-dev.txt").read_text()
    pinned = set(map(canonicalize_name, re.findall(r"^([\w.-]+)==", pins, re.MULTILINE)))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    assert {Requirement(each).name for each in project["build-system"]["requires"]} <= pinned
    waiting, needed = list(project["project"]["optional-dependencies"]["dev"]), set()
    while waiting:
        requirement = Requirement(waiting.pop())
        name, marker = canonicalize_name(requirement.name), requirement.marker
        if name not in needed and (not marker or marker.evaluate(CLOUD_BUILD)):
            needed.add(name)
            waiting += metadata.requires(name) or []
    assert needed - pinned == set()


def test_the_deploy_account_may_create_service_agents_and_a_plan_is_shown(shell):
    (shell.project / "terraform/terraform.tfvars").write_text(VALUES)
    _, calls = shell.run("infra/bootstrap.sh", PROJECT)
    assert any("--role=roles/workloadidentity.admin" in call for call in calls)
    for name in ("infra/bootstrap.sh", "cloudbuild.yaml"):
        assert re.findall(r"gcloud (\w+ )?builds submit", (ROOT / name).read_text()) == ["beta "]
