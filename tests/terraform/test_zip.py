"""The zips that Terraform builds, on a clean Python 3.13, with Terraform's variables, offline."""

import ast
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from shared import manifest
from shared.clients.line_signature import signature
from shared.runtime import release
from tests.terraform import needs, runtime
from tests.terraform.inputs import STRAY_FILES
from tests.terraform.runtime import ROOT
from tests.terraform.workspace import REQUIRED, Workspace

NO_NETWORK = ["unshare", "--map-root-user", "--net"]
SECRET = REQUIRED["line_channel_secret"]


@pytest.fixture(scope="module")
def offline(deployed, tmp_path_factory):
    """Runs the clean Python beside the unpacked zips, where the only network is loopback."""
    if not (python := runtime.find_python()):
        pytest.skip("Python 3.13 is not installed; .ci/run installs it")
    probe = [*NO_NETWORK, "true"]
    if not shutil.which("unshare") or subprocess.run(probe, timeout=60).returncode:
        pytest.skip("unshare cannot make a network namespace here")
    python, folder = runtime.build(python), tmp_path_factory.mktemp("unpacked")
    for name in deployed.functions:
        shutil.unpack_archive(deployed.workspace.zip(name), folder / name)

    def run(*arguments, input=""):
        done = subprocess.run(
            [*NO_NETWORK, python, *arguments],
            cwd=folder,
            env={"PATH": os.environ["PATH"]},
            input=input,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def served(deployed, offline):
    # Nothing here leads to a client being built, so nothing looks for credentials.
    events = '{"events": []}'
    to_webhook = [(events, {"X-Line-Signature": signature(events.encode(), SECRET)}), (events, {})]
    jobs = [
        {
            "name": name,
            "environment": deployed.service(name)["environment_variables"]
            | {variable: REQUIRED[variable.lower()] for variable in deployed.secrets(name)},
            "requests": to_webhook if name == manifest.WEBHOOK else [("{}", {})],
        }
        for name in deployed.functions
    ]
    driver = Path(__file__).with_name("offline.py")
    return json.loads(offline("-P", driver, input=json.dumps(jobs)))


def held(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_together_they_hold_the_source_byte_for_byte_and_nothing_else(deployed):
    root = deployed.workspace.root
    packaged = [*(root / "functions").rglob("*"), *(root / "shared").rglob("*")]
    wanted = {
        name: path.read_bytes()
        for path in [root / "main.py", root / "requirements.txt", *packaged]
        if path.is_file() and (name := path.relative_to(root).as_posix()) not in STRAY_FILES
    }
    found = {}
    for function in deployed.functions:
        found |= held(deployed.workspace.zip(function))
    assert found.keys() == wanted.keys()
    assert [name for name in found if found[name] != wanted[name]] == []


def test_a_functions_release_is_the_hash_of_what_its_zip_holds(deployed, tmp_path):
    root = deployed.workspace.root
    for function in deployed.functions:
        assert sorted(held(deployed.workspace.zip(function))) == release.files(root, function)
    shutil.unpack_archive(deployed.workspace.zip("weather"), tmp_path)
    assert release.of(tmp_path, "weather") == release.of(root, "weather")
    (tmp_path / "functions/weather/stations.csv").write_text("another")
    assert release.of(tmp_path, "weather") != release.of(root, "weather")


def test_editing_one_agents_file_changes_one_zip_and_times_and_modes_change_none(
    deployed, tmp_path
):
    other = Workspace(tmp_path, source=deployed.workspace.root)
    for path in tmp_path.rglob("*.py"):
        path.chmod(0o700)
        os.utime(path, (10**9, 10**9))
    with (tmp_path / "functions/weather/__init__.py").open("a") as code:
        code.write("# One line more.\n")
    zips = other.make_zips()
    assert zips.keys() == deployed.functions.keys()
    assert [n for n in zips if zips[n] != deployed.workspace.zip(n).read_bytes()] == ["weather"]


def test_what_every_function_ships_of_a_package_loads_without_the_rest_of_it(deployed, offline):
    foreign = [name for name in held(deployed.workspace.zip("webhook")) if name.endswith(".py")]
    modules = [name[:-3].replace("/", ".").removesuffix(".__init__") for name in foreign]
    assert "functions.chat" not in modules
    imports = [f"import {name}" for name in modules if name.startswith("functions.")]
    offline("-", input="\n".join(["import sys; sys.path[0] = 'webhook'", *imports]))


@pytest.mark.parametrize("name", manifest.functions())
def test_the_function_starts_serves_and_logs_plain_json(served, name):
    result = served[name]
    webhook = name == manifest.WEBHOOK
    if manifest.functions()[name].route:
        assert result["statuses"][0] in range(400, 500), result["stderr"]
        return
    assert result["statuses"] == ([200, 401] if webhook else [204]), result["stderr"]
    (line,) = map(json.loads, result["stdout"].splitlines())
    assert line.keys() == {"severity", "message", "timestamp", "function"}
    assert line["message"] == ("wrong signature" if webhook else "malformed queue message")


def test_every_import_works_even_those_made_on_first_use(offline):
    statements = {f"import {name}" for name in needs.modules()} | {
        ast.unparse(node)
        for tree in needs.modules().values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom) and "__future__" not in ast.unparse(node)
    }
    joining = "import glob, sys; sys.path[0] = 'reply'; import functions"
    joining += "; functions.__path__ = glob.glob('*/functions')"
    script = "\n".join([joining, *sorted(statements), "import shared; print(shared.__file__)"])
    assert not Path(offline("-", input=script).strip()).is_relative_to(ROOT / "shared")


def test_every_requirement_is_pinned():
    lines = [each for each in runtime.REQUIREMENTS.read_text().splitlines() if each[:1].isalnum()]
    assert [line for line in lines if "==" not in line] == []
    assert any(line.startswith("functions-framework==") for line in lines)
