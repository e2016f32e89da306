"""A WebSocket under functions-framework, which serves only plain HTTP by itself."""

import asyncio
import contextlib
import socket
from collections.abc import Awaitable, Callable

import flask
from websockets.asyncio.connection import Connection
from websockets.datastructures import Headers
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol
from werkzeug.routing import Rule

MAX_MESSAGE_BYTES = 64_000
PING_SECONDS = 10
"""A phone that has lost its network closes nothing, and is found out by an unanswered ping."""


def admit() -> None:
    """Call it while the function loads. The framework's own rules answer an upgrade with 400."""
    if flask.has_app_context():
        flask.current_app.url_map.add(Rule("/<path:path>", endpoint="run", websocket=True))


def serve(request: flask.Request, talk: Callable[[Connection], Awaitable[None]]) -> flask.Response:
    """Run `talk` on the request's thread, and return once the connection has closed."""
    answer = ServerProtocol().accept(Request(request.path, Headers(request.headers.items())))
    held: socket.socket | None = request.environ.get("gunicorn.socket")
    if answer.status_code != 101 or not held:
        return flask.Response(status=426, headers={"Upgrade": "websocket"})

    async def run() -> None:
        protocol = ServerProtocol(state=State.OPEN, max_size=MAX_MESSAGE_BYTES)
        browser = Connection(
            protocol, ping_interval=PING_SECONDS, ping_timeout=PING_SECONDS, close_timeout=2
        )
        # A duplicate, because Gunicorn closes its own descriptor after the response.
        await asyncio.get_running_loop().connect_accepted_socket(lambda: browser, held.dup())
        browser.start_keepalive()
        async with browser:
            await talk(browser)

    try:
        with contextlib.suppress(ConnectionError):
            held.sendall(answer.serialize())
            asyncio.run(run())
    finally:
        # Or Gunicorn would write a response, and wait for another request, on the same connection.
        with contextlib.suppress(OSError):
            held.shutdown(socket.SHUT_RDWR)
    return flask.Response(status=204)
