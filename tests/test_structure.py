"""The layout's rules, and that the catalogue and the manifest match the code."""

import ast
import re
import subprocess
import sys
import typing
from graphlib import TopologicalSorter
from pathlib import Path
from string import Formatter

import pytest

from shared import manifest
from shared.texts import catalogue
from tests.support.bot import clean_environment
from tests.terraform import needs

ROOT = Path(__file__).resolve().parents[1]


def sources(*folders):
    return [path for folder in folders for path in (ROOT / folder).rglob("*.py")]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_deployed_code_imports_only_shared_its_own_package_and_kinds():
    for path in [ROOT / "main.py", *sources("functions", "shared")]:
        own = ".".join(path.relative_to(ROOT).parts[:2]) + "."
        for name in imports(path):
            forbidden = name.startswith(("infra", "tests", "benchmarks", "functions"))
            is_shipped = name.startswith(own) or re.match(r"functions\.\w+\.kinds\b", name)
            assert not forbidden or is_shipped, f"{path} imports {name}"


LAYERS = [
    "base settings dates text",
    "turns",
    "manifest outcomes",
    "texts arguments prompts storage",
    "tools costs capacity",
    "protocol",
    "clients",
    "runtime routing evidence",
    "conversation",
    "records",
    "context",
    "members vetting media confirmation modes",
    "briefing subject",
    "hosting",
]
"""The parts of `shared`, lowest first. Each may import only those on earlier lines."""


def test_shared_is_in_layers():
    height = {part: number for number, line in enumerate(LAYERS) for part in line.split()}
    upward = []
    for path in sources("shared"):
        own = path.relative_to(ROOT).with_suffix("").parts[1]
        used = {name.split(".")[1] for name in imports(path) if name.startswith("shared.")}
        upward += [f"{path} imports {p}" for p in used - {own} if height[p] >= height[own]]
    assert upward == []


def test_no_modules_import_each_other_in_a_cycle():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in sources("functions", "shared")
    }
    graph = {
        module: {name if name in paths else name.rpartition(".")[0] for name in imports(path)}
        for module, path in paths.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) > len(paths)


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


def in_templates():
    html = "".join(path.read_text() for path in ROOT.glob("functions/**/*.html"))
    return set(re.findall(r"""texts\(['"](\w+\.\w+)['"]""", html))


def test_every_text_that_the_code_names_is_in_the_catalogue():
    code = "\n".join(path.read_text() for path in sources("functions", "shared", "infra"))
    named = set(re.findall(r'(?:texts|StepError|UnreadableError)\(\s*"(\w+\.\w+)"', code))
    named |= {f"notice.{name}" for name in re.findall(r'notice\((?:turn, )?"(\w+)"', code)}
    assert len(named) > 100
    assert named | in_templates() <= catalogue().keys()


def strings(path):
    """Each string in a file as a pattern, in which an f-string's blanks match any one name."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield re.escape(node.value)
        elif isinstance(node, ast.JoinedStr):
            yield "".join(
                re.escape(part.value) if isinstance(part, ast.Constant) else r"([\w@]+)"
                for part in node.values
            )


def unused(keys):
    """A key is used if the code spells it out, or builds it in its section from a word it has."""
    found = {each for path in sources("functions", "shared", "infra") for each in strings(path)}
    words = {*found, *re.findall(r"\w+", manifest.PATH.read_text())}
    templates = [each for each in found if re.match(r"[a-z]+\\\.", each) and "([" in each]
    templates.append(r"notice\.(\w+)")

    def built(key):
        matches = filter(None, (re.fullmatch(template, key) for template in templates))
        return any(words.issuperset(match.groups()) for match in matches)

    return [key for key in keys if re.escape(key) not in found and not built(key)]


def test_every_text_in_the_catalogue_is_used():
    assert unused(catalogue().keys() - in_templates()) == []


def test_the_check_for_unused_texts_notices_them():
    made_up = ["nonsense.title", "memory.nonsense", "sky.nonsense_rain"]
    assert unused(made_up) == made_up


GENERIC = sources("shared", "functions/webhook", "functions/reply")
ALSO_SOMETHING_ELSE = {
    "location": "LINE's name for a kind of message and of action, and an HTTP header",
    "command": "the name of a function in shared.routing",
    "bookmarks": "a collection",
    "check": "a stage of a probe, and a kind of write",
    "quote": "a kind of input in the manifest",
}


def test_generic_code_names_no_agent():
    agents = set(manifest.subscribers()) - {manifest.REPLY}
    for path in GENERIC:
        tree = ast.parse(path.read_text())
        html = {"content"} if path.name == "forwarding.py" else set()  # A meta tag's attribute.
        assert not {*strings(path)} & (agents - ALSO_SOMETHING_ELSE.keys() - html), path
        assert not needs.literal_agents(tree), path


def test_only_the_arguments_module_looks_up_a_steps_arguments():
    for path in sources("functions", "shared"):
        looked_up = re.search(r"\.args(\[|\.get\()|in \w+\.args\b", path.read_text())
        assert not looked_up or path.name == "arguments.py", path


def test_the_manifest_lists_every_collection():
    assert manifest.collections().keys() == needs.collections().keys()


@pytest.mark.parametrize("kind", typing.get_args(manifest.Input))
def test_one_agent_receives_each_kind_of_input(kind):
    assert sum(kind in each.receives for each in manifest.functions().values()) == 1


def test_the_manifests_command_fields_name_the_entrys_own_commands():
    for each in manifest.functions().values():
        listed = each.open_to_all + each.takes_quote + each.in_history + each.for_operators
        assert {*listed, *each.whole_word} <= {spellings[0] for spellings in each.commands}
