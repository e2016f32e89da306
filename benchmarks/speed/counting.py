"""What a turn asks of the store and the queue, counted as Google Cloud bills it."""

from collections import Counter
from collections.abc import Sequence

import flask
from werkzeug.test import EnvironBuilder

from functions import chat, reply, webhook
from infra.standins.events import Event
from infra.standins.line import signed
from shared.base import codec
from shared.hosting.worker import run_step
from shared.protocol.messages import DeadlineReached, Message, RunStep
from shared.protocol.queue import QueueMessage
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import IndexFields, Row, Store, Write


def posted(event: Event, settings: Settings) -> flask.Request:
    request = signed([event], settings.channel_secret)
    built = EnvironBuilder(method="POST", data=request.body, headers=request.headers.items())
    return flask.Request(built.get_environ())


class CountingStore:
    """A read is each document asked for or found, and an empty query is one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.counts: Counter[str] = Counter()

    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        self.counts["reads"] += len(ids)
        return self._store.get(collection, ids)

    def put(
        self, collection: str, id: str, body: str, filing: IndexFields, version: str | None
    ) -> str:
        self.counts["writes"] += 1
        return self._store.put(collection, id, body, filing, version)

    def delete(self, collection: str, id: str) -> None:
        self.counts["writes"] += 1
        self._store.delete(collection, id)

    def add(self, collection: str, id: str, amounts: dict[str, float], expires_at: float) -> None:
        self.counts["writes"] += 1
        self._store.add(collection, id, amounts, expires_at)

    def sums(self, collection: str, id: str) -> dict[str, float]:
        self.counts["reads"] += 1
        return self._store.sums(collection, id)

    def tagged(self, collection: str, tag: str) -> list[Row]:
        return self._found(self._store.tagged(collection, tag))

    def commit(self, writes: Sequence[Write]) -> None:
        self.counts["writes"] += len(writes)
        self._store.commit(writes)

    def tagged_ids(self, collection: str, *tags: str) -> list[str]:
        ids = self._store.tagged_ids(collection, *tags)
        self.counts["reads"] += max(len(ids), 1)
        return ids

    def ranked(
        self, collection: str, low: str, high: str, limit: int, rising: bool = False
    ) -> list[Row]:
        return self._found(self._store.ranked(collection, low, high, limit, rising))

    def scan(self, collection: str, after: str, limit: int) -> list[Row]:
        return self._found(self._store.scan(collection, after, limit))

    def _found(self, rows: list[Row]) -> list[Row]:
        self.counts["reads"] += max(len(rows), 1)
        return rows


class InlineChat:
    """The real webhook, chat and reply code in this process, a message at a time."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._store = CountingStore(store)
        self._ready: list[QueueMessage] = []
        self._delayed: list[QueueMessage] = []
        self._services = Services(
            settings, store=lambda: self._store, publisher=lambda: self, scheduler=lambda: self
        )

    def publish(self, parcels: Sequence[QueueMessage]) -> None:
        self._ready += parcels

    def schedule(self, parcel: QueueMessage, at: float, name: str) -> None:
        self._store.counts["tasks"] += 1
        # The learner's timer belongs to the conversation, not to a turn.
        if isinstance(codec.loads(Message, parcel.data), DeadlineReached):
            self._delayed.append(parcel)

    def turn(self, event: Event) -> Counter[str]:
        """Reads, writes, tasks and function calls, up to and including the window's wake."""
        counts = self._store.counts = Counter(calls=1)
        webhook.receive(self._services, posted(event, self._services.settings))
        while self._ready or self._delayed:
            message: Message = codec.loads(Message, (self._ready or self._delayed).pop(0).data)
            counts["calls"] += 1
            if isinstance(message, RunStep):
                run_step(self._services, chat.run, message, "only")
            else:
                reply.wake(self._services, message)
        return counts
