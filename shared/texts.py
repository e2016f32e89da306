"""The bot's own words, from the catalogue in `texts.toml`."""

import tomllib
from functools import cache
from pathlib import Path

from shared.settings import LANGUAGES


@cache
def catalogue() -> dict[str, list[str]]:
    """Each text by `section.name`, in the order of LANGUAGES."""
    sections = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        f"{section}.{name}": versions
        for section, entries in sections.items()
        for name, versions in entries.items()
    }


class Texts:
    def __init__(self, language: str) -> None:
        self._column = LANGUAGES.index(language)

    def __call__(self, key: str, /, **values: object) -> str:
        return catalogue()[key][self._column].format(**values)

    def __contains__(self, key: str) -> bool:
        return key in catalogue()
