"""A change while it is being made: all that one step adds, edits and deletes."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from shared.conversation.marks import ErasedError, held_marks
from shared.outcomes import StepError
from shared.records import upgrades
from shared.records.archive import Archive, Difference
from shared.records.kinds import Kind, kind_named
from shared.records.stored import Action, Edit, Stored, merged
from shared.runtime.services import Services
from shared.storage.batch import Batch
from shared.storage.documents import MAX_CONFLICTS
from shared.storage.store import ConflictError, UnavailableError
from shared.turns import Turn, digest

MAX_OPERATIONS = 500


@dataclass(frozen=True)
class Operation:
    """What a change does to one record."""

    kind: str
    id: str
    action: Action
    at: float
    messages: tuple[str, ...] = ()
    """The LINE messages that asked for it."""
    fields: dict[str, Any] = field(default_factory=dict)
    stamp: str = ""
    """The record's stamp when it was read. Empty for an `add`."""
    worded_at: float = 0
    replaced: bool = False


class StaleError(StepError):
    def __init__(self) -> None:
        super().__init__("change.stale", retry=True)


class Draft:
    """Reads see what has been staged. Nothing is stored before `commit`."""

    def __init__(
        self, services: Services, turn: Turn, key: str, messages: tuple[str, ...] = ()
    ) -> None:
        """`key` is the same for every attempt at the change. `messages` asked for it."""
        self.services, self.turn, self.messages = services, turn, messages
        self.fragments: dict[str, str] = {}
        """By id, the words of the short messages that led up to the request."""
        self.id = digest(key)[:20]
        self.archive = Archive(services, turn.chat)
        self.operations: list[tuple[Operation, Difference]] = []
        self.tried = False
        """Whether anything was asked of it, even if that changed nothing."""
        self.ask_first: bool | None = None
        """True to have the user confirm it, False once they have. Otherwise its size decides."""
        self.has_writes = False
        self._opened: set[type[Kind]] = set()
        self._actions: list[Callable[[Archive], object]] = []

    def open(self, kind: type[Kind]) -> None:
        if kind.PERSONAL and self.turn.in_group:
            raise StepError("change.direct_only")
        if kind not in self._opened:
            self._opened.add(kind)
            self._do(lambda archive: upgrades.bring(archive, kind))

    def stage(self, operation: Operation) -> Difference:
        """If the kind refuses it, the draft stays as it was."""
        if len(self.operations) >= MAX_OPERATIONS:
            raise StepError("change.too_large")
        if kind := kind_named(operation.kind):
            self.open(kind)
        difference: Difference = self._do(lambda archive: self._apply(archive, operation))
        self.operations.append((operation, difference))
        self.tried = self.has_writes = True
        return difference

    def sources(self, fields: dict[str, Any]) -> tuple[str, ...]:
        """The messages that a record goes with. A fragment counts if it gave it any words."""
        if not self.fragments:
            return self.messages
        given = _words(repr(list(fields.values()))) - _words(self.turn.text)
        return (
            *self.messages,
            *(id for id, text in self.fragments.items() if given & _words(text)),
        )

    def exists(self, operation: Operation) -> bool:
        found = self.archive.stored(operation.kind, [operation.id]).values()
        return any(merged(each.edits) for each in found)

    def also(self, action: Callable[[Archive], Any]) -> Any:
        """Run `action` now, and again whenever the commit has to be tried on newer documents."""
        result = self._do(action)
        self.has_writes = True
        return result

    def discard(self) -> None:
        self.archive = Archive(self.services, self.turn.chat)
        self.tried = self.has_writes = False
        self.operations, self._actions, self._opened = [], [], set()

    def commit(self, along: Callable[[Batch], bool] = lambda batch: True) -> None:
        """Store it all, unless its message has been erased or a record has changed meanwhile.

        `along` may add to the same commit, or return False to call it off.
        """
        for conflicts in range(MAX_CONFLICTS):
            if not along(self.archive.batch):
                return None
            marks = held_marks(self.archive.batch, self.turn)
            asked = [(each.at, each.messages) for each, _ in self.operations]
            if any(marks.cover(*each) for each in [(self.turn.began, self.messages), *asked]):
                raise ErasedError
            try:
                return self.archive.commit()
            except ConflictError:
                self.services.clock.sleep(random.uniform(0, 0.005 * conflicts))
            self.archive = Archive(self.services, self.turn.chat)
            for action in self._actions:
                action(self.archive)
        raise UnavailableError("a change is too contended")

    def _do(self, action: Callable[[Archive], Any]) -> Any:
        staged = dict(self.archive.batch.staged)
        try:
            result = action(self.archive)
        except StepError:
            self.archive.batch.staged = staged
            raise
        self._actions.append(action)
        return result

    def _apply(self, archive: Archive, asked: Operation) -> Difference:
        kind, chat = kind_named(asked.kind), self.turn.chat
        empty = Stored(chat, asked.kind, asked.id)
        stored = archive.stored(asked.kind, [asked.id]).get(asked.id, empty)
        current = stored.record(kind) if kind else None
        if not kind or (current.stamp if current else "") != asked.stamp:
            raise StaleError
        edit = Edit(self.id, asked.action, asked.at, self.turn.user, asked.messages, asked.fields)
        edit = replace(edit, worded_at=asked.worded_at, replaced=asked.replaced)
        # A deleted record is kept for three days from its latest deletion.
        difference = archive.put(replace(stored.with_edit(edit), expires_at=None))
        kind.check(archive, *difference)
        return difference


def _words(text: str) -> set[str]:
    """Its English words and numbers, and each pair of other letters."""
    return {a or b for a, b in re.findall(r"([a-z0-9]+)|(?=([^\W_a-z0-9]{2}))", text.lower())}
