"""Documents that are worked out from records: totals, indexes and reservations."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, TypeVar

from shared.runtime.services import Services
from shared.storage.batch import Batch
from shared.storage.store import IndexFields
from shared.turns import digest


@dataclass(frozen=True)
class Derived:
    """Every field needs a default. A document that is all defaults is not stored."""

    COLLECTION: ClassVar[str] = "derived"
    BOT_WIDE: ClassVar[bool] = False
    """Whether all chats share it. It must then hold nobody's words."""

    @classmethod
    def id_in(cls, chat: str, key: str = "") -> str:
        package = cls.__module__.split(".")[1]
        return digest("" if cls.BOT_WIDE else chat, package, cls.__name__, key)

    def filing(self) -> IndexFields:
        """Override it to give the document a rank or an expiry."""
        return IndexFields(expires_at=None)


V = TypeVar("V", bound=Derived)


class Books:
    """One chat's derived documents. What is kept here is written along with the records."""

    def __init__(self, services: Services, chat: str) -> None:
        self.services = services
        self.chat = chat
        self.batch = Batch(services.documents)
        self.done_until = 0.0
        """In a restore, the backup's time. What fell due before it must not happen again."""

    def derived(self, kind: type[V], key: str = "") -> V:
        return self.all_derived(kind, [key])[key]

    def all_derived(self, kind: type[V], keys: Sequence[str]) -> dict[str, V]:
        """Several at once, in one call to the store."""
        ids = {key: kind.id_in(self.chat, key) for key in keys}
        found = self.batch.get_all(kind, list(ids.values()))
        return {key: found.get(id) or kind() for key, id in ids.items()}

    def keep(self, value: Derived, key: str = "") -> None:
        kind = type(value)
        self.batch.put(kind, kind.id_in(self.chat, key), None if value == kind() else value)

    def count(self, topic: str, name: str, by: int) -> None:
        """Change one of the overview's counts."""
        overview = self.derived(Overview)
        names = dict(overview.counts.get(topic, {}))
        names[name] = names.get(name, 0) + by
        counts = {**overview.counts, topic: {each: n for each, n in names.items() if n > 0}}
        self.keep(replace(overview, counts={each: n for each, n in counts.items() if n}))


@dataclass(frozen=True)
class Overview(Derived):
    """What any message may need to know of a chat's records, for the price of one read."""

    OLD_COLLECTIONS: ClassVar[tuple[str, ...]] = ("facts", "lists", "aloud")
    """Where releases 1.0 and 1.1 kept the same."""
    facts: dict[str, str] = field(default_factory=dict)
    """What is known about the user, each with the date that it was noted, by record id."""
    counts: dict[str, dict[str, int]] = field(default_factory=dict)
    """By topic and name, as in {"lists": {"購物清單": 3}}. Triage sees it, so no outside text."""
    aloud: bool = False
    """Whether voice notes are answered aloud."""
