"""Terraform, run on a copy of the project. Google and time are always mocked; archive is real."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.terraform.runtime import ROOT

PROJECT = "my-bot-123"
REQUIRED = {
    "project_id": PROJECT,
    "line_channel_secret": "the-channel-secret",
    "line_channel_access_token": "the-channel-token",
}
MANIFEST = json.loads((ROOT / "functions" / "manifest.json").read_bytes())
MOCKS = 'mock_provider "google" {\n source = "./tests/mocks"\n}\nmock_provider "time" {}\n'

# A copy must never take an operator's own state, values or back end along.
_PRIVATE = (".terraform", ".terraform.lock.hcl", "*.tfstate*", "*.tfvars", "*.tfvars.json")
_LEFT_OUT = shutil.ignore_patterns(*_PRIVATE, "backend.tf", "build", "__pycache__")


def tool(name):
    found = shutil.which(name, path=ROOT / ".tools/terraform/bin") or shutil.which(name)
    return Path(found or pytest.skip(f"{name} is not installed; .ci/run installs it"))


def plugins():
    """Beside the program, as conda-forge has them, or where `terraform init` put them."""
    places = [tool("terraform").parent.parent / "plugins", ROOT / "terraform/.terraform/providers"]
    found = next(filter(Path.is_dir, places), None)
    return found or pytest.skip("Terraform has no providers; run `terraform init` in terraform/")


class Workspace:
    def __init__(self, root: Path, manifest=None, source=ROOT):
        """With a manifest, the functions' code is left out."""
        self.root, self.folder = root, root / "terraform"
        shutil.copytree(source / "terraform", self.folder, ignore=_LEFT_OUT)
        for name in ("main.py", "requirements.txt"):
            shutil.copy(source / name, root)
        for package in ("functions", "shared"):
            if manifest:
                (root / package).mkdir()
            else:
                shutil.copytree(source / package, root / package, ignore=_LEFT_OUT)
        if manifest:
            (root / "functions/manifest.json").write_text(json.dumps(manifest))
        self._suit_the_provider()
        self.init()

    def _suit_the_provider(self):
        """conda-forge's newest provider is from before `skip_wait`, so there that is left out."""
        versions = (each.name.split(".") for each in plugins().glob("*/hashicorp/google/*"))
        if max(tuple(map(int, each)) for each in versions) < (7, 40):
            for path in self.folder.rglob("*.tf"):
                text = re.sub(r"\n  skip_wait = true\n", "", path.read_text())
                path.write_text(text.replace('"~> 7.40"', '"~> 7.33"'))

    def init(self):
        self.terraform("init", "-backend=false", f"-plugin-dir={plugins()}")

    def zip(self, function):
        return self.folder / "build" / f"{function}.zip"

    def make_zips(self):
        """Each function's zip, by name."""
        self.mocked(
            REQUIRED, "command = plan\nplan_options {\ntarget = [data.archive_file.source]\n}"
        )
        return {path.stem: path.read_bytes() for path in self.folder.glob("build/*.zip")}

    def terraform(self, *arguments, check=True):
        return self.run("terraform", *arguments, "-no-color", check=check)

    def run(self, name, *arguments, check=True):
        environment = {
            "PATH": os.defpath,
            "HOME": str(self.root),
            "CHECKPOINT_DISABLE": "1",
            # Should a test miss the mock, the real provider fails on this and looks no further.
            "GOOGLE_CREDENTIALS": "not credentials",
            "GOGC": "400",  # A quarter less time, for a little more memory.
        }
        done = subprocess.run(
            [tool(name), *arguments],
            cwd=self.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert not (check and done.returncode), done.stdout[-6000:] + done.stderr[-6000:]
        return done

    def mocked(self, variables, run="", overrides="", check=True):
        """One run of `terraform test`, as its JSON events."""
        values = "\n".join(f"{name} = {json.dumps(value)}" for name, value in variables.items())
        test = f'{MOCKS}{overrides}\nvariables {{\n{values}\n}}\nrun "only" {{\n{run}\n}}\n'
        (self.folder / "tests/only.tftest.hcl").write_text(test)
        verbose = [] if run else ["-verbose"]
        done = self.terraform(
            "test", "-json", "-filter=tests/only.tftest.hcl", *verbose, check=check
        )
        return [json.loads(line) for line in done.stdout.splitlines()]

    def apply(self, variables):
        entries = json.loads((self.root / "functions/manifest.json").read_bytes())["functions"]
        overrides = "".join(_distinct(name, entry) for name, entry in entries.items())
        events = self.mocked(variables, overrides=overrides + _fixed(), check=False)
        # To an apply, a crowded wave is only a warning.
        errors = [str(each["diagnostic"]) for each in events if "diagnostic" in each]
        assert [each for each in errors if "are built at once" not in each] == []
        state = next(event["test_state"] for event in events if "test_state" in event)
        return Deployment(self, state["root_module"], state["outputs"])


def _override(target, **values):
    return f"override_resource {{\n target = {target}\n values = {json.dumps(values)}\n}}\n"


def _account(target, name):
    email = f"{name}@{PROJECT}.iam.gserviceaccount.com"
    path = f"projects/{PROJECT}/serviceAccounts/{email}"
    return _override(target, email=email, member=f"serviceAccount:{email}", name=path)


def module_of(name, entry):
    """The module block in waves.tf that creates this function."""
    if name in ("reply", "webhook"):
        return name
    return f"agents_{entry['wave']}" if entry.get("wave", 1) > 1 else "agents"


def _distinct(name, entry):
    """A mock gives every instance the same values, which would hide a mix-up between two."""
    wave = module_of(name, entry)
    service = {"uri": f"https://{name}.run.app", "service": f"services/{name}"}
    return _account(
        f'google_service_account.function["{name}"]', f"fn-{name.replace('_', '-')}"
    ) + _override(
        f'module.{wave}.google_cloudfunctions2_function.this["{name}"]', service_config=service
    )


def _fixed():
    names = ("build", "push", "tasks")
    return "".join(_account(f"google_service_account.{n}", f"fanline-{n}") for n in names)


@dataclass
class Deployment:
    """The state after a mocked apply."""

    workspace: Workspace
    module: dict
    outputs: dict

    @property
    def resources(self):
        modules = [self.module, *self.module["child_modules"]]
        return [each for module in modules for each in module.get("resources", [])]

    def all(self, kind):
        return [each["values"] for each in self.resources if each["type"] == kind]

    @property
    def functions(self):
        found = self.all("google_cloudfunctions2_function")
        return {each["build_config"][0]["entry_point"]: each for each in found}

    def service(self, function):
        return self.functions[function]["service_config"][0]

    def secrets(self, function):
        """Each mounted secret's id, by its environment variable."""
        mounted = self.service(function)["secret_environment_variables"] or []
        return {each["key"]: each["secret"] for each in mounted}

    def name_of(self, reference):
        """A topic's or a secret's name, from the random id that the mock gave it."""
        named = [(each["id"], each["name"]) for each in self.all("google_pubsub_topic")]
        named += [(s["id"], s["secret_id"]) for s in self.all("google_secret_manager_secret")]
        return dict(named).get(reference, reference)

    def grants(self, member):
        """Every role that a member has, each with what it is on."""
        targets = ("topic", "secret_id", "service_account_id", "service", "subscription", "name")
        targets = (*targets, "bucket")
        return {
            (grant["role"], self.name_of(next(filter(None, map(grant.get, targets)), "project")))
            for grant in (r["values"] for r in self.resources if r["type"].endswith("_iam_member"))
            if grant["member"] in (member, f"serviceAccount:{member}")
        }
