"""How this agent's collection is erased."""

from collections.abc import Iterator

from functions.memory import erase_records
from shared.erasure import Erasure, Removed
from shared.runtime.services import Services
from shared.storage.documents import Documents


def _records(erasure: Erasure, documents: Documents, services: Services) -> Iterator[Removed]:
    erase_records.move_old_forms(services, erasure)
    chats: dict[str, list[str]] = {}
    for stored, at in erase_records.found(services, erasure):
        yield Removed(stored.chat, at, "records")
        chats.setdefault(stored.chat, []).append(erase_records.id_of(stored))
    for chat, ids in chats.items():
        erase_records.erase(services, erasure, chat, ids)
    erase_records.erase_undo_data(services, erasure)


ERASERS = dict.fromkeys(
    (
        "facts",
        "lists",
        "aloud",
        "reminders",
        "records",
        "derived",
        "changes",
        "proposals",
        "bookmarks",
        "bookmark_index",
    ),
    _records,
)
