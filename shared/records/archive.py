"""One chat's records, as a batch sees them. Every write to a record goes through `Archive.put`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from shared.base import codec
from shared.records.derived import Books
from shared.records.kinds import K, Kind, Record, kind_named
from shared.records.stored import SETTLED_SECONDS, Edit, Stored, document_id, merged
from shared.runtime.services import Services
from shared.storage.store import Row, time_rank
from shared.turns import KEPT_SECONDS, digest

Difference = tuple[Record[Any] | None, Record[Any] | None]
"""A record before and after. None where it did not, or no longer does, exist."""
_BEFORE_1970_SECONDS = 1e11
"""Added to a date before it is ranked, because a negative number would not sort."""


class Archive(Books):
    def __init__(self, services: Services, chat: str) -> None:
        super().__init__(services, chat)
        self._landing: dict[str, Record[Any] | None] = {}

    def stored(self, kind: str, ids: Sequence[str]) -> dict[str, Stored]:
        """Deleted records too, for as long as their deletion can be undone."""
        found = self.batch.get_all(Stored, [document_id(self.chat, kind, id) for id in ids])
        return {each.id: each for each in found.values()}

    def page(
        self, kind: type[K], low: str, high: str, limit: int, rising: bool
    ) -> list[tuple[str, Record[K]]]:
        """Records with their ranks. Fewer than `limit` means that there are no more."""
        staged = {
            id: value
            for (name, id), value in self.batch.staged.items()
            if name == Stored.COLLECTION
        }
        found = [each for each in staged.values() if each and low <= each.rank < high]
        store, wanted, more = self.services.store, limit + len(found), True
        while more and len(found) < wanted:  # Rows that have expired or changed leave gaps.
            rows = store.ranked(Stored.COLLECTION, low, high, limit, rising)
            unchanged = [row for row in rows if row.id not in staged]
            found += self.batch.documents.opened(Stored, unchanged).values()
            if more := len(rows) == limit:
                last = rows[-1].filing.rank
                low, high = (just_after(last), high) if rising else (low, last)
        found.sort(key=lambda each: each.rank, reverse=not rising)
        return [(each.rank, record) for each in found[:limit] if (record := each.record(kind))]

    def put(self, new: Stored) -> Difference:
        """Stage a record with these edits, and whatever is derived from it."""
        key, kind = document_id(self.chat, new.kind, new.id), kind_named(new.kind)
        old = self.batch.get(Stored, key)
        before, after = (each.record(kind) if kind and each else None for each in (old, new))
        if after:
            value: Kind = after.value
            date = after.at if value.date() is None else value.date()
            rank = f"{self.place(new.kind, value.shelf(), date)}{new.id}"
            # Its earlier edits may still name someone whom it no longer does.
            people = {*value.people(), *(new.people if len(new.edits) > 1 else ())}
            new = replace(new, rank=rank, expires_at=value.expiry(), people=(*sorted(people),))
        elif not merged(new.edits) and (new.rank or not new.expires_at):
            # What was replaced must last for as long as an unsend can bring it back.
            was_replaced = any(each.replaced and not each.undone for each in new.edits[-1:])
            seconds = SETTLED_SECONDS if was_replaced else KEPT_SECONDS
            new = replace(new, rank="", expires_at=self.services.clock.now() + seconds)
        self.batch.put(Stored, key, new if new.edits else None)
        if kind and before != after:
            kind.derive(self, before, after)
            self._landing[key] = after
        return before, after

    def place(self, kind: str, shelf: str | None = None, date: float | None = None) -> str:
        """The rank at which a kind, one of its shelves or a date on that shelf begins."""
        rank = f"{self.chat}/{kind}/"
        if shelf is not None:
            rank += digest(shelf)[:12]
        return rank if date is None else rank + time_rank(date + _BEFORE_1970_SECONDS)

    def adopt(self, kind: type[Kind], rows: list[Row]) -> None:
        """Stage the records of old documents, and the deletion of those documents."""
        assert kind.OLD_FORM
        found = [each for row in rows for each in kind.OLD_FORM.records(kind, row, self)]
        for name in {each.value.kind_name() for each in found}:
            self.stored(name, [each.id for each in found if each.value.kind_name() == name])
        for each in found:
            name = each.value.kind_name()
            if not self.stored(name, [each.id]):
                author = each.author or (self.chat if self.chat.startswith("U") else "")
                fields = codec.encode(each.value)
                edit = Edit("", "add", each.at, author, each.messages, fields, tags=each.tags)
                self.put(Stored(self.chat, name, each.id, (edit,)))
        for row in rows:
            self.batch.drop(kind.OLD_FORM.collection, row)

    def commit(self) -> None:
        self.batch.commit()
        for key, record in self._landing.items():
            if record and self.batch.staged.get((Stored.COLLECTION, key)):
                record.value.follow_up(self.services, self.chat, record)


def just_after(rank: str) -> str:
    return f"{rank}!"
