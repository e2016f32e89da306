"""Answers may repeat anything that the bot had kept, so an erasure voids all that came after it.

The epoch opens before anything is removed, and so also tells a later pass where to finish up.
"""

import math
from dataclasses import replace
from functools import partial

from functions.memory.erasing.erasure import Erasure
from shared.conversation import emptying, sessions
from shared.conversation.marks import read_marks
from shared.conversation.parts import epoch_tag
from shared.conversation.sessions import Session
from shared.protocol.fan_in import TurnRecord, hour_tag
from shared.records.changes import Proposal, proposals_tag
from shared.runtime.services import Services
from shared.storage.store import MAX_TAGS_ASKED
from shared.turns import KEPT_SECONDS

MARKING_SECONDS = 60
"""More than the write of a mark can take."""


class Epochs:
    """One erasure's epochs, one in each chat that held something of it."""

    def __init__(self, services: Services, erasure: Erasure) -> None:
        self._services, self._erasure = services, erasure
        self._tag = epoch_tag(erasure.user or f"{erasure.tag}@{erasure.before}")
        self._since: dict[str, float] = {}
        self.marked_by = math.inf
        """A message that was received after this was refused, and so was never read."""
        self._closed: dict[str, Session] = {}

    def mark(self) -> None:
        """Take it out of each conversation, and leave the marks that refuse a late write."""
        erasure, store = self._erasure, self._services.store
        others = store.tagged_ids(Session.COLLECTION, erasure.user) if erasure.user else []
        for chat in dict.fromkeys([erasure.chat, *others]):
            session = sessions.update(self._services, chat, partial(self._marked, chat))
            if chat == erasure.chat:
                self.marked_by = session.erased_at + MARKING_SECONDS

    def has(self, chat: str) -> bool:
        return any(self._tag in each.tags for each in sessions.read(self._services, chat).epochs)

    def open(self, chat: str, since: float) -> None:
        """Call it before removing anything that a chat has held since this time."""
        if chat and since < self._since.get(chat, math.inf):
            sessions.update(self._services, chat, lambda session: self._opened(session, since))
            self._since[chat] = since

    def close(self) -> None:
        """Nothing erased can be read any more."""
        services, erasure = self._services, self._erasure
        chats = services.store.tagged_ids(Session.COLLECTION, self._tag) if erasure.user else []
        now = services.clock.now()
        close = partial(Session.with_epoch_closed, tag=self._tag, now=now, spares=erasure.spares)
        for chat in dict.fromkeys([erasure.chat, *chats]):
            self._closed[chat] = sessions.update(services, chat, close)

    def empty_answers(self) -> None:
        """No reader uses a void answer, so this is only clean-up."""
        for chat, session in self._closed.items():
            if own := [each for each in session.epochs if self._tag in each.tags]:
                self._empty_answers(chat, session, own[0].since)

    def _marked(self, chat: str, session: Session) -> Session:
        erasure = self._erasure
        if not erasure.user:
            left = (
                session.without_message(erasure.message, erasure.before)
                if erasure.message
                else session
            )
        elif chat != erasure.user:
            left = session.without_user(erasure.user, erasure.before)
        else:
            left = session.forgotten(erasure.before)
        if left == session:
            return session
        gone = session.spoken_at() - left.spoken_at()
        left = replace(left, erased_at=self._services.clock.now())
        return self._opened(left, min(gone)) if gone else left

    def _opened(self, session: Session, since: float) -> Session:
        erasure, now = self._erasure, self._services.clock.now()
        return session.with_epoch(self._tag, since, now, erasure.spares, bool(erasure.user))

    def _empty_answers(self, chat: str, session: Session, since: float) -> None:
        services, documents = self._services, self._services.documents
        now = services.clock.now()
        hours = range(int(max(since, now - KEPT_SECONDS) // 3600), int(now // 3600) + 1)
        tags = [hour_tag(chat, hour * 3600) for hour in hours]
        for start in range(0, len(tags), MAX_TAGS_ASKED):
            for _, record in documents.each_tagged(
                TurnRecord, *tags[start : start + MAX_TAGS_ASKED]
            ):
                self._empty(record, session)
        late = [each.late_turn for each in session.parked if each.late_turn]
        for record in documents.get_all(TurnRecord, late).values():  # These are kept for longer.
            self._empty(record, session)
        for id, proposal in documents.each_tagged(Proposal, proposals_tag(chat)):
            if session.voids(proposal.turn, proposal.at, proposal.made_at):
                documents.delete(Proposal, id)

    def _empty(self, record: TurnRecord, session: Session) -> None:
        # A reported answer was asked for, and stays for the operator. No reader uses it.
        if not (record.erased or record.void or record.flagged) and session.voids_answer(record):
            # `reply` may have died while it emptied a turn whose own message was erased.
            erased = record.to_erase and read_marks(self._services, record.turn).erased
            emptying.empty_turn(self._services, record, erased=erased)
