"""Moving what earlier releases stored onto records.

Whoever reads a kind also reads its old form, into the same batch. The move is therefore seen at
once, and is made by the first change that commits. An old function that is still running keeps its
documents until then.
"""

import contextlib
import math
from weakref import WeakKeyDictionary

from shared.records.archive import Archive
from shared.records.derived import Overview
from shared.records.kinds import Kind, every_kind
from shared.runtime.services import Services
from shared.storage.store import ConflictError

_emptied: WeakKeyDictionary[Services, set[str]] = WeakKeyDictionary()
"""The old collections that this instance has found empty."""
_RECHECK_SECONDS = 600
_checked_at: WeakKeyDictionary[Services, float] = WeakKeyDictionary()


def bring(archive: Archive, kind: type[Kind]) -> None:
    """Stage a chat's old documents of one kind. If one commit cannot hold them, most move now."""
    if form := kind.OLD_FORM:
        while len(rows := form.rows(archive.services.store, archive.chat)) >= form.PAGE:
            part = Archive(archive.services, archive.chat)
            part.adopt(kind, rows)
            with contextlib.suppress(ConflictError):
                part.commit()
        archive.adopt(kind, rows)


def overview(services: Services, chat: str) -> Overview:
    """A chat's overview, counting what has not moved yet."""
    emptied, now = _emptied.setdefault(services, set()), services.clock.now()
    if now - _checked_at.get(services, -math.inf) > _RECHECK_SECONDS:
        _checked_at[services] = now
        unknown = set(Overview.OLD_COLLECTIONS) - emptied
        emptied |= {name for name in sorted(unknown) if not services.store.scan(name, "", 1)}
    archive = Archive(services, chat)
    if left := set(Overview.OLD_COLLECTIONS) - emptied:
        for kind in every_kind():
            if kind.OLD_FORM and kind.OLD_FORM.collection in left:
                bring(archive, kind)
    return archive.derived(Overview)


def move_all(services: Services, kind: type[Kind], deadline: float) -> None:
    """Move every chat's old documents of one kind, or as many as there is time for."""
    form, after = kind.OLD_FORM, ""
    while form and (rows := services.store.scan(form.collection, after, form.PAGE)):
        for chat in dict.fromkeys(map(form.chat_of, rows)):
            if services.clock.now() >= deadline:
                return
            archive = Archive(services, chat)
            bring(archive, kind)
            with contextlib.suppress(ConflictError):  # It is in use, and moves at its next change.
                archive.commit()
        after = rows[-1].id
