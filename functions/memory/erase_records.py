"""Erasing records of every kind, and the changes and proposals that hold them."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from shared.base import codec, logs
from shared.erasure import Erasure
from shared.records import Reader, upgrades
from shared.records.archive import Archive
from shared.records.changes import Change, Proposal
from shared.records.kinds import Kind, every_kind, kind_named
from shared.records.stored import Edit, Stored, document_id, merged
from shared.runtime.services import Services
from shared.storage.documents import MAX_CONFLICTS
from shared.storage.store import ConflictError, UnavailableError

PAGE_SIZE = 20
"""Records to a commit. Some are large."""


def move_old_forms(services: Services, erasure: Erasure) -> None:
    """Turn into records the old documents that hold anything to erase, and no others."""
    for kind in every_kind():
        if form := kind.OLD_FORM:
            tagged = services.store.tagged(form.collection, erasure.user) if erasure.user else []
            for chat in dict.fromkeys([erasure.chat, *map(form.chat_of, tagged)]):
                _move(services, erasure, kind, chat)


def _move(services: Services, erasure: Erasure, kind: type[Kind], chat: str) -> None:
    for _ in range(MAX_CONFLICTS):
        archive = Archive(services, chat)
        upgrades.bring(archive, kind)
        staged = (each for each in archive.batch.staged.values() if isinstance(each, Stored))
        if chat != erasure.user and all(erasure.tag not in e.filing().tags for e in staged):
            return None
        with contextlib.suppress(ConflictError):
            return archive.commit()
    raise UnavailableError("an old document is too contended")


def found(services: Services, erasure: Erasure) -> Iterator[tuple[Stored, float]]:
    """The records to erase, each with the time of its first edit that is covered."""
    for _, stored in services.documents.each_tagged(Stored, erasure.tag):
        if erased(stored, erasure) != stored:
            times = [each.at for each in stored.edits if _covers(erasure, stored, each)]
            yield stored, min(times, default=stored.edits[0].at)


def erase(services: Services, erasure: Erasure, chat: str, ids: list[str]) -> None:
    """`ids` are documents of one chat that `found` gave."""
    for start in range(0, len(ids), PAGE_SIZE):
        _erase_page(services, erasure, chat, ids[start : start + PAGE_SIZE])


def id_of(stored: Stored) -> str:
    return document_id(stored.chat, stored.kind, stored.id)


def note_on(stored: Stored, erasure: Erasure, reader: Reader) -> str:
    """What the chat is to be told, if the erasure ends a record that matters."""
    kind = kind_named(stored.kind)
    before = stored.record(kind) if kind else None
    ends = before and not merged(erased(stored, erasure).edits)
    return before.value.erased_note(reader) if before and ends else ""


def erase_undo_data(services: Services, erasure: Erasure) -> None:
    for kind in (Change, Proposal):
        for id, each in services.documents.each_tagged(kind, erasure.tag):
            if isinstance(each, Change | Proposal) and each.at < erasure.before:
                services.documents.delete(kind, id)


def _erase_page(services: Services, erasure: Erasure, chat: str, ids: list[str]) -> None:
    for _ in range(MAX_CONFLICTS):
        archive = Archive(services, chat)
        for id, stored in archive.batch.get_all(Stored, ids).items():
            left = erased(stored, erasure)
            try:
                archive.put(left)
            except (UnavailableError, codec.NewerFormatError):
                raise
            except Exception as error:  # A kind's faulty code must not keep anything from going.
                logs.error("a kind failed during an erasure", error)
                archive.batch.put(Stored, id, left if left.edits else None)
        with contextlib.suppress(ConflictError):
            return archive.commit()
    raise UnavailableError("records are too contended")


def _covers(erasure: Erasure, stored: Stored, edit: Edit) -> bool:
    tags = (edit.user, *stored.message_tags(edit))
    return edit.at < erasure.before and erasure.tag in tags


def erased(stored: Stored, erasure: Erasure) -> Stored:
    """What is left of a record. With no edits, nothing is."""
    edits: list[Edit] = []
    going = False
    for edit in stored.edits:
        covered = _covers(erasure, stored, edit)
        if edit.action == "add":
            going = covered and not (erasure.user and _outlives_its_author(stored))
        # An unsend takes back a rewording, but never restores what was deleted. After /forget,
        # what the user did to another's record stands, without their name.
        if not going and not (covered and edit.action == "edit" and not erasure.user):
            edits.append(_unsigned(edit) if covered else edit)
    left = replace(stored, edits=tuple(edits))
    touched = left != stored or erasure.user in stored.people
    return _without_user(stored, left, erasure) if erasure.user and touched else left


def _unsigned(edit: Edit) -> Edit:
    return replace(edit, change="", user="", messages=(), tags=())


def _outlives_its_author(stored: Stored) -> bool:
    value = _value(stored)
    return bool(value and value.outlives_forget(in_group=not stored.chat.startswith("U")))


def _without_user(stored: Stored, left: Stored, erasure: Erasure) -> Stored:
    """The kind says what remains. If that differs, the record's earlier wordings go too."""
    whole, value = merged(left.edits), _value(left)
    if not whole or not value:
        return replace(left, edits=()) if erasure.user in stored.people else left
    is_author = (merged(stored.edits) or whole).user == erasure.user
    if whole.at >= erasure.before or (rest := value.without(erasure.user, is_author)) == value:
        return left
    return replace(
        left, edits=(replace(whole, change="", fields=codec.encode(rest)),) if rest else ()
    )


def _value(stored: Stored) -> Kind | None:
    """None if it is deleted, or can no longer be read."""
    with contextlib.suppress(codec.MalformedError):
        kind = kind_named(stored.kind)
        return record.value if kind and (record := stored.record(kind)) else None
    return None
