"""What outlives the conversation. It has no TTL, and /clear leaves it alone."""

from shared.conversation.sessions import Session
from shared.storage.bookmarks import Bookmarks
from shared.storage.documents import Documents
from shared.turns import Turn


class Lasting:
    """Bound to one turn's chat and user. Nothing here takes an owner as an argument."""

    def __init__(self, documents: Documents, turn: Turn) -> None:
        self.bookmarks = Bookmarks(documents, turn.chat)
        self._documents = documents
        self._turn = turn

    def forgotten(self) -> bool:
        """Whether /forget came after this turn's message. The fence then refuses its writes."""
        session = self._documents.get(Session, self._turn.chat)
        return session is not None and self._turn.at < session.forgotten_at
