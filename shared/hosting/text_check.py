"""Checks the catalogue as a function starts.

Every function reads every agent's `texts.toml`, so one slip there would silence the whole bot. A
function that fails to start fails its deployment instead, and the old code keeps serving.
"""

import tomllib

from shared import manifest
from shared.settings import LANGUAGES
from shared.texts import catalogue


def check() -> None:
    try:
        texts = catalogue()
    except (tomllib.TOMLDecodeError, UnicodeError, AttributeError):
        _name_the_file()
        raise
    for key, versions in texts.items():
        complete = isinstance(versions, list) and len(versions) == len(LANGUAGES)
        if not complete or not all(isinstance(each, str) for each in versions):
            raise ValueError(f"In texts.toml, {key} must list one text for each of {LANGUAGES}.")


def _name_the_file() -> None:
    for path in manifest.PATH.parent.glob("*/texts.toml"):
        try:
            sections = tomllib.loads(path.read_text(encoding="utf-8"))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        if not all(isinstance(each, dict) for each in sections.values()):
            raise ValueError(f"{path}: every text must be under a [section].") from None
