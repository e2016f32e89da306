"""How this agent's collection is erased. A group's lists are the group's, and outlive /forget."""

from collections.abc import Iterator

from shared.erasure import Erasure, Removed
from shared.runtime.services import Services
from shared.storage.documents import Documents
from shared.storage.lists import ListBook, Lists


def _lists(erasure: Erasure, documents: Documents, services: Services) -> Iterator[Removed]:
    lists = Lists(documents, erasure.chat)
    items = (item for each in lists.read().lists.values() for item in each)
    if going := [item for item in items if erasure.covers(item.at, item.messages)]:
        yield from (Removed(erasure.chat, item.at) for item in going)
        lists.remove(lambda item: erasure.covers(item.at, item.messages))


ERASERS = {ListBook.COLLECTION: _lists}
