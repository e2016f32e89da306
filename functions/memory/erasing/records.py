"""Erasing records of every kind, in their old forms too."""

import contextlib
from dataclasses import replace
from functools import partial
from itertools import groupby

from functions.memory.erasing.epochs import Epochs
from functions.memory.erasing.erasure import Erasure
from shared import manifest
from shared.base import codec, logs
from shared.conversation import sessions
from shared.conversation.sessions import Session
from shared.outcomes import StepError
from shared.records import Reader, upgrades
from shared.records.archive import Archive
from shared.records.kinds import Kind, kind_named, kinds_of
from shared.records.stored import Edit, Stored, merged
from shared.runtime.services import Services
from shared.storage.documents import MAX_CONFLICTS, Documents
from shared.storage.store import ConflictError, RefusedError, UnavailableError
from shared.turns import digest

PAGE_SIZE = 50


def move_old_forms(services: Services, _: Documents, erasure: Erasure, epochs: Epochs) -> None:
    """Turn into records the old documents that hold anything to erase, and no others."""
    for kind in (each for package in manifest.functions() for each in _kinds_of(package)):
        if form := kind.OLD_FORM:
            tagged = services.store.tagged(form.collection, erasure.user) if erasure.user else []
            for chat in dict.fromkeys([erasure.chat, *map(form.chat_of, tagged)]):
                try:
                    _move(services, erasure, kind, chat)
                except codec.MalformedError:
                    logs.warning("unreadable old document")
                    for row in form.rows(services.store, chat) if chat == erasure.user else []:
                        services.store.delete(form.collection, row.id)


def erase(services: Services, documents: Documents, erasure: Erasure, epochs: Epochs) -> None:
    ids = services.store.tagged_ids(Stored.COLLECTION, erasure.tag)
    for start in range(0, len(ids), PAGE_SIZE):
        page = documents.get_all(Stored, ids[start : start + PAGE_SIZE])
        going = sorted(
            (each.chat, id) for id, each in page.items() if erased(each, erasure) != each
        )
        for chat, found in groupby(going, lambda pair: pair[0]):
            records = {id: page[id] for _, id in found}
            epochs.open(chat, min(_since(each, erasure) for each in records.values()))
            if not erasure.user:
                # Before the records go, since a repeat would then find no reason for a mark.
                services.bucket.create(erasure.mark, b"")
                _leave_notes(services, erasure, records)
            _commit(services, erasure, chat, list(records))


def _kinds_of(package: str) -> list[type[Kind]]:
    try:
        return kinds_of(package)
    except Exception as error:  # One agent's broken code must not keep the others' records.
        logs.error("kinds did not load", error)
        return []


def _move(services: Services, erasure: Erasure, kind: type[Kind], chat: str) -> None:
    for _ in range(MAX_CONFLICTS):
        archive = Archive(services, chat)
        upgrades.bring(archive, kind)
        staged = (each for each in archive.batch.staged.values() if isinstance(each, Stored))
        if chat != erasure.user and all(erasure.tag not in e.filing().tags for e in staged):
            return None
        with contextlib.suppress(ConflictError):
            return archive.batch.commit()
    raise UnavailableError("an old document is too contended")


def _since(stored: Stored, erasure: Erasure) -> float:
    times = [each.at for each in stored.edits if _covers(erasure, stored, each)]
    return min(times, default=stored.edits[0].at)


def _leave_notes(services: Services, erasure: Erasure, records: dict[str, Stored]) -> None:
    """An unsend gets no reply, so the next answer says if it ended or moved what matters."""
    now = services.clock.now()
    reader = Reader(services.texts, services.settings, now)
    for id, stored in records.items():
        value, left = _value(stored), _value(erased(stored, erasure))
        is_back = left and not value and left.line(reader)  # Its successor is what goes.
        note = value.erased_note(left, reader) if value else ""
        if note := reader.texts("change.taken_back") if is_back else note:
            leave = partial(Session.with_note, key=digest(id, note), text=note, now=now)
            sessions.update(services, stored.chat, leave)


def _commit(services: Services, erasure: Erasure, chat: str, ids: list[str]) -> None:
    for _ in range(MAX_CONFLICTS):
        archive = Archive(services, chat)
        for id, stored in archive.batch.get_all(Stored, ids).items():
            left = erased(stored, erasure)
            try:
                archive.put(left)
            except (UnavailableError, codec.NewerFormatError):
                raise
            except Exception as error:  # A kind's faulty code must not keep its record.
                logs.error("a kind failed during an erasure", error)
                archive.batch.put(Stored, id, left if left.edits else None)
        try:
            return archive.commit()
        except ConflictError:
            continue
        except (StepError, RefusedError):  # With what is derived, it is too much for one commit.
            if len(ids) == 1:
                raise
            _commit(services, erasure, chat, ids[: len(ids) // 2])
            return _commit(services, erasure, chat, ids[len(ids) // 2 :])
    raise UnavailableError("records are too contended")


def _covers(erasure: Erasure, stored: Stored, edit: Edit) -> bool:
    tags = (edit.user, *stored.message_tags(edit))
    return erasure.reaches(edit.at, edit.worded_at) and erasure.tag in tags


def erased(stored: Stored, erasure: Erasure) -> Stored:
    """What is left of a record. With no edits, nothing is."""
    edits: list[Edit] = []
    going = False
    for edit in stored.edits:
        covered = _covers(erasure, stored, edit)
        if edit.action == "add":
            going = covered and not (erasure.user and _outlives_its_author(stored))
        # An unsend takes back a rewording or a replacement, but never restores what was deleted.
        # After /forget, what the user did to another's record stands, without their name.
        taken_back = covered and (edit.action == "edit" or edit.replaced) and not erasure.user
        deletes_the_restored = edit.action == "delete" and merged(tuple(edits))
        if not taken_back and (not going or deletes_the_restored):
            edits.append(_unsigned(stored, edit, erasure) if covered else edit)
    left = replace(stored, edits=tuple(edits))
    touched = left != stored or erasure.user in stored.people
    return _without_user(stored, left, erasure) if erasure.user and touched else left


def _unsigned(stored: Stored, edit: Edit, erasure: Erasure) -> Edit:
    """After /forget the tags of its messages stay, so that unsending one still finds it."""
    tags = stored.message_tags(edit) if erasure.user else ()
    return replace(edit, change="", user="", messages=(), tags=tags)


def _outlives_its_author(stored: Stored) -> bool:
    value = _value(stored)
    return bool(value and value.outlives_forget(in_group=not stored.chat.startswith("U")))


def _without_user(stored: Stored, left: Stored, erasure: Erasure) -> Stored:
    """The kind says what remains. If that differs, the record's earlier wordings go too."""
    whole, value = merged(left.edits), _value(left)
    if not whole or not value:
        return replace(left, edits=()) if erasure.user in stored.people else left
    is_author = (merged(stored.edits) or whole).user == erasure.user
    rest = value.without(erasure.user, is_author)
    was_named = erasure.user in stored.people and erasure.user not in value.people()
    if whole.at >= erasure.before or (rest == value and not was_named):
        return left
    return replace(
        left, edits=(replace(whole, change="", fields=codec.encode(rest)),) if rest else ()
    )


def _value(stored: Stored) -> Kind | None:
    """None if it is deleted, or can no longer be read."""
    with contextlib.suppress(Exception):
        kind = kind_named(stored.kind)
        return record.value if kind and (record := stored.record(kind)) else None
    return None
