"""Every function and a back end, running on this machine."""

import contextlib
import fcntl
import os
import sqlite3
import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self
from urllib.parse import quote, urlencode

from infra.checks.targets import signed_headers
from infra.errors import OperatorError
from infra.local import emulators, running
from infra.local.backends import EMBEDDED, Backend
from infra.local.dispatcher import Dispatcher, new_bell, push_request
from infra.local.fleet import Fleet
from infra.local.sqlite_queue import Delivery, SqliteQueue
from infra.local.sqlite_store import SqliteStore
from infra.loopback import Request, Response
from shared import manifest
from shared.base import codec, logs
from shared.hosting import ticks
from shared.protocol.probes import Report, report_key
from shared.settings import Settings
from shared.storage.store import UnavailableError
from shared.turns import digest

TIDY_SECONDS = 30
_FORWARDED = ("content-type", "x-line-signature", "x-cloud-trace-context")
_PER_HOP = ("connection", "content-length", "transfer-encoding")


class Stack:
    """Runs from construction until `close`. Function logs go to `log`, or else to our stdout."""

    def __init__(
        self,
        environment: Mapping[str, str],
        data: Path,
        kind: str = EMBEDDED,
        log: Path | None = None,
    ) -> None:
        settings = Settings.read(environment)
        # With no key, the Gemini client would go looking for cloud credentials.
        settings.require("LINE_CHANNEL_SECRET", "LINE_CHANNEL_ACCESS_TOKEN", "GEMINI_API_KEY")
        self._closing = contextlib.ExitStack()
        try:
            self._start(dict(environment), data.resolve(), kind, log)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError | sqlite3.Error):
                raise OperatorError(f"Cannot use {data} for data: {error}.") from None
            raise

    def webhook(self, request: Request) -> Response:
        """What `POST /webhook` does."""
        if request.method != "POST":
            return Response(405)
        headers = {name: request.headers[name] for name in _FORWARDED if name in request.headers}
        if len(request.body) > manifest.MAX_WEBHOOK_BYTES:
            return Response(413)
        try:
            return self.fleet.processes[manifest.WEBHOOK].call(
                Request("POST", "/", headers, request.body)
            )
        except OSError:
            return Response(502)

    def routed(self, request: Request) -> Response:
        """What any other path does: it goes to the function with that route."""
        if not (name := manifest.serving(request.path)):
            return Response(404)
        headers = {key: value for key, value in request.headers.items() if key not in _PER_HOP}
        path = "?".join(filter(None, [quote(request.path), urlencode(request.query)]))
        try:
            return self.fleet.processes[name].call(
                Request(request.method, path, headers, request.body)
            )
        except OSError:
            return Response(502)

    def deliver(self, delivery: Delivery) -> bool:
        """Post a queue message to its function, and say whether it was acknowledged."""
        if not (process := self.fleet.processes.get(delivery.parcel.function)):
            logs.warning("message for a function that does not exist")
            return True
        try:
            if delivery.parcel.function not in manifest.subscribers():
                return self._probe_over_http(delivery.parcel.function, delivery.parcel.data)
            return process.call(push_request(delivery)).status < 300
        except OSError:
            return False

    def tick(self, *names: str) -> None:
        """Send the named functions, or all that receive it, one tick, and wait for them."""

        def send(name: str) -> None:
            with contextlib.suppress(OSError):  # The next tick starts the function again.
                self.fleet.processes[name].call(Request("POST", ticks.PATH))

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(send, names or manifest.receivers("tick")))

    def keep_ticking(self) -> None:
        """Stand in for Cloud Scheduler, with a first tick now for what fell due while stopped."""
        stopped = threading.Event()

        def run() -> None:
            # By the wall clock, since a timer stands still while a laptop sleeps.
            last = None
            while not stopped.is_set():
                if last != (period := time.time() // ticks.SECONDS):
                    last = period
                    self.tick()
                stopped.wait(1)

        self._closing.callback(stopped.set)
        threading.Thread(target=run, daemon=True).start()

    def close(self) -> None:
        self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _probe_over_http(self, function: str, probe: bytes) -> bool:
        """For `doctor`, which knows neither the function's port nor a sandbox's channel secret."""
        request = Request("POST", "/", signed_headers(probe, self.settings.channel_secret), probe)
        response = self.fleet.processes[function].call(request)
        if response.status == 200 and isinstance(response.body, bytes):
            report = codec.loads(Report, response.body)
            key = report_key(report.probe, report.function)
            self.services.documents.update(Report, key, lambda _: report)
        return response.status < 500

    def _start(self, environment: dict[str, str], data: Path, kind: str, log: Path | None) -> None:
        closing = self._closing
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            fcntl.flock(
                closing.enter_context((data / running.LOCK).open("w")),
                fcntl.LOCK_EX | fcntl.LOCK_NB,
            )
        except BlockingIOError:
            raise OperatorError(
                f"Another fanline is using {data}. Give --data another folder."
            ) from None
        bell = closing.enter_context(new_bell())
        self.backend = backend = Backend(kind, data, bell.getsockname()[1])
        if kind != EMBEDDED:
            environment |= self._use_emulators(environment, backend)
        self.settings = Settings.read(environment)
        self.services = backend.services(self.settings)
        self.queue = SqliteQueue(backend.queue_path, backend.bell_port)
        closing.callback(self.queue.database.close)
        self.fleet = Fleet(
            backend, environment, closing.enter_context(log.open("ab")) if log else None
        )
        self._keep_tidy(SqliteStore(backend.store_path) if kind == EMBEDDED else None)
        closing.callback(self.fleet.close)
        # Looked up on every delivery, so that the playground can put faults in between.
        deliver = lambda delivery: self.deliver(delivery)  # noqa: E731
        closing.callback(Dispatcher(self.queue, bell, deliver).close)
        if kind != EMBEDDED:
            from infra.local.subscriptions import Subscriptions  # Slow to import.

            closing.callback(Subscriptions(self.settings.project, deliver).close)
        running.announce(backend, environment)
        closing.callback(running.withdraw, data)

    def _use_emulators(self, environment: dict[str, str], backend: Backend) -> dict[str, str]:
        """Use the emulators that the environment names, or else start a pair."""
        hosts = {
            name: environment.get(name, "") for name in (emulators.FIRESTORE, emulators.PUBSUB)
        }
        if not all(hosts.values()):
            own = emulators.Emulators(backend.data)
            self._closing.callback(own.close)
            hosts = own.environment
            if not own.adopted:  # Delayed messages are about turns that the old emulators held.
                for stale in backend.data.glob(f"{backend.queue_path.name}*"):
                    stale.unlink()
        # Google's clients find the emulators only through the environment.
        os.environ.update(hosts)
        return {**hosts, "FANLINE_PROJECT": f"fanline-{digest(str(backend.data))[:8]}"}

    def _keep_tidy(self, store: SqliteStore | None) -> None:
        """Delete what has expired and empty the write-ahead logs, regularly and at close."""
        stopped = threading.Event()

        def tidy() -> None:
            self.backend.bucket.expire(time.time())
            if store:
                with contextlib.suppress(UnavailableError):
                    store.expire(time.time())
                    store.database.flush()
                    self.queue.database.flush()

        def keep_tidying() -> None:
            while not stopped.wait(TIDY_SECONDS):
                tidy()

        if store:
            self._closing.callback(store.database.close)
        for step in (tidy, stopped.set):
            self._closing.callback(step)
        threading.Thread(target=keep_tidying, daemon=True).start()
