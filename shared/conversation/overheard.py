"""Group messages that were not for the bot: their links, or their words if the group opted in.

Each is a document of its own, so that members never contend.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

from shared import turns
from shared.base.codec import stored_as
from shared.conversation.groups import Group
from shared.protocol.fan_in import message_tag
from shared.storage.documents import Documents
from shared.storage.store import LAST_RANK, IndexFields, time_rank
from shared.turns import Turn, digest

KEPT_SECONDS = 24 * 3600
MAX_MESSAGES = 500


@dataclass(frozen=True)
class Overheard:
    """Its id is the message's tag."""

    COLLECTION: ClassVar[str] = "overheard"
    user: str
    at: float
    received_at: float
    links: str
    chat: str = ""
    text: str = ""
    listening_id: str = stored_as("period", "")
    """The group's `listening_id` when it was sent, if `text` is kept."""
    edited_at: float = 0
    read: tuple[str, ...] = ()
    """Set only by `note_reading`: the tags of the messages that one answer used."""

    def filing(self) -> IndexFields:
        if self.read:
            return IndexFields(self.received_at + turns.KEPT_SECONDS, tags=self.read)
        tags = [
            self.user,
            self.listening_id and message_tag(self.chat, self.listening_id),
            self.links and _links_tag(self.chat),
        ]
        rank = _rank(self.chat, self.at) if self.text else ""
        return IndexFields(self.received_at + KEPT_SECONDS, rank, tuple(filter(None, tags)))


def latest_link(documents: Documents, turn: Turn, since: float = 0) -> str:
    """The last link that the group posted between `since` and this turn. Empty if none."""
    posted = documents.tagged(Overheard, _links_tag(turn.chat)).values()
    earlier = [each for each in posted if since < each.at < turn.at]
    return max(earlier, key=lambda each: each.at).links.split()[-1] if earlier else ""


def messages(documents: Documents, chat: str, group: Group) -> dict[str, Overheard]:
    """What is kept of the group's words, oldest first. Any past the limit are deleted."""
    low, high = _rank(chat, 0), f"{chat}:{LAST_RANK}"
    latest = documents.ranked(Overheard, low, high, MAX_MESSAGES)
    if len(latest) == MAX_MESSAGES:
        oldest = _rank(chat, min(each.at for each in latest.values()))
        while surplus := documents.ranked_ids(Overheard, low, oldest, MAX_MESSAGES):
            for id in surplus:
                documents.delete(Overheard, id)
    kept = (
        pair
        for pair in latest.items()
        if group.listening and pair[1].listening_id == group.listening_id
    )
    return dict(sorted(kept, key=lambda pair: pair[1].at))


def just_before(documents: Documents, turn: Turn, since: float, limit: int) -> dict[str, Overheard]:
    """The last messages that were kept between `since` and this turn, oldest first."""
    found = documents.ranked(Overheard, _rank(turn.chat, since), _rank(turn.chat, turn.at), limit)
    return dict(sorted(found.items(), key=lambda pair: pair[1].at))


def is_within_limit(documents: Documents, message: Overheard) -> bool:
    low, high = _rank(message.chat, message.at + 0.001), f"{message.chat}:{LAST_RANK}"
    return len(documents.ranked_ids(Overheard, low, high, MAX_MESSAGES)) < MAX_MESSAGES


def note_reading(documents: Documents, turn: Turn, now: float, read: dict[str, Overheard]) -> None:
    """Store which messages an answer used, so that an unsend finds it after they have expired."""
    listening_ids = {message_tag(turn.chat, each.listening_id) for each in read.values()}
    tags = {*read, *listening_ids, *(each.user for each in read.values())} - {""}

    def added(stored: Overheard | None) -> Overheard:
        """Several steps of a turn may read, and they share one document."""
        noted = stored or Overheard("", min(turn.at, now), turn.received_at, "", turn.chat)
        return replace(noted, read=tuple(sorted({*noted.read, *tags})))

    documents.update(Overheard, digest("receipt", turn.id), added)


def _links_tag(chat: str) -> str:
    return digest(chat, "overheard", "links")


def _rank(chat: str, at: float) -> str:
    return f"{chat}:{time_rank(at)}"
