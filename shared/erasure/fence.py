"""The one check that stands between a turn and the store, once its message has been erased.

A message can be delivered late, or be in an agent's hands, when it is unsent or its sender says
/forget. Every agent is given `FencedServices`, so none of them has to think about that.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from shared.conversation.marks import ErasedError, read_marks
from shared.protocol.messages import Message
from shared.runtime.services import Services
from shared.storage.store import IndexFields, Row, Store
from shared.turns import Turn

T = TypeVar("T")


class FencedServices(Services):
    """The services as one step uses them. Each write and timer is checked against fresh marks."""

    def __init__(self, services: Services, turn: Turn, require: Callable[[str], None]) -> None:
        """`require` raises unless the agent's manifest entry has a right."""
        super().__init__(services.settings, services.clock)
        self.unfenced = services
        """The services without the check, for the runtime's own bookkeeping and for erasing."""
        self.found_in: set[str] = set()
        """The collections in which the step has found something."""
        self._turn = turn
        self._require = require

    def check(self) -> None:
        if read_marks(self.unfenced, self._turn).erased:
            raise ErasedError

    def schedule(self, message: Message, at: float, name: str) -> None:
        self._require("delay")
        self.check()
        self.unfenced.schedule(message, at, name)

    def _client(self, name: str, build: Callable[[], T]) -> T:
        client: Any = getattr(self.unfenced, name)
        return cast(T, _FencedStore(client, self) if name == "store" else client)


class _FencedStore:
    def __init__(self, store: Store, services: FencedServices) -> None:
        self._store = store
        self._services = services

    def put(
        self, collection: str, id: str, body: str, filing: IndexFields, version: str | None
    ) -> str:
        self._services.check()
        return self._store.put(collection, id, body, filing, version)

    def delete(self, collection: str, id: str) -> None:
        self._store.delete(collection, id)

    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        return self._noted(collection, self._store.get(collection, ids))

    def tagged(self, collection: str, tag: str) -> list[Row]:
        return self._noted(collection, self._store.tagged(collection, tag))

    def ranked(self, collection: str, low: str, high: str, limit: int) -> list[Row]:
        return self._noted(collection, self._store.ranked(collection, low, high, limit))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._store, name)

    def _noted(self, collection: str, rows: T) -> T:
        if rows:
            self._services.found_in.add(collection)
        return rows
