"""Answers may repeat anything that the bot had kept, so an erasure voids all that came after it.

The epoch opens before anything is removed, and so also tells a later pass where to finish up.
"""

import math
from dataclasses import replace
from functools import partial

from functions.memory.erasing.erasure import Erasure
from shared.conversation import emptying, sessions
from shared.conversation.sessions import Session, epoch_tag
from shared.protocol.fan_in import TurnRecord, hour_tag
from shared.records.changes import Proposal, proposals_tag
from shared.runtime.services import Services
from shared.storage.store import MAX_TAGS_ASKED
from shared.turns import KEPT_SECONDS


class Epochs:
    """One erasure's epochs, one in each chat that held something of it."""

    def __init__(self, services: Services, erasure: Erasure) -> None:
        self._services, self._erasure = services, erasure
        self._tag = epoch_tag(erasure.user or f"{erasure.tag}@{erasure.before}")
        self._since: dict[str, float] = {}
        self._chats: dict[str, None] = {}

    def mark(self) -> None:
        """Take it out of each conversation, and leave the marks that refuse a late write."""
        erasure, store = self._erasure, self._services.store
        others = (
            store.tagged_ids(Session.COLLECTION, erasure.user, self._tag) if erasure.user else []
        )
        for chat in dict.fromkeys([erasure.chat, *others]):
            session = sessions.update(self._services, chat, partial(self._marked, chat))
            if any(self._tag in each.tags for each in session.epochs):
                self._chats[chat] = None

    def has(self, chat: str) -> bool:
        return chat in self._chats

    def open(self, chat: str, since: float) -> None:
        """Call it before removing anything that a chat has held since this time."""
        if chat and since < self._since.get(chat, math.inf):
            sessions.update(self._services, chat, lambda session: self._opened(session, since))
            self._since[chat], self._chats[chat] = since, None

    def close(self) -> None:
        """Nothing erased can be read any more. Emptying the void answers is only clean-up."""
        now, spares = self._services.clock.now(), self._erasure.spares
        close = partial(Session.with_epoch_closed, tag=self._tag, now=now, spares=spares)
        closed = {chat: sessions.update(self._services, chat, close) for chat in self._chats}
        for chat, session in closed.items():
            self._empty_answers(chat, session)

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

    def _empty_answers(self, chat: str, session: Session) -> None:
        services, documents = self._services, self._services.documents
        now = services.clock.now()
        since = min((each.since for each in session.epochs if self._tag in each.tags), default=now)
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
            emptying.empty_turn(self._services, record, erased=False)
