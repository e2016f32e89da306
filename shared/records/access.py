"""How an agent reads and changes one kind of record."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Generic

from shared.base import codec
from shared.base.validation import mismatch
from shared.records.archive import just_after
from shared.records.draft import Draft, Operation
from shared.records.kinds import K, Record
from shared.records.stored import Action
from shared.storage.store import LAST_RANK

PAGE_SIZE = 200


@dataclass(frozen=True)
class Records(Generic[K]):
    """Bound to the draft's chat. There is no way to name another."""

    _draft: Draft
    _kind: type[K]
    _on_read: Callable[[], None] = lambda: None
    _shelf: str | None = None

    def __post_init__(self) -> None:
        self._draft.open(self._kind)

    def on(self, shelf: str) -> "Records[K]":
        """Only the records on one shelf."""
        return replace(self, _shelf=shelf)

    def get(self, id: str) -> Record[K] | None:
        return next(iter(self.get_all([id])), None)

    def get_all(self, ids: Sequence[str]) -> list[Record[K]]:
        """Those that exist, in the order asked for."""
        found = self._draft.archive.stored(self._kind.kind_name(), ids).values()
        return self._read([record for each in found if (record := each.record(self._kind))])

    def __iter__(self) -> Iterator[Record[K]]:
        return self.between()

    def between(
        self, start: float | None = None, end: float | None = None, newest_first: bool = False
    ) -> Iterator[Record[K]]:
        """By date, from `start` up to but not including `end`. It reads a page at a time."""
        cursor = ""
        while True:
            page, cursor = self.page(PAGE_SIZE, cursor, start, end, newest_first)
            yield from page
            if not cursor:
                return

    def page(
        self,
        size: int,
        cursor: str = "",
        start: float | None = None,
        end: float | None = None,
        newest_first: bool = True,
    ) -> tuple[list[Record[K]], str]:
        """Some records, and the cursor for the rest, which is empty if there are no more."""
        archive, name = self._draft.archive, self._kind.kind_name()
        by_date = start is not None or end is not None
        shelf = (self._shelf or "") if by_date else self._shelf
        low, high = archive.place(name, shelf, start), archive.place(name, shelf, end)
        high += LAST_RANK if end is None else ""
        if cursor:
            last = archive.place(name) + cursor
            low, high = (
                (low, min(high, last)) if newest_first else (max(low, just_after(last)), high)
            )
        found = archive.page(self._kind, low, high, size + 1, not newest_first)
        rest = found[size - 1][0].removeprefix(archive.place(name)) if len(found) > size else ""
        return self._read([record for _, record in found[:size]]), rest

    def add(
        self, value: K, id: str = "", at: float | None = None, messages: tuple[str, ...] = ()
    ) -> Record[K]:
        """Give an `id` to a thing that there can be only one of. Give `at` and `messages` if it
        comes from earlier messages than this one."""
        draft = self._draft
        id = id or f"{draft.id[:13]}{len(draft.operations):03x}"  # They sort in the order added.
        asked = self._operation("add", id, "", codec.encode(self._checked(value)))
        asked = replace(asked, at=at or asked.at, messages=messages or asked.messages)
        added: Any = draft.stage(asked)[1]
        return added  # type: ignore[no-any-return]

    def edit(self, record: Record[K], value: K, ends_it: bool = False) -> Record[K]:
        """Only the fields that differ are stored, so that taking the edit back spares the rest.

        An edit that `ends_it` is like a deletion: unsending its message does not take it back.
        """
        self._draft.tried = True
        differing = {
            each.name: codec.encode(getattr(value, each.name))
            for each in fields(self._checked(value))
            if getattr(value, each.name) != getattr(record.value, each.name)
        }
        if not differing:
            return record
        asked = self._operation("edit", record.id, record.stamp, differing)
        return self._draft.stage(replace(asked, messages=()) if ends_it else asked)[1] or record

    def delete(
        self,
        *records: Record[K],
        ask_first: bool = False,
        replaced: bool = False,
        messages: tuple[str, ...] = (),
    ) -> None:
        """The user is asked first if there are more than a few, or with `ask_first`.

        Records are `replaced` if this change adds what takes their place. An unsend that erases
        the new ones then brings these back. `messages` is as for `add`.
        """
        draft = self._draft
        draft.tried, draft.ask_first = True, ask_first or draft.ask_first
        draft.archive.stored(self._kind.kind_name(), [each.id for each in records])
        messages = messages or (*draft.messages, *(draft.fragments if replaced else ()))
        for each in records:
            asked = self._operation("delete", each.id, each.stamp, {})
            draft.stage(replace(asked, messages=messages, replaced=replaced))

    def _operation(self, action: Action, id: str, stamp: str, values: dict[str, Any]) -> Operation:
        turn, name, sources = self._draft.turn, self._kind.kind_name(), self._draft.sources(values)
        return Operation(name, id, action, turn.began, sources, values, stamp, turn.worded_at)

    def _checked(self, value: K) -> K:
        if problem := mismatch(self._kind, value, self._kind.__name__):
            raise TypeError(f"{problem}.")
        return value

    def _read(self, records: list[Record[K]]) -> list[Record[K]]:
        if records:
            self._on_read()
        return records
