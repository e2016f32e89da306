"""A record as it is stored: the edits that made it. Undo and unsend each take one of them back."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal

from shared.base import codec
from shared.protocol.fan_in import message_tag
from shared.records.kinds import K, Record
from shared.storage.store import IndexFields
from shared.turns import digest

Action = Literal["add", "edit", "delete"]
SETTLED_SECONDS = 8 * 24 * 3600
"""An edit this old can no longer be undone, nor its message unsent."""


@dataclass(frozen=True)
class Edit:
    change: str
    action: Action
    at: float
    user: str = ""
    messages: tuple[str, ...] = ()
    """The LINE messages that asked for it."""
    fields: dict[str, Any] = field(default_factory=dict)
    """The fields that it sets. Those of a later release are never touched, and so never lost."""
    undone: bool = False
    tags: tuple[str, ...] = ()
    """The tags of such messages, where an old form had kept only those."""
    worded_at: float = 0
    """See `Turn.worded_at`."""
    replaced: bool = False
    """For a deletion: the record made way for one that the same message added."""


@dataclass(frozen=True)
class Stored:
    COLLECTION: ClassVar[str] = "records"
    chat: str
    kind: str
    id: str
    edits: tuple[Edit, ...] = ()
    rank: str = ""
    """Empty once it is deleted, so that no query pays for it."""
    expires_at: float | None = None
    people: tuple[str, ...] = ()

    def filing(self) -> IndexFields:
        tags = {tag for edit in self.edits for tag in (edit.user, *self.message_tags(edit))}
        return IndexFields(self.expires_at, self.rank, tuple(sorted({*tags, *self.people} - {""})))

    def message_tags(self, edit: Edit) -> tuple[str, ...]:
        return (*edit.tags, *(message_tag(self.chat, each) for each in edit.messages))

    def record(self, kind: type[K]) -> Record[K] | None:
        """None if it is deleted."""
        if (whole := merged(self.edits)) is None:
            return None
        stamp = digest(repr(sorted(whole.fields.items())))[:8]
        standing = (each for each in self.edits if not each.undone)
        messages = tuple(dict.fromkeys(id for each in standing for id in each.messages))
        value = codec.decode(kind, whole.fields)
        return Record(self.id, value, whole.user, whole.at, stamp, messages)

    def last_record(self, kind: type[K]) -> Record[K] | None:
        """The record as it is, or as it was when it was deleted."""
        edits = tuple(each for each in self.edits if each.action != "delete")
        return replace(self, edits=edits).record(kind)

    def with_edit(self, edit: Edit) -> "Stored":
        """Edits that have settled are merged, so that a record does not grow without end."""
        settled = 0
        while settled < len(self.edits) and self.edits[settled].at < edit.at - SETTLED_SECONDS:
            settled += 1
        start = merged(self.edits[:settled])
        return replace(self, edits=(*([start] if start else []), *self.edits[settled:], edit))


def merged(edits: tuple[Edit, ...]) -> Edit | None:
    """The one `add` that would give the same record as these edits. None if they leave none."""
    whole = None
    for edit in (each for each in edits if not each.undone):
        if edit.action != "edit":
            whole = edit if edit.action == "add" else None
        elif whole:
            whole = replace(whole, fields={**whole.fields, **edit.fields})
    return whole


def document_id(chat: str, kind: str, id: str) -> str:
    return digest(chat, kind, id)
