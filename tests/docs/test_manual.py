"""The manual's tables and examples, checked against the code."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from infra import cli
from shared import manifest
from shared.routing.commands import commands
from shared.settings import Settings, variable_names
from tests.support.bot import PATIENCE_SECONDS, clean_environment
from tests.support.dropped_in import from_the_manual
from tests.support.stored import COLLECTIONS

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]


def rows(page, heading=""):
    """The table rows under a heading whose first cell is code, as lists of cells."""
    text = (ROOT / "docs" / page).read_text()
    if heading:
        text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    lines = (line for line in text.splitlines() if line.startswith("| `"))
    return [[cell.strip().replace("`", "") for cell in line.split("|")[1:-1]] for line in lines]


def test_the_settings_page_has_every_setting_with_its_default():
    documented = {variable: default for variable, default, _ in rows("settings.md")}
    assert documented.keys() == variable_names().keys()
    assert Settings.read(documented) == Settings()
    for each in fields(Settings):
        assert bool(documented[each.metadata["variable"]]) == (
            each.default not in ("", (), None)
        ), each.name


def test_the_command_table_has_every_spelling():
    documented = [re.findall(r"[/@][\w-]+", row[0]) for row in rows("using.md", "Commands")]
    assert sorted(documented) == sorted(list(command.spellings) for command in commands())


def test_the_architecture_page_has_every_function_and_collection():
    assert [row[0] for row in rows("architecture.md", "Functions")] == list(manifest.functions())
    expiring = {row[0]: row[2] != "never" for row in rows("architecture.md", "Storage")}
    assert expiring == COLLECTIONS


def test_every_fanline_command_and_flag_is_in_the_manual():
    manual = "\n".join(page.read_text() for page in PAGES)
    for name, parser in cli.parser()._subparsers._group_actions[0].choices.items():
        assert re.search(rf"(fanline|\./run) {name}", manual), name
        for flag in re.findall(r"--[a-z-]+", parser.format_usage()):
            assert flag in manual, f"{name} {flag}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_following_the_page_adds_an_agent_that_answers(tmp_path):
    files, entry = from_the_manual()
    for package in ("functions", "shared", "infra"):
        shutil.copytree(ROOT / package, tmp_path / package)
    (tmp_path / "functions" / "scores").mkdir()
    for name, code in files.items():
        (tmp_path / "functions" / name).write_text(code)
    listed = json.loads(manifest.PATH.read_text())
    listed["functions"] |= entry
    (tmp_path / "functions" / "manifest.json").write_text(json.dumps(listed))

    printed = subprocess.check_output(
        [sys.executable, "-m", "infra", "ask", "/score darts 180", "/help"],
        cwd=tmp_path,
        env=clean_environment(),
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert "darts: 180" in printed
    assert "/score /得分" in printed
