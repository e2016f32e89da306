"""The bucket as a folder in the data folder."""

import os
import tempfile
from pathlib import Path

from shared.storage.bucket import is_current, is_mark


class FolderBucket:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def create(self, name: str, data: bytes) -> bool:
        """The file appears whole or not at all, whichever processes write it."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self._folder.parent) as draft:
            draft.write(data)
            draft.flush()
            try:
                os.link(draft.name, self._folder / name)
            except FileExistsError:
                return False
        return True

    def read(self, name: str) -> bytes | None:
        try:
            return (self._folder / name).read_bytes()
        except FileNotFoundError:
            return None

    def delete(self, name: str) -> None:
        (self._folder / name).unlink(missing_ok=True)

    def marks(self) -> list[str]:
        return sorted(path.name for path in self._folder.glob("*") if is_mark(path.name))

    def names(self) -> list[str]:
        return sorted(path.name for path in self._folder.glob("*") if not is_mark(path.name))

    def expire(self, now: float) -> None:
        """Delete expired files, as the bucket's lifecycle rule does in a deployment."""
        for name in self.names():
            if not is_current(name, now):
                self.delete(name)
