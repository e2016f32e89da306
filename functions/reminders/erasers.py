"""How this agent's collection is erased. /forget also ends what its user set in groups."""

from collections.abc import Iterator

from functions.reminders.book import Book, Reminder
from shared.erasure import Erasure, Removed
from shared.runtime.services import Services
from shared.storage.documents import Documents


def _reminders(erasure: Erasure, documents: Documents, services: Services) -> Iterator[Removed]:
    def goes(each: Reminder) -> bool:
        return erasure.user in ("", each.user) and erasure.covers(each.at, each.messages)

    chats = services.store.tagged_ids(Book.COLLECTION, erasure.user) if erasure.user else []
    for chat in dict.fromkeys([erasure.chat, *chats]):
        book = documents.get(Book, chat) or Book()
        if going := list(filter(goes, book.reminders)):
            yield from (Removed(chat, each.at) for each in going)
            documents.update(Book, chat, lambda stored: stored and stored.without(goes))


ERASERS = {Book.COLLECTION: _reminders}
