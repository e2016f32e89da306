"""Calls to the staged bot. The relay runs on real threads and sockets, by the simulated clock."""

import contextlib
import json
import queue
import threading
from functools import cache

import flask
import pytest
from websockets.sync.client import connect
from werkzeug.serving import WSGIRequestHandler, make_server

from functions import web
from functions.web.call import SEATS, relay
from infra.loopback import HOST
from infra.standins.live import LiveStandIn
from shared.base import codec
from shared.base.clock import Clock
from shared.protocol.messages import Message, Opened
from shared.runtime.services import Services
from tests.support.bot import PATIENCE_SECONDS
from tests.support.media import ADDRESS
from tests.support.signed_in import Visitor


@pytest.fixture(scope="session")
def live_server():
    with LiveStandIn(None) as server:
        yield server


@pytest.fixture
def live(live_server, monkeypatch):
    """The stand-in does nothing by itself. Its `events` are for the test to answer."""
    live_server.refusal, live_server.events = None, queue.SimpleQueue()
    live_server.respond = lambda *event, events=live_server.events: events.put(event)
    monkeypatch.setenv("SSL_CERT_FILE", live_server.environment["SSL_CERT_FILE"])
    return live_server


@pytest.fixture
def bot(staged, live, request):
    mark = request.node.get_closest_marker("bot")
    return staged(FANLINE_PUBLIC_URL=ADDRESS, **live.environment, **mark.kwargs if mark else {})


@pytest.fixture
def dial(bot, live, monkeypatch):
    monkeypatch.setattr(relay, "TRANSCRIPT_SECONDS", 0.01)
    published, clock = queue.Queue(), Clock()
    published.publish, clock.now = published.put, bot.kernel.now
    bot.web = Services(
        bot.stack.settings,
        clock,
        store=lambda: bot.sandbox.store,
        publisher=lambda: published,
        gemini=lambda: None,
    )
    _server().services = bot.web
    with contextlib.ExitStack() as closing:

        def dial(person, query="", visitor=None, origin=ADDRESS):
            visitor = visitor or Visitor(bot, person, "/call")
            address = f"ws://{HOST}:{_server().port}/my/call/socket{query}"
            headers = {"Cookie": visitor.cookie}
            socket = connect(
                address, origin=origin, additional_headers=headers, proxy=None, max_queue=None
            )
            return Call(bot, live, visitor, closing.enter_context(socket), published)

        yield dial
    with contextlib.ExitStack() as seats:  # Every call has ended before the store closes.
        for _ in range(SEATS):
            seats.enter_context(web.call._seats)


@pytest.fixture
def call(dial, person):
    return dial(person).connected()


class Call:
    """Both ends: the page's socket, and as `model` the stand-in's session."""

    def __init__(self, bot, live, visitor, socket, published):
        self.bot, self.live, self.visitor, self.socket = bot, live, visitor, socket
        self.published = published

    def connected(self):
        self.seconds = self.gets("ready")["seconds"]
        self.model = self._event("open")[0]
        return self

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def gets(self, type):
        """The page's next message of this type."""
        while True:
            message = self.socket.recv(PATIENCE_SECONDS)
            if isinstance(message, bytes):
                if type == "sound":
                    return message
            elif (message := json.loads(message))["type"] == type:
                return message
            else:
                assert message["type"] != "ended", message

    def model_gets(self, kind):
        return self._event(kind)[2]

    def work(self):
        """Run the next turn that the call starts."""
        parcels = self.published.get(timeout=PATIENCE_SECONDS)
        opened = codec.loads(Message, parcels[-1].data)
        assert isinstance(opened, Opened)
        self.bot.queue.publish(parcels)
        self.bot.until(lambda: (r := self.bot.sandbox.record(opened.turn.id)) and r.closed)

    def ask(self, words, request=None, function="act"):
        """The user says something, and the model calls a function and reads out its result."""
        self.model.heard(words)
        self.model.call(function, request or words)
        self.work()
        shown, self.told = self.gets("result"), self.model_gets("result")
        self.model.say(self.told["result"])
        return shown

    def chat(self, words, answer):
        self.model.heard(words)
        self.model.say(answer)
        while self.gets("caption")["who"] != "bot":
            pass

    def _event(self, kind):
        while (event := self.live.events.get(timeout=PATIENCE_SECONDS))[1] != kind:
            pass
        return event


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@cache
def _server():
    """Werkzeug's stands in for Gunicorn, which tests/infra/playground/test_call.py uses."""

    def app(environ, start_response):
        request = flask.Request({**environ, "gunicorn.socket": environ["werkzeug.socket"]})
        return web.serve(server.services, request)(environ, start_response)

    server = make_server(HOST, 0, app, threaded=True, request_handler=_Quiet)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server
