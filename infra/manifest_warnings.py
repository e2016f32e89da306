"""What the manifest allows, but its author probably did not mean."""

import json
from collections.abc import Iterator
from dataclasses import fields
from difflib import get_close_matches

from shared import manifest


def warnings() -> Iterator[str]:
    known = [each.name for each in fields(manifest.Function)]
    for name, entry in json.loads(manifest.PATH.read_bytes())["functions"].items():
        for field in (each for each in entry if each not in known):
            hint = "".join(
                f' Did you mean "{each}"?' for each in get_close_matches(field, known, 1)
            )
            yield f'{manifest.PATH.name}, entry "{name}": "{field}" is ignored.{hint}'
    owners: dict[str, str] = {}
    for name, function in manifest.read_functions().items():
        for spelling in (each for spellings in function.commands for each in spellings):
            if (owner := owners.setdefault(spelling.casefold(), name)) != name:
                yield f'{manifest.PATH.name}, entry "{name}": {spelling} goes to "{owner}" instead.'
