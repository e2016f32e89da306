"""`fanline backup`."""

import argparse

from infra import terminal
from infra.backup import file, places
from infra.backup.taking import Taking
from infra.errors import OperatorError
from shared.runtime.services import Services
from shared.storage.store import UnavailableError


def run(arguments: argparse.Namespace) -> int:
    path = arguments.file
    if path.exists() and not (arguments.overwrite and path.is_file()):
        raise OperatorError(f"{path} exists. Give another name, or --overwrite for a file.")
    with places.opened(arguments, create=False) as services:
        taking = Taking(services)
        header = file.Header(services.clock.now())
        try:
            file.write(path, header, _marks(services), taking.records())
        except OSError as error:
            raise OperatorError(f"Cannot write {path}: {error.strerror}.") from None
    terminal.show(f"Wrote {taking.count:,} records to {path}. It is not encrypted.")
    for name in taking.unreadable:
        terminal.show(f"Left out, because it cannot be read: {name}")
    return 1 if taking.unreadable else 0


def _marks(services: Services) -> list[str]:
    try:
        return services.bucket.marks()
    except UnavailableError as error:
        if getattr(error.__cause__, "code", 0) != 404:
            raise
    terminal.show("There is no bucket, as after a teardown, so the file has no marks of erasures.")
    return []
