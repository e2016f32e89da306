"""The bot's own words, from one catalogue: every `texts.toml` in the project."""

import tomllib
from functools import cache
from pathlib import Path

from shared import manifest
from shared.settings import LANGUAGES


@cache
def catalogue() -> dict[str, list[str]]:
    """Each text by `section.name`, in the order of LANGUAGES."""
    merged: dict[str, list[str]] = {}
    own = sorted(manifest.PATH.parent.glob("*/texts.toml"))
    for path in [Path(__file__).with_suffix(".toml"), *own]:
        for section, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            for name, versions in entries.items():
                if merged.setdefault(f"{section}.{name}", versions) is not versions:
                    raise ValueError(f"{path} defines {section}.{name}, which exists already.")
    return merged


class Texts:
    def __init__(self, language: str) -> None:
        self._column = LANGUAGES.index(language)

    def __call__(self, key: str, /, **values: object) -> str:
        return catalogue()[key][self._column].format(**values)

    def __contains__(self, key: str) -> bool:
        return key in catalogue()
