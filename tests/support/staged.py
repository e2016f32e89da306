"""The whole bot inside the test's process, on a simulated clock.

Every function's real code runs, behind its real entry point. Gemini is reached through its SDK and
the stand-in's checks, and LINE through its SDK and the simulator. Time passes only while a test
waits, so minutes cost nothing and every interleaving is the same on each run.
"""

import contextlib
import importlib
import io
import itertools
import json
import math
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, partial
from types import SimpleNamespace
from urllib.parse import urlencode

import httpx2
from flask import Request as FlaskRequest

from functions import reply
from infra import loopback
from infra.local.dispatcher import push_request
from infra.local.folder_bucket import FolderBucket
from infra.local.sqlite_queue import Delivery
from infra.local.sqlite_store import SqliteStore
from infra.standins.events import Person, new_id
from infra.standins.gemini import GeminiStandIn
from infra.standins.line import LineSimulator, signed
from shared import manifest
from shared.base import codec
from shared.clients.gemini import Gemini
from shared.hosting import entry, ticks
from shared.protocol.fan_in import TurnRecord
from shared.protocol.messages import Message
from shared.runtime.services import Services
from shared.settings import Settings
from tests.simulation.kernel import Kernel, Process
from tests.support.bot import Bot

START = datetime.fromisoformat("2026-12-26T10:20+08:00").timestamp()
"""Fixed, so that no test depends on the day or hour when it runs."""
HOP_SECONDS = 0.01
PATIENCE_SECONDS = 1500
"""In simulated time: longer than a turn's final deadline, and shorter than an idle session."""


class StagedQueue:
    """Delivers each message once, and again if it is refused."""

    def __init__(self, stage):
        self.delay = lambda message: HOP_SECONDS
        """Replace it to hold a message back for some seconds, or with math.inf to lose it."""
        self._stage = stage
        self._ids = itertools.count()
        self._names = set()

    def publish(self, parcels):
        for parcel in parcels:
            self._deliver(parcel, self._stage.kernel.now())

    def schedule(self, parcel, at, name):
        if name not in self._names:
            self._names.add(name)
            self._deliver(parcel, at)

    def _deliver(self, parcel, at):
        kernel, request = self._stage.kernel, push_request(Delivery(str(next(self._ids)), parcel))

        def deliver():
            for _ in range(30):
                if self._stage.call(parcel.function, request) < 300:
                    return
                kernel.sleep(1)
            raise AssertionError(f"{parcel.function} keeps refusing a message")

        if (delay := self.delay(codec.loads(Message, parcel.data))) != math.inf:
            kernel.spawn(at + delay, Process(parcel.function), deliver)


class Stage:
    """Takes the place of a Sandbox."""

    def __init__(self, environment, data, closing, start=START):
        self.kernel = Kernel(start)
        self.line = LineSimulator("secret", "token", self.kernel.now)
        self.model = GeminiStandIn(None)
        self.queue = StagedQueue(self)
        self.log = io.StringIO()
        self.store = SqliteStore(data / "store.db")
        self.bucket = FolderBucket(data / "files")
        closing.callback(self.store.database.close)
        _line_server().simulator = self.line
        local = {
            "LINE_CHANNEL_SECRET": self.line.secret,
            "LINE_CHANNEL_ACCESS_TOKEN": self.line.access_token,
            "LINE_API_URL": _line_server().url,
            "GEMINI_API_KEY": "scripted",
            "GOOGLE_GEMINI_BASE_URL": f"http://{loopback.HOST}:9",  # Never connected to.
        }
        self._settings = Settings.read({**environment, **local})
        self._down_until = 0
        self._start_instances()
        self.line.sites[self._settings.public_url] = self.routed

    def redeploy(self, seconds):
        """Every function refuses its messages for this long, and comes back as a new instance."""
        self._down_until = self.kernel.now() + seconds
        self._start_instances()

    def _start_instances(self):
        settings = self._settings
        http = httpx2.Client(transport=httpx2.MockTransport(self._ask_model), trust_env=False)
        services = Services(
            settings,
            self.kernel,
            store=lambda: self.store,
            bucket=lambda: self.bucket,
            publisher=lambda: self.queue,
            scheduler=lambda: self.queue,
            gemini=lambda: Gemini(settings, self.kernel, http_client=http),
        )
        backend = SimpleNamespace(kind="embedded")
        self.stack = SimpleNamespace(services=services, settings=settings, backend=backend)
        self._handler = cache(lambda name: entry.http_function(name, services))

    def call(self, function, request):
        if self.kernel.now() < self._down_until:
            return 503
        return self._respond(function, request)[1]

    def tick(self):
        """Only for the functions that work on a tick, since here nothing is ever cold."""
        for name in manifest.receivers("tick"):
            if hasattr(importlib.import_module(f"functions.{name}"), "tick"):
                send = partial(self.call, name, loopback.Request("POST", ticks.PATH))
                self.kernel.spawn(self.kernel.now(), Process(name), send)

    def routed(self, request):
        """The response to a request at the bot's public address."""
        served, status = self._respond(manifest.serving(request.path), request)
        return loopback.Response(status, b"".join(served.response), dict(served.headers))

    def _respond(self, function, request):
        headers = {f"HTTP_{k.upper().replace('-', '_')}": v for k, v in request.headers.items()}
        body = {"CONTENT_LENGTH": str(len(request.body)), "wsgi.input": io.BytesIO(request.body)}
        environ = {"REQUEST_METHOD": request.method, "PATH_INFO": request.path, **headers, **body}
        environ["QUERY_STRING"] = urlencode(request.query)
        environ["CONTENT_TYPE"] = headers.get("HTTP_CONTENT_TYPE", "")
        return self._handler(function)(FlaskRequest(environ))

    def post(self, *events):
        with contextlib.redirect_stdout(self.log):
            return self.call(manifest.WEBHOOK, signed(list(events), self.line.secret))

    def record(self, turn_id):
        return self.stack.services.documents.get(TurnRecord, turn_id)

    def _ask_model(self, request):
        """A scripted answer that sleeps for longer than the request's timeout times out."""
        process, asked = self.kernel.process, request.url.path
        step_deadline = process.deadline
        process.deadline = min(
            step_deadline, self.kernel.now() + (request.extensions["timeout"]["read"] or math.inf)
        )
        try:
            response = self.model.handle(
                loopback.Request("POST", asked, dict(request.headers), request.read())
            )
        except TimeoutError:
            raise httpx2.ReadTimeout("timed out") from None
        finally:
            process.deadline = step_deadline
        if response is loopback.HANG_UP:
            raise httpx2.RemoteProtocolError("hung up")
        return httpx2.Response(response.status, headers=response.headers, content=response.body)


@cache
def _line_server():
    """One for the whole run, since closing a server takes longer than most tests do."""

    def handle(request):
        response = server.simulator.handle(request)
        if response is loopback.HANG_UP:
            return response
        # Or every test's client would keep a connection open until the run ends.
        return replace(response, headers={**response.headers, "Connection": "close"})

    server = loopback.Server(handle)
    return server


@dataclass(frozen=True)
class StagedPerson(Person):
    kernel: Kernel = None

    def _event(self, kind, **fields):
        return super()._event(kind, **{"timestamp": round(self.kernel.now() * 1000), **fields})


class StagedBot(Bot):
    def __init__(self, stage, monkeypatch):
        super().__init__(stage)
        self.kernel, self.queue = stage.kernel, stage.queue
        self.tick_seconds = ticks.SECONDS
        """Raise it to wait through months quickly, or to math.inf to stop the scheduler."""
        # `wake` only adds a thread lock to `handle`, and here everything is one thread.
        monkeypatch.setattr(reply, "wake", reply.handle)

    @property
    def now(self):
        return self.kernel.now()

    def person(self, user=None, group=""):
        return StagedPerson(self.line, new_id("U") if user is None else user, group, self.kernel)

    def group(self, size=2):
        group = new_id("C")
        return [self.person(group=group) for _ in range(size)]

    def after(self, seconds, answer):
        """A model's answer that takes this long."""

        def slowly(asked):
            self.kernel.sleep(seconds)
            return answer(asked) if callable(answer) else answer

        return slowly

    def tick(self):
        """One more tick, now."""
        self.sandbox.tick()
        self.wait(HOP_SECONDS)

    def wait(self, seconds):
        end = self.now + seconds
        with contextlib.redirect_stdout(self.sandbox.log):
            while self._next_tick <= end:
                self.kernel.run(until=self._next_tick)
                self.sandbox.tick()
            self.kernel.run(until=end)

    @property
    def _next_tick(self):
        return (self.now // self.tick_seconds + 1) * self.tick_seconds

    def until(self, look, what="the condition"):
        give_up_at = self.now + PATIENCE_SECONDS
        while not (found := look()):
            next_at = min(self.kernel.next_at, self._next_tick)
            assert next_at <= give_up_at, f"gave up waiting for {what}"
            self.wait(max(next_at - self.now, 0) + HOP_SECONDS)
        return found

    @property
    def logs(self):
        return [json.loads(line) for line in self.sandbox.log.getvalue().splitlines()]
