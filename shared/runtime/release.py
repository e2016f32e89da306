"""Which code a function runs, as a hash that a checkout can be compared with."""

import hashlib
import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The files that terraform/sources.tf puts in a function's zip.
_SOURCE = re.compile(r"\.(py|json|jsonl|toml|txt|md|csv|html|css|js|svg)$")
_STRAY = re.compile(r"/(\.|__pycache__/|tests/|test_[^/]*\.py$)")
_OWN = re.compile(r"functions/([^/]+)/(?!kinds\.py$|kinds/|texts\.toml$)")


def files(root: Path, function: str) -> list[str]:
    patterns = ("main.py", "requirements.txt", "functions/**/*", "shared/**/*")
    names = (path.relative_to(root).as_posix() for each in patterns for path in root.glob(each))
    source = (name for name in names if _SOURCE.search(name) and not _STRAY.search(name))
    return sorted(name for name in source if not (own := _OWN.match(name)) or own[1] == function)


def of(root: Path, function: str) -> str:
    """Read from the files, since a variable could be updated while the old code still serves."""
    digest = hashlib.sha256()
    for name in files(root, function):
        digest.update(name.encode() + hashlib.sha256((root / name).read_bytes()).digest())
    return digest.hexdigest()[:12]


@cache
def running(function: str) -> str:
    """This process's release. Where its files can change, call this at start."""
    return of(ROOT, function)
