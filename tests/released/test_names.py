"""A program written against release 151b50a still finds every name, with the same parameters."""

import dataclasses
import importlib
import inspect
import re
import subprocess
import sys
from functools import reduce
from pathlib import Path

import pytest

from shared import moved
from tests.core.test_structure import ROOT, imports, sources

LINES = Path(__file__).with_name("names.txt").read_text().splitlines()[1:]
MODULES = sorted({line.partition(":")[0] for line in LINES})


@pytest.mark.parametrize("path", MODULES)
def test_a_released_module_has_its_names_and_their_parameters(path):
    module = importlib.import_module(path)
    for line in (each for each in LINES if each.startswith(f"{path}:")):
        name, listed = re.fullmatch(r".*:([\w.]+)(?:\((.*)\))?", line).groups()
        found = reduce(getattr, name.split("."), module)
        if listed is None:
            continue
        released = listed.split(", ") if listed else []
        now = [p for p in inspect.signature(found).parameters.values() if p.name != "self"]
        assert [p.name for p in now[: len(released)]] == released, line
        added = now[len(released) :]
        assert all(p.default is not p.empty or p.kind is p.VAR_KEYWORD for p in added), line


def test_an_old_path_gives_the_very_same_module_and_classes():
    from shared import fetch, store
    from shared.clients import fetch as new_fetch
    from shared.storage.store import IndexFields

    assert fetch is new_fetch
    assert store.Filing is IndexFields
    assert dataclasses.astuple(store.Filing(1.0)) == (1.0, "", ())


def test_old_paths_work_as_the_first_import_of_a_process():
    script = (
        "from shared.lasting.facts import Fact; from shared.lasting import Lasting, lists\n"
        "from shared.media import load; from shared.routing.folding import clip\n"
        "import shared.routing.links; from shared import routing\n"
        "print(shared.routing.links.host('https://a.tw/'), routing.route('台北天氣')[0].agent)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert printed == "a.tw weather\n"


def test_the_project_itself_uses_no_old_path():
    old = {*moved.MODULES, *(f"{m}.{name}" for m, names in moved.NAMES.items() for name in names)}
    for path in sources("functions", "shared", "infra", "benchmarks"):
        assert not [n for n in imports(path) if {n, n.rpartition(".")[0]} & old], path
