"""Putting a file's records into a store.

Each page is one commit, along with all that is derived from it, and a record that is there already
is skipped. So a restore that is cut off can simply be run again.
"""

import math
from collections import Counter
from typing import Literal

from functions.memory.erasing.erasure import Erasure
from functions.memory.erasing.records import erased
from infra.backup.file import Contents
from shared.outcomes import StepError
from shared.records import upgrades
from shared.records.archive import Archive
from shared.records.kinds import every_kind
from shared.records.stored import Stored, merged
from shared.runtime.services import Services
from shared.storage.batch import Batch
from shared.storage.documents import MAX_CONFLICTS, Documents
from shared.storage.store import ConflictError, UnavailableError
from shared.turns import digest

PAGE = 200
MARKS_SECONDS = 60
"""How often the marks are read again. An erasure since then is finished by its own sweep."""

Fate = Literal["restored", "same", "differs", "replaced", "forgotten", "expired", "too large"]


class Restoring:
    def __init__(self, services: Services, contents: Contents, overwrite: bool) -> None:
        self.fates: Counter[Fate] = Counter()
        self._services, self._contents, self._overwrite = services, contents, overwrite
        self._documents = Documents(services.store, services.clock, delete_unreadable=overwrite)
        self._erased_at: dict[str, float] = {}
        """By the digest of a user's id or of a message's tag."""
        self._marks_read_at = -math.inf

    def run(self) -> None:
        services, contents = self._services, self._contents
        for name in contents.marks - set(services.bucket.marks()):
            services.bucket.create(name, b"")
        for kind in every_kind():  # Or a record in its old form would not be seen to be there.
            upgrades.move_all(services, kind, math.inf)
        for page in contents.pages(PAGE):
            self._read_marks()
            self._put(page)

    def _read_marks(self) -> None:
        if (now := self._services.clock.now()) - self._marks_read_at > MARKS_SECONDS:
            self._marks_read_at = now
            marks = (name.split("-")[-2:] for name in self._services.bucket.marks())
            # Sorted, so that the latest mark of each is the one that stays.
            self._erased_at = dict(sorted((who, int(at) / 1e6) for who, at in marks))

    def _put(self, page: list[Stored]) -> None:
        for _ in range(MAX_CONFLICTS):
            archive = Archive(self._services, page[0].chat)
            archive.batch = Batch(self._documents)
            archive.done_until = self._contents.header.at
            for kind in {each.kind for each in page}:  # One read for all.
                archive.stored(kind, [each.id for each in page if each.kind == kind])
            fates = [self._stage(archive, each) for each in page]
            try:
                archive.batch.commit()
            except ConflictError:  # The bot is in use.
                continue
            except StepError:  # Too large for one commit.
                if half := len(page) // 2:
                    self._put(page[:half])
                    return self._put(page[half:])
                fates = ["too large"]
            return self.fates.update(fates)
        raise UnavailableError("a chat's records keep changing")

    def _stage(self, archive: Archive, saved: Stored) -> Fate:
        if saved.expires_at is not None and saved.expires_at <= self._services.clock.now():
            return "expired"
        messages = {tag for edit in saved.edits for tag in saved.message_tags(edit)}
        for tag in saved.filing().tags:
            if before := self._erased_at.get(digest(tag)):
                user = "" if tag in messages else tag
                saved = erased(saved, Erasure(saved.chat, user=user, before=before, only_tag=tag))
        if not (wanted := merged(saved.edits)):
            return "forgotten"
        if present := archive.stored(saved.kind, [saved.id]).get(saved.id):
            if (current := merged(present.edits)) and current.fields == wanted.fields:
                return "same"
            if not self._overwrite:
                return "differs"
        archive.put(saved)
        return "replaced" if present else "restored"
