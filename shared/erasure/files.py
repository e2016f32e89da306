"""Deleting published files.

A file is deleted before its record, so after a crash the record still leads a retry to it.
"""

from collections.abc import Iterator

from shared.erasure import Erasure, Removed
from shared.runtime.services import Services
from shared.storage.documents import Documents
from shared.storage.exposure import Removal
from shared.storage.published import Published, chat_tag


def erase(erasure: Erasure, documents: Documents, services: Services) -> Iterator[Removed]:
    for id, file in documents.each_tagged(Published, erasure.tag):
        if file.at < erasure.before:
            yield Removed(file.chat, file.at)
            _delete(services, id, file)


def erase_for_turn(services: Services, turn_id: str) -> None:
    for id, file in services.documents.each_tagged(Published, turn_id):
        _delete(services, id, file)


def erase_reached(services: Services, chat: str, removal: Removal) -> None:
    """Delete the files made from what was removed, even if their turns have expired."""
    for id, file in services.documents.each_tagged(Published, chat_tag(chat)):
        if removal.reached(file.shown):
            _delete(services, id, file)


def _delete(services: Services, id: str, file: Published) -> None:
    services.bucket.delete(file.name)
    services.documents.delete(Published, id)
