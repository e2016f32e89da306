"""Which functions have been edited since they were last looked at."""

import contextlib
import importlib.util
from collections.abc import Collection
from pathlib import Path

EVERY_FUNCTION = "*"


class Edits:
    def __init__(self, root: Path, functions: Collection[str]) -> None:
        self._root = root
        self._functions = functions
        self._seen = self._look()

    def take(self) -> set[str]:
        """The edited functions' names, with EVERY_FUNCTION for a file that they share."""
        before, self._seen = self._seen, self._look()
        changed = {path for path, _ in before.items() ^ self._seen.items()}
        for path in changed:
            # Python checks bytecode by size and whole seconds, so it can miss a quick edit.
            if path.suffix == ".py":
                with contextlib.suppress(OSError):
                    Path(importlib.util.cache_from_source(str(path))).unlink()
        return {self._owner(path) for path in changed}

    def _owner(self, path: Path) -> str:
        folder, name, *_ = path.relative_to(self._root).parts
        return name if folder == "functions" and name in self._functions else EVERY_FUNCTION

    def _look(self) -> dict[Path, tuple[int, int]]:
        found = {}
        for path in (*self._root.glob("functions/**/*"), *self._root.glob("shared/**/*")):
            scratch = path.name.startswith((".", "#")) or path.name.endswith("~")
            if not scratch and "__pycache__" not in path.parts and path.is_file():
                # Editors save by renaming, so a file can vanish.
                with contextlib.suppress(FileNotFoundError):
                    status = path.stat()
                    found[path] = (status.st_mtime_ns, status.st_size)
        return found
