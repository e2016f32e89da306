"""How this agent's collection is erased."""

from collections.abc import Iterator

from shared.erasure import Erasure, Removed
from shared.runtime.services import Services
from shared.storage.documents import Documents
from shared.storage.facts import Facts, Profile


def _facts(erasure: Erasure, documents: Documents, services: Services) -> Iterator[Removed]:
    """Erases facts. If the user turned learning off, that setting stays."""
    facts = Facts(documents, erasure.chat)
    if going := [each for each in facts.profile().facts if erasure.covers(each.at, each.messages)]:
        yield from (Removed(erasure.chat, each.at) for each in going)
        facts.remove(lambda fact: erasure.covers(fact.at, fact.messages))


ERASERS = {Profile.COLLECTION: _facts}
