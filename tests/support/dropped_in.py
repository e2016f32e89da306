"""An operator's own agent, added to the staged bot as the manual says: a folder and an entry."""

import contextlib
import json
import re
import sys
from pathlib import Path

import functions
from shared import manifest, texts
from shared.records import kinds
from shared.routing.commands import commands

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "adding-an-agent.md"


def from_the_manual():
    """The example's files by path, and its manifest entry."""
    page = MANUAL.read_text()
    files = dict(re.findall(r"`functions/(\S+\.py)`:\n\n```python\n(.*?)```", page, re.DOTALL))
    return files, json.loads("{" + re.search(r"```json\n(.*?)```", page, re.DOTALL)[1] + "}")


@contextlib.contextmanager
def dropped_in(folder, monkeypatch, files, entries):
    for package in manifest.PATH.parent.iterdir():
        if package.is_dir():
            (folder / package.name).symlink_to(package)
    for name, code in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(code)
    listed = json.loads(manifest.PATH.read_text())
    listed["functions"] |= entries
    (folder / "manifest.json").write_text(json.dumps(listed))
    with monkeypatch.context() as patch:
        patch.setattr(manifest, "PATH", folder / "manifest.json")
        patch.setattr(functions, "__path__", [*functions.__path__, str(folder)])
        _forget(entries)
        yield
    _forget(entries)


def _forget(entries):
    for cached in (manifest.functions, commands, kinds.kinds_of, texts.catalogue):
        cached.cache_clear()
    for name in list(sys.modules):
        if name.startswith(tuple(f"functions.{each}" for each in entries)):
            del sys.modules[name]
