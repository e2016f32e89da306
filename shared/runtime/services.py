"""The one place where clients are built.

Each is imported and built on first use: a function pays only for the SDKs that it calls, and
deploying one, which runs its imports, needs no network.
"""

import contextlib
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from shared.base import startup
from shared.base.clock import Clock
from shared.protocol.messages import Message
from shared.protocol.queue import Publisher, Scheduler, parcel
from shared.settings import Settings

if TYPE_CHECKING:
    from shared.clients.gemini import Gemini
    from shared.clients.line import Line
    from shared.storage.bucket import Bucket
    from shared.storage.documents import Documents
    from shared.storage.store import Store
    from shared.texts import Texts

T = TypeVar("T")


class Services:
    """Google Cloud, LINE and Gemini, except for the clients given in `instead`, by name."""

    def __init__(
        self, settings: Settings, clock: Clock | None = None, **instead: Callable[[], object]
    ) -> None:
        self.settings = settings
        self.clock = clock or Clock()
        self._instead = instead
        self._built: dict[str, Any] = {}
        self._building = threading.RLock()

    def publish(self, *messages: Message) -> None:
        self.publisher.publish([parcel(message) for message in messages])

    def schedule(self, message: Message, at: float, name: str) -> None:
        self.scheduler.schedule(parcel(message), at, name)

    def preload(self, *clients: str) -> None:
        """Build these on another thread, so that importing them overlaps the caller's waits."""

        def build() -> None:
            with contextlib.suppress(Exception):  # Its first use tries again, and logs the error.
                for name in missing:
                    getattr(self, name)
                    time.sleep(0.03)  # Whoever waited for that one gets to use it first.

        if missing := [name for name in clients if name not in self._built]:
            threading.Thread(target=build).start()

    @property
    def publisher(self) -> Publisher:
        def build() -> Publisher:
            from shared.clients.pubsub import PubSubPublisher

            return PubSubPublisher(self.settings.project)

        return self._client("publisher", build)

    @property
    def scheduler(self) -> Scheduler:
        def build() -> Scheduler:
            from shared.clients.tasks import TasksScheduler

            return TasksScheduler(self.settings)

        return self._client("scheduler", build)

    @property
    def store(self) -> "Store":
        def build() -> "Store":
            from shared.clients.firestore import FirestoreStore

            return FirestoreStore(self.settings.project, self.settings.database)

        return self._client("store", build)

    @property
    def bucket(self) -> "Bucket":
        def build() -> "Bucket":
            self.settings.require("FANLINE_BUCKET")
            from shared.clients.storage import CloudBucket

            return CloudBucket(self.settings.project, self.settings.bucket)

        return self._client("bucket", build)

    @property
    def line(self) -> "Line":
        def build() -> "Line":
            from shared.clients.line import Line

            return Line(self.settings)

        return self._client("line", build)

    @property
    def gemini(self) -> "Gemini":
        def build() -> "Gemini":
            with startup.loading("aiohttp"):  # It is LINE's, and Gemini's only for async calls.
                from shared.clients.gemini import Gemini

            return Gemini(self.settings, self.clock)

        return self._client("gemini", build)

    @property
    def documents(self) -> "Documents":
        from shared.storage.documents import Documents

        return Documents(self.store, self.clock)

    @property
    def texts(self) -> "Texts":
        from shared.texts import Texts

        return Texts(self.settings.language)

    def _client(self, name: str, build: Callable[[], T]) -> T:
        if name not in self._built:
            with self._building:
                if name not in self._built:
                    self._built[name] = self._instead.get(name, startup.loading()(build))()
        return cast(T, self._built[name])
