"""Reading every record out of a store, a page at a time. It changes nothing there."""

from collections.abc import Iterator

from functions.reminders.kinds import Reminder, wordings
from functions.reminders.kinds.wordings import Wordings
from shared.base import codec
from shared.records.archive import Archive
from shared.records.kinds import every_kind, kind_named
from shared.records.stored import Stored, merged
from shared.runtime.services import Services
from shared.storage.store import Row, Store

PAGE_BYTES = 4_000_000
MAX_PAGE_ROWS = 10_000


class Taking:
    def __init__(self, services: Services) -> None:
        self.count = 0
        self.unreadable: list[str] = []
        """The documents that had to be left out, as collection/id."""
        self._services = services

    def records(self) -> Iterator[Stored]:
        """Old forms come first, so that a record which moves meanwhile is still found."""
        now = self._services.clock.now()
        for found in (self._in_old_forms(), self._current()):
            for stored in found:
                if merged(stored.edits) and (stored.expires_at is None or stored.expires_at > now):
                    self.count += 1
                    yield stored

    def _current(self) -> Iterator[Stored]:
        for row in _rows(self._services.store, Stored.COLLECTION):
            try:
                stored = codec.loads(Stored, row.body)
                if kind := kind_named(stored.kind):
                    stored.record(kind)
            except codec.MalformedError:
                self.unreadable.append(f"{Stored.COLLECTION}/{row.id}")
            else:
                yield self._with_wordings(stored) if stored.kind == Reminder.kind_name() else stored

    def _with_wordings(self, stored: Stored) -> Stored:
        """A restore derives everything from edits, and merged ones have lost their words."""
        id = Wordings.id_in(stored.chat, stored.id)
        for row in self._services.store.get(Wordings.COLLECTION, [id]).values():
            try:
                return wordings.unmerged(stored, codec.loads(Wordings, row.body))
            except codec.MalformedError:
                self.unreadable.append(f"{Wordings.COLLECTION}/{id}")
        return stored

    def _in_old_forms(self) -> Iterator[Stored]:
        for kind in every_kind():
            if not (form := kind.OLD_FORM):
                continue
            for row in _rows(self._services.store, form.collection):
                try:
                    archive = Archive(self._services, form.chat_of(row))
                    archive.adopt(kind, [row])  # Only staged.
                except codec.MalformedError:
                    self.unreadable.append(f"{form.collection}/{row.id}")
                else:
                    yield from (v for v in archive.batch.staged.values() if isinstance(v, Stored))


def _rows(store: Store, collection: str) -> Iterator[Row]:
    """A record can hold a word or most of a megabyte, so each page is sized by those before it."""
    after, limit, rows, size = "", 50, 0, 0
    while page := store.scan(collection, after, limit):
        yield from page
        rows, size = rows + len(page), size + sum(len(row.body.encode()) for row in page)
        after, limit = page[-1].id, min(PAGE_BYTES * rows // size + 1, 10 * rows, MAX_PAGE_ROWS)
