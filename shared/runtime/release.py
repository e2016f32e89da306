"""Which code a function runs, as a hash that a checkout can be compared with."""

import hashlib
import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The files that terraform/build.tf puts in the zip.
_SUFFIXES = {".py", ".json", ".jsonl", ".toml", ".txt", ".md", ".csv", ".html"}
_LEFT_OUT = re.compile(r"(^|/)(\.|__pycache__/|tests/|test_[^/]*\.py$)")


def of(root: Path) -> str:
    """Read from the files, since a variable could be updated while the old code still serves."""
    patterns = ("main.py", "requirements.txt", "functions/**/*", "shared/**/*")
    paths = {p.relative_to(root).as_posix(): p for each in patterns for p in root.glob(each)}
    digest = hashlib.sha256()
    for name, path in sorted(paths.items()):
        if path.suffix in _SUFFIXES and not _LEFT_OUT.search(name):
            digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]


@cache
def running() -> str:
    """This process's release. Where its files can change, call this at start."""
    return of(ROOT)
