"""A small HTTP server and client for the loopback interface."""

import contextlib
import http.client
import json
import socket
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from infra.errors import OperatorError

HOST = "127.0.0.1"
MAX_BODY_BYTES = 100 * 1024 * 1024
_PER_HOP = ("Connection", "Transfer-Encoding", "Server")


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: Mapping[str, str] = field(default_factory=dict)
    """By lower-case name."""
    body: bytes = b""
    query: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Response:
    status: int = 200
    body: bytes | Iterable[bytes] = b""
    """An iterable is streamed, and the connection closed after it."""
    headers: Mapping[str, str] = field(default_factory=dict)
    take_over: Callable[[socket.socket], None] | None = None
    """For an upgrade: it is given the client's connection, and writes the response itself."""


HANG_UP = Response(0)
"""Closes the connection without answering."""


def json_response(value: object, status: int = 200, **headers: str) -> Response:
    named = {name.replace("_", "-"): text for name, text in headers.items()}
    return Response(
        status, json.dumps(value).encode(), {"Content-Type": "application/json", **named}
    )


class Server:
    """Serves `handle` on its own threads from construction until `close`."""

    def __init__(self, handle: Callable[[Request], Response], port: int = 0) -> None:
        try:
            self._server = _Server((HOST, port), _Handler)
        except OSError as error:
            raise OperatorError(f"Cannot listen on port {port}: {error.strerror}.") from None
        self._server.handle = handle
        self.port = self._server.server_port
        self.url = f"http://{HOST}:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def call(port: int, request: Request, timeout: float) -> Response:
    """Raises OSError if the other end is not there, or goes away."""
    connection = http.client.HTTPConnection(HOST, port, timeout=timeout)
    try:
        connection.request(request.method, request.path, request.body, dict(request.headers))
        response = connection.getresponse()
        headers = {name: value for name, value in response.getheaders() if name not in _PER_HOP}
        return Response(response.status, response.read(), headers)
    except http.client.HTTPException as error:
        raise ConnectionError from error
    finally:
        connection.close()


def tunnel(port: int, request: Request, client: socket.socket) -> None:
    """Pass an upgrade on, and then the bytes both ways until the server closes."""

    def copy(source: socket.socket, target: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while chunk := source.recv(65536):
                target.sendall(chunk)
        with contextlib.suppress(OSError):
            target.shutdown(socket.SHUT_WR)

    headers = {**request.headers, "connection": "Upgrade"}
    lines = [f"GET {request.path} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items()), "", ""]
    with socket.create_connection((HOST, port)) as server:
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server.sendall("\r\n".join(lines).encode("latin-1"))
        threading.Thread(target=copy, args=(client, server), daemon=True).start()
        copy(server, client)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_connection((HOST, port), timeout=1):
        return True
    return False


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024
    handle: Callable[[Request], Response]

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # A client that left is no error of ours.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def _serve(self) -> None:
        body, url = self._read_body(), urlsplit(self.path)
        if body is None:
            self.send_error(413)
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.handle(
            Request(self.command, url.path, headers, body, dict(parse_qsl(url.query)))
        )
        if response.take_over:
            response.take_over(self.connection)
        if response is HANG_UP or response.take_over:
            self.close_connection = True
            return
        self.send_response_only(response.status)
        whole = isinstance(response.body, bytes)
        chunks = [response.body] if isinstance(response.body, bytes) else response.body
        framing = {"Connection": "close"}
        if whole:
            framing = {"Content-Length": str(sum(map(len, chunks)))}
        for name, value in {**framing, **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in chunks if self.command != "HEAD" else ():
            self.wfile.write(chunk)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = _serve

    def _read_body(self) -> bytes | None:
        """None if it is too large. Tunnels often send a body in chunks."""
        if self.headers.get("Transfer-Encoding", "").lower() != "chunked":
            length = self.headers.get("Content-Length", "0")
            fits = length.isdecimal() and int(length) <= MAX_BODY_BYTES
            return self.rfile.read(int(length)) if fits else None
        body = b""
        while size := int(self.rfile.readline(100).split(b";")[0], 16):
            if not 0 < size <= MAX_BODY_BYTES - len(body):
                return None
            body += self.rfile.read(size + 2)[:size]
        self.rfile.readline(100)
        return body

    def log_message(self, format: str, *args: Any) -> None:
        """Paths can hold users' text."""
