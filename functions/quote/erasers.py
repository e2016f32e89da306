"""How this agent's collections are erased."""

from collections.abc import Iterator
from functools import partial

from shared.conversation import groups
from shared.conversation.groups import Group
from shared.conversation.overheard import Overheard
from shared.erasure import Erasure, Removed, by_tag
from shared.runtime.services import Services
from shared.storage.documents import Documents


def _groups(erasure: Erasure, documents: Documents, services: Services) -> list[Removed]:
    """Leaves the marks that keep a late message out. A group's document holds no words.

    Nothing tells which groups a user is in, so /forget marks every one that is listening.
    """

    def marked(chat: str, group: Group | None) -> Group | None:
        key = groups.mark(chat, erasure.user or erasure.message)
        if not group or not group.listening or (erasure.message and key in group.erased):
            return None
        return group.with_mark(key, erasure.before if erasure.user else services.clock.now())

    chats = [erasure.chat]
    if erasure.user:
        chats = services.store.tagged_ids(Group.COLLECTION, groups.LISTENING)
    for chat in chats:
        documents.update(Group, chat, partial(marked, chat))
    return []


def _overheard(erasure: Erasure, documents: Documents, services: Services) -> Iterator[Removed]:
    """A message is stored under its own tag, and filed under its sender's and its period's."""
    if not erasure.user and (found := documents.get(Overheard, erasure.tag)):
        yield Removed(erasure.chat, found.at)
        documents.delete(Overheard, erasure.tag)
    yield from by_tag(Overheard)(erasure, documents, services)


ERASERS = {Group.COLLECTION: _groups, Overheard.COLLECTION: _overheard}
