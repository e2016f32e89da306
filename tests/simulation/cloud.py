"""The store and the queue, in memory and under chaos."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from shared.base import codec
from shared.protocol.fan_in import TurnRecord
from shared.protocol.messages import Message
from shared.protocol.queue import QueueMessage
from shared.storage.store import (
    MAX_BODY_BYTES,
    MAX_TAGS_ASKED,
    ConflictError,
    IndexFields,
    Row,
    UnavailableError,
    Write,
)
from tests.simulation.chaos import Chaos
from tests.simulation.kernel import Crash, Process

MAX_DELIVERIES = 200
"""A message that is still refused by then is a fault of the product."""


class MemoryStore:
    def __init__(self, chaos: Chaos) -> None:
        self.watch: Callable[[str, str, str], None] = lambda collection, id, body: None
        """Called with every write that takes effect."""
        self._chaos = chaos
        self._rows: dict[tuple[str, str], Row] = {}
        self._sums = defaultdict(Counter)
        self._versions = itertools.count()

    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        with self._chaos.call("read"):
            return {id: row for id in ids if (row := self._rows.get((collection, id)))}

    def put(
        self, collection: str, id: str, body: str, filing: IndexFields, version: str | None
    ) -> str:
        return self.commit([Write(collection, id, version, "put", body, filing)])

    def commit(self, writes: Sequence[Write]) -> str:
        assert all(len(write.body.encode()) <= MAX_BODY_BYTES for write in writes)
        version = str(next(self._versions))
        with self._chaos.call("write"):
            for write in writes:
                stored = self._rows.get((write.collection, write.id))
                if (stored.version if stored else None) != write.version:
                    self._chaos.counts["conflict"] += 1
                    raise ConflictError
            for write in writes:
                if write.action == "delete":
                    self._rows.pop((write.collection, write.id), None)
                elif write.action == "put":
                    row = Row(write.id, write.body, version, write.filing)
                    self._rows[write.collection, write.id] = row
                    self.watch(write.collection, write.id, write.body)
            process = self._chaos.kernel.process
            if writes[0].collection == TurnRecord.COLLECTION and process.on_write:
                process.on_write()
                process.on_write = None
        return version

    def delete(self, collection: str, id: str) -> None:
        with self._chaos.call("delete"):
            self._rows.pop((collection, id), None)

    def add(self, collection, id, amounts, expires_at) -> None:
        with self._chaos.call("write"):
            self._sums[collection, id].update(amounts)

    def sums(self, collection, id) -> dict[str, float]:
        with self._chaos.call("read"):
            return dict(self._sums[collection, id])

    def tagged(self, collection: str, *tags: str) -> list[Row]:
        with self._chaos.call("query"):
            return [row for row in self._all(collection) if {*tags} & {*row.filing.tags}]

    def tagged_ids(self, collection: str, *tags: str) -> list[str]:
        assert 0 < len(tags) <= MAX_TAGS_ASKED
        return [row.id for row in self.tagged(collection, *tags)]

    def ranked(self, collection, low, high, limit, rising=False) -> list[Row]:
        with self._chaos.call("query"):
            found = [row for row in self._all(collection) if low <= row.filing.rank < high]
            return sorted(found, key=lambda row: row.filing.rank, reverse=not rising)[:limit]

    def scan(self, collection: str, after: str, limit: int) -> list[Row]:
        with self._chaos.call("query"):
            found = [row for row in self._all(collection) if row.id > after]
            return sorted(found, key=lambda row: row.id)[:limit]

    def plant(self, id: str, document) -> None:
        """Store a document before the world begins."""
        row = Row(id, codec.dumps(document).decode(), "planted", document.filing())
        self._rows[document.COLLECTION, id] = row

    def contents(self) -> list[tuple[str, str, str]]:
        """Every collection, id and body, expired or not, with no chaos."""
        return [(collection, id, row.body) for (collection, id), row in self._rows.items()]

    def _all(self, collection: str) -> list[Row]:
        return [row for (name, _), row in self._rows.items() if name == collection]


class MemoryBucket:
    def __init__(self, chaos: Chaos) -> None:
        self.files: dict[str, bytes] = {}
        self._chaos = chaos

    def create(self, name: str, data: bytes) -> bool:
        with self._chaos.call("upload"):
            return self.files.setdefault(name, data) is data

    def read(self, name: str) -> bytes | None:
        with self._chaos.call("read"):
            return self.files.get(name)

    def delete(self, name: str) -> None:
        with self._chaos.call("delete"):
            self.files.pop(name, None)


@dataclass
class _Envelope:
    id: str
    function: str
    message: Message
    acknowledged: bool = False
    deliveries: int = 0


class MemoryQueue:
    """Pub/Sub and Cloud Tasks: at least once, in any order, and even twice at the same moment."""

    def __init__(
        self,
        chaos: Chaos,
        admit: Callable[[Message], bool],
        handle: Callable[[Message, str], None],
    ) -> None:
        """A message that `admit` refuses is a dead letter."""
        self._chaos = chaos
        self._kernel = chaos.kernel
        self._admit = admit
        self._handle = handle
        self._ids = itertools.count()
        self._task_names: set[str] = set()
        # Cloud Tasks refuses a name after its task has run. The local queue does not.
        self._names_last = chaos.happens(0.5)

    def publish(self, parcels: Sequence[QueueMessage]) -> None:
        for parcel in self._chaos.random.sample(parcels, len(parcels)):
            with self._chaos.call("publish"):
                self._enqueue(parcel)

    def schedule(self, parcel: QueueMessage, at: float, name: str) -> None:
        def fire() -> None:
            if not self._names_last:
                self._task_names.remove(name)
            self._enqueue(parcel)

        with self._chaos.call("schedule"):
            if name not in self._task_names:
                self._task_names.add(name)
                self._kernel.at(at + self._chaos.random.uniform(-0.3, 0.3), fire)

    def _enqueue(self, parcel: QueueMessage) -> None:
        chaos = self._chaos
        message: Message = codec.loads(Message, parcel.data)
        if not self._admit(message):
            return
        envelope = _Envelope(str(next(self._ids)), parcel.function, message)
        delay = chaos.delay(0.1, 70)
        self._deliver(envelope, delay)
        if chaos.happens(chaos.weather.duplicate):
            chaos.counts["duplicate message"] += 1
            if chaos.happens(0.5):  # The publisher's own retry, which has an id of its own.
                envelope = _Envelope(str(next(self._ids)), parcel.function, message)
            self._deliver(envelope, delay + chaos.random.choice((0, 0.1, 2, 90)))

    def _deliver(self, envelope: _Envelope, delay: float) -> None:
        def redeliver() -> None:
            if not envelope.acknowledged:
                self._deliver(envelope, 0)

        def run() -> None:
            envelope.deliveries += 1
            assert envelope.deliveries < MAX_DELIVERIES, f"never handled: {envelope.message}"
            try:
                self._handle(envelope.message, envelope.id)
                envelope.acknowledged = True
            except (Crash, UnavailableError):
                self._kernel.at(self._kernel.now() + self._chaos.random.uniform(0.1, 15), redeliver)

        process = Process(envelope.function, envelope.message.turn)
        self._kernel.spawn(self._kernel.now() + delay, process, run)
