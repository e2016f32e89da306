"""The layout's rules, and that the catalogue and the manifest match the code."""

import ast
import re
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest

from shared import manifest
from shared.texts import catalogue
from tests.support.bot import clean_environment

ROOT = Path(__file__).resolve().parents[2]


def sources(*folders):
    return [path for folder in folders for path in (ROOT / folder).rglob("*.py")]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_deployed_code_imports_only_shared_and_its_own_package():
    for path in [ROOT / "main.py", *sources("functions", "shared")]:
        own = ".".join(path.relative_to(ROOT).parts[:2]) + "."
        for name in imports(path):
            forbidden = name.startswith(("infra", "tests", "benchmarks", "functions"))
            assert not forbidden or name.startswith(own), f"{path} imports {name}"


def test_each_function_is_one_package_and_one_manifest_entry():
    packages = {path.parent.name for path in (ROOT / "functions").glob("*/__init__.py")}
    assert packages == set(manifest.functions())


@pytest.mark.parametrize(
    ("function", "unwanted"),
    [
        ("webhook", ["google.cloud.firestore", "google.genai", "linebot", "pydantic"]),
        ("command", ["google.genai", "linebot"]),
    ],
)
def test_a_function_imports_no_sdk_that_it_does_not_call(function, unwanted):
    script = f"import sys, main, shared.clients.pubsub; main.{function}; print(*sys.modules)"
    environment = clean_environment(FANLINE_PROJECT="p", LINE_CHANNEL_SECRET="s")
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment)
    assert f"functions.{function}" in modules.decode().split()
    assert not set(unwanted) & set(modules.decode().split())


def test_both_languages_have_every_text_with_the_same_blanks():
    for key, versions in catalogue().items():
        chinese, english = (
            {field for _, field, *_ in Formatter().parse(v) if field} for v in versions
        )
        assert chinese == english, key
        assert not key.startswith(("button.", "length.")) or max(map(len, versions)) <= 20, key


def test_every_text_that_the_code_names_is_in_the_catalogue():
    code = "\n".join(path.read_text() for path in sources("functions", "shared", "infra"))
    named = set(re.findall(r'(?:texts|StepError|UnreadableError)\(\s*"(\w+\.\w+)"', code))
    named |= {f"notice.{name}" for name in re.findall(r'notice\((?:turn, )?"(\w+)"', code)}
    assert len(named) > 100
    assert named <= catalogue().keys()


def test_every_text_in_the_catalogue_is_used():
    """A key may be put together from its section and its name."""
    code = "\n".join(path.read_text() for path in sources("functions", "shared", "infra"))
    words = set(re.findall(r"[a-z_]+", code + manifest.PATH.read_text()))
    composed = (
        "command.kept_",
        "command.welcome_",
        "location.find_",
        "model.without_",
        "bookmarks.list_",
        "bookmarks.search_",
    )
    unused = [
        k for k in catalogue() if k.partition(".")[2] not in words and not k.startswith(composed)
    ]
    assert unused == []
