"""`fanline restore`."""

import argparse
import contextlib
from datetime import datetime

from infra import terminal
from infra.backup import places
from infra.backup.file import Contents
from infra.backup.restoring import Fate, Restoring
from infra.errors import OperatorError
from shared.base import codec

_WORDS: dict[Fate, str] = {
    "restored": "restored",
    "replaced": "replaced",
    "same": "there already",
    "forgotten": "left out, because of a /forget or an unsend",
    "expired": "left out, because they have expired",
    "differs": "left as they are, because they were changed or deleted since; see --overwrite",
    "too large": "NOT restored, because the store would refuse their size",
}


def run(arguments: argparse.Namespace) -> int:
    with contextlib.closing(Contents(arguments.file)) as contents:
        if unknown := ", ".join(sorted(contents.unknown_kinds)):
            terminal.show(f"No agent here knows {unknown}. Those records are kept as they are.")
        with places.opened(arguments, create=True) as services:
            restoring = Restoring(services, contents, arguments.overwrite)
            taken = datetime.fromtimestamp(contents.header.at, services.settings.zone)
            terminal.show(f"Restoring the backup of {taken:%F %H:%M}.")
            try:
                restoring.run()
            except codec.MalformedError:
                raise OperatorError(
                    "The bot holds a document that cannot be read. --overwrite replaces it."
                ) from None
    for fate, words in _WORDS.items():
        if restoring.fates[fate] or fate == "restored":
            terminal.show(f"{restoring.fates[fate]:,} {words}.")
    return 1 if restoring.fates["too large"] else 0
