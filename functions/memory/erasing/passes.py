"""One pass of an erasure. Running it again is harmless, and finishes what was left."""

import math
from dataclasses import dataclass, replace
from functools import partial

from functions.memory.erasing import records
from functions.memory.erasing.epochs import Epochs
from functions.memory.erasing.erasure import Erasure
from functions.web.kinds import end_sign_ins
from shared.conversation import emptying, groups
from shared.conversation.groups import Group
from shared.conversation.overheard import Overheard
from shared.conversation.sessions import Session
from shared.protocol.fan_in import StepRecord, TurnRecord, turn_tags
from shared.protocol.messages import STALE_SECONDS
from shared.records import Derived
from shared.records.changes import Change, Proposal
from shared.runtime.services import Services
from shared.storage.documents import ABSENT, Documents
from shared.storage.published import Published
from shared.storage.store import IndexFields, UnavailableError


@dataclass(frozen=True)
class Progress(Derived):
    """How far a pass has come, so that one which keeps dying still gets to its end."""

    runs: int = 0
    parts_done: int = 0
    expires_at: float = 0

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at)


def erase(services: Services, erasure: Erasure, key: str) -> None:
    """`key` names the pass. If a part fails the others still run, and then its error is raised."""
    documents = Documents(services.store, services.clock, delete_unreadable=True)
    id, first = (
        Progress.id_in(erasure.chat, key),
        Progress(1, 0, services.clock.now() + STALE_SECONDS),
    )

    def note(done: int, stored: Progress | None) -> Progress:
        return replace(stored, runs=2, parts_done=max(done, stored.parts_done)) if stored else first

    progress = documents.update(Progress, id, partial(note, 0), known=ABSENT).value or first
    epochs, errors = Epochs(services, erasure), list[Exception]()
    for number, part in enumerate(PARTS, 1):
        # A second copy of the pass may have opened an epoch again, so those are always closed.
        if number <= progress.parts_done and part is not _close:
            continue
        try:
            part(services, documents, erasure, epochs)
        except Exception as error:
            if part is _mark or isinstance(error, UnavailableError | TimeoutError):
                raise
            errors.append(error)
        if progress.runs > 1 and not errors and number > progress.parts_done:
            documents.update(Progress, id, partial(note, number))
    if errors:
        raise errors[0]
    documents.delete(Progress, id)


def _mark(services: Services, documents: Documents, erasure: Erasure, epochs: Epochs) -> None:
    documents.get(Session, erasure.chat)  # One that cannot be read is deleted.
    epochs.mark()


def _turns(services: Services, documents: Documents, erasure: Erasure, epochs: Epochs) -> None:
    ids = services.store.tagged_ids(TurnRecord.COLLECTION, erasure.tag)
    for id, record in documents.each(TurnRecord, ids):
        if not record:  # It has expired, or was unreadable.
            emptying.empty_steps(documents, id)
        elif erasure.reaches(record.turn.began, record.turn.worded_at):
            if record.turn.received_at <= epochs.marked_by:
                epochs.open(record.turn.chat, record.turn.began)
            # A turn also has the tags of the late messages that its reply carried.
            own = erasure.tag in turn_tags(record.turn)
            emptying.empty_turn(services, record, erased=own)


def _close(services: Services, documents: Documents, erasure: Erasure, epochs: Epochs) -> None:
    epochs.close()


def _answers(services: Services, documents: Documents, erasure: Erasure, epochs: Epochs) -> None:
    epochs.empty_answers()


def _changes(services: Services, documents: Documents, erasure: Erasure, epochs: Epochs) -> None:
    for kind in (Change, Proposal):
        for id, each in documents.each_tagged(kind, erasure.tag):
            if isinstance(each, Change | Proposal) and each.at < erasure.before:
                documents.delete(kind, id)


def _steps(services: Services, documents: Documents, erasure: Erasure, epochs: Epochs) -> None:
    """Empty the steps that came after their turn was emptied, or whose turn has no record."""
    for id, step in documents.each_tagged(StepRecord, erasure.tag):
        if erasure.reaches(step.turn.began, step.turn.worded_at):
            turn = documents.get(TurnRecord, step.turn.id)
            abandoned = services.clock.now() - step.turn.received_at > STALE_SECONDS
            if turn.erased if turn else abandoned:
                documents.update(StepRecord, id, emptying.emptied_step)


def _files(services: Services, documents: Documents, erasure: Erasure, epochs: Epochs) -> None:
    """A file is deleted before its record, so after a crash the record still leads to it."""
    for id, file in documents.each_tagged(Published, erasure.tag):
        if erasure.reaches(file.at, file.worded_at):
            services.bucket.delete(file.name)
            documents.delete(Published, id)
    if erasure.user:  # A message is marked only if it has records, as those are erased.
        services.bucket.create(erasure.mark, b"")


def _sign_ins(services: Services, documents: Documents, erasure: Erasure, epochs: Epochs) -> None:
    if erasure.user:
        end_sign_ins(services, erasure.user, erasure.before)


def _overheard(services: Services, documents: Documents, erasure: Erasure, epochs: Epochs) -> None:
    """A message is stored under its own tag, and filed under its sender and listening id."""
    if erasure.user:  # Nothing tells which groups a user is in.
        for chat in services.store.tagged_ids(Group.COLLECTION, groups.LISTENING):
            documents.update(Group, chat, partial(_marked, chat, erasure.user, erasure.before))
    elif erasure.chat.startswith("U"):
        return
    elif erasure.before == math.inf:
        mark = partial(_marked, erasure.chat, erasure.message, services.clock.now(), once=True)
        documents.update(Group, erasure.chat, mark)
    elif erasure.message:
        edit = erasure.message + groups.EDITED
        documents.update(Group, erasure.chat, partial(_marked, erasure.chat, edit, erasure.before))
    own = {} if erasure.user else documents.get_all(Overheard, [erasure.tag])
    for id, kept in (*own.items(), *documents.each_tagged(Overheard, erasure.tag)):
        if kept.at < erasure.before:
            is_new_wording = erasure.message and kept.edited_at >= erasure.before
            if not (is_new_wording and epochs.has(erasure.chat)):
                epochs.open(kept.chat or erasure.chat, kept.at)
            if not is_new_wording:
                documents.delete(Overheard, id)


def _marked(
    chat: str, message_or_user: str, at: float, group: Group | None, once: bool = False
) -> Group | None:
    """A listening group has its own copy of the marks, which saves two reads a message."""
    key = groups.mark(chat, message_or_user)
    is_marked = once and group and key in group.erased
    return group.with_mark(key, at) if group and group.listening and not is_marked else None


PARTS = [_mark, records.move_old_forms, records.erase, _turns, _overheard, _close]
"""Whatever an answer could read goes before `_close`."""
PARTS += [_answers, _changes, _steps, _files, _sign_ins]
