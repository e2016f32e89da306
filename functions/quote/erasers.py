"""How this agent's collection is erased."""

from collections.abc import Iterator

from shared.erasure import Erasure, Removed, by_tag
from shared.runtime.services import Services
from shared.storage.documents import Documents
from shared.storage.overheard import Overheard


def _overheard(erasure: Erasure, documents: Documents, services: Services) -> Iterator[Removed]:
    """A message's links are stored under the message's tag, and filed under their sender's."""
    if erasure.user:
        yield from by_tag(Overheard)(erasure, documents, services)
    elif found := documents.get(Overheard, erasure.tag):
        yield Removed(erasure.chat, found.at)
        documents.delete(Overheard, erasure.tag)


ERASERS = {Overheard.COLLECTION: _overheard}
