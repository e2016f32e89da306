"""Fetching an address that a user gave us, within limits, and never from a private network."""

import contextlib
import io
import ipaddress
import socket
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from email.message import Message
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests.cookies import extract_cookies_to_jar

from shared.capacity import shares
from shared.outcomes import StepError

MAX_BYTES = 20 * 1024 * 1024
"""Counted after decompression."""
HEAD_BYTES = 1024
MAX_REDIRECTS = 5
MAX_SECONDS = 20
CONNECT_SECONDS = 5
"""For each of a host's addresses, so that a dead one leaves time for the next."""
HEADERS = {
    "User-Agent": "Fanline/1.0 (a LINE assistant reading one link for its user)",
    "Accept": "text/html,*/*;q=0.8",
    "Accept-Language": "zh-TW,zh;q=0.9,en;q=0.8",
}
# Ranges that tunnel to IPv4, or that some supported Python versions count as global.
_ALSO_PRIVATE = tuple(
    ipaddress.ip_network(each)
    for each in ("192.0.0.0/24", "192.88.99.0/24", "::/8", "2002::/16", "fec0::/10")
)

Wanted = Callable[[bytes], bool]
"""Decides from a file's first bytes whether to download the rest."""


class StatusError(StepError):
    def __init__(self, status: int) -> None:
        key = {404: "not_found", 410: "not_found", 401: "refused", 403: "refused"}.get(status)
        retry = status == 429 or status >= 500
        super().__init__(f"fetch.{key or 'status'}", retry=retry, status=status)
        self.status = status


class TooLargeError(StepError):
    def __init__(self) -> None:
        super().__init__("fetch.too_large", megabytes=MAX_BYTES // 2**20)


@dataclass(frozen=True)
class Download:
    data: bytes
    url: str = ""
    """Where the redirects ended."""
    content_type: str = ""
    charset: str | None = None
    name: str = ""

    @classmethod
    def of(cls, data: bytes, url: str, headers: Mapping[str, str]) -> "Download":
        parsed = Message()
        for header in ("Content-Type", "Content-Disposition"):
            parsed[header] = headers.get(header, "")
        content_type = parsed.get_content_type() if parsed["Content-Type"] else ""
        name = unquote(parsed.get_filename(""))
        with contextlib.suppress(UnicodeError):  # Headers are read as Latin-1, but sent as UTF-8.
            name = name.encode("latin-1").decode()
        return cls(data, url, content_type, parsed.get_content_charset(), name)


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return ip.is_global and not ip.is_multicast and not any(ip in net for net in _ALSO_PRIVATE)


def new_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # A proxy would connect for us, past the guard.
    session.cookies.set("over18", "1", domain=".ptt.cc")
    return session


def fetch(
    url: str,
    allowed: Collection[str],
    seconds: float = MAX_SECONDS,
    visit: Callable[[str], str] = str,
    onward: Callable[[Download], str | None] = lambda _: None,
    wanted: Wanted = lambda _: True,
) -> Download:
    """`allowed` holds the private `host:port` addresses that may be reached all the same.

    `visit` is shown the address of each hop, and gives the one to fetch in its place.
    `onward` is shown a page, and may give an address that it forwards to, as a redirect does.
    """
    guard = _Guard(allowed, time.monotonic() + min(seconds, MAX_SECONDS))
    with new_session() as session, contextlib.closing(guard), _translated(guard):
        adapter = guard.adapter()
        for _ in range(MAX_REDIRECTS + 1):
            url = visit(url)
            if urlsplit(url).scheme.lower() not in ("http", "https"):
                raise StepError("fetch.bad_address")
            request = session.prepare_request(requests.Request("GET", url, HEADERS))
            # Straight to the adapter: a session reads a redirect's body with no limit.
            with adapter.send(request, stream=True, timeout=guard.seconds_left()) as response:
                extract_cookies_to_jar(session.cookies, request, response.raw)  # type: ignore[no-untyped-call]
                if target := session.get_redirect_target(response):
                    url = urljoin(url, target)
                    continue
                if response.status_code >= 300:
                    raise StatusError(response.status_code)
                download = read_body(response, wanted=wanted, waiting=guard.paused)
                guard.seconds_left()  # A connection cut at the deadline looks like a complete page.
                if not (target := onward(download)):
                    return download
                url = target
    raise StepError("fetch.redirects")


def read_body(
    response: requests.Response,
    deadline: float = float("inf"),
    wanted: Wanted = lambda _: True,
    waiting: Callable[[], AbstractContextManager[object]] = contextlib.nullcontext,
) -> Download:
    """Read a response's body within the size limit and the instance's memory.

    `deadline` is on the monotonic clock. `waiting` is entered while waiting for memory.

    The step's share of memory is taken before the body is read. When the size is not declared, as
    with a compressed page, it is taken as the body grows.
    """
    declared = response.headers.get("Content-Length", "")
    size = int(declared) if declared.isdecimal() else 0
    if size > MAX_BYTES:
        raise TooLargeError
    share, taken, data = shares.current(), 0, io.BytesIO()
    try:
        for chunk in _chunks(response, deadline):
            if not data.tell() and not wanted(chunk):
                return Download.of(chunk, response.url, response.headers)
            if (size := max(size, data.tell() + len(chunk))) > MAX_BYTES:
                raise TooLargeError
            if share and size > taken:
                if not share.try_take(size - taken):
                    with waiting():
                        share.take(size - taken)
                taken = size
            data.write(chunk)
    except BaseException:
        data.close()
        if share:
            share.give_back(taken)
        raise
    return Download.of(data.getvalue(), response.url, response.headers)


def _chunks(response: requests.Response, deadline: float) -> Iterator[bytes]:
    """The body in chunks. Each but the last is long enough to detect the file's type."""
    pending = b""
    for chunk in response.iter_content(64 * 1024):
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(pending := pending + chunk) >= HEAD_BYTES:
            yield pending
            pending = b""
    yield pending


class _Guard:
    """Opens a fetch's connections, only to checked addresses, and cuts them at the deadline."""

    def __init__(self, allowed: Collection[str], deadline: float) -> None:
        self._allowed = {each.lower().replace("[", "").replace("]", "") for each in allowed}
        self._deadline = deadline
        self._sockets: list[socket.socket] = []
        self._start_timer()

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Time that we spend waiting for memory is not held against the site."""
        seconds = self.seconds_left()
        self._timer.cancel()
        yield
        self._deadline = time.monotonic() + seconds
        self._start_timer()

    def seconds_left(self) -> float:
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise StepError("fetch.slow", retry=True)
        return seconds

    def adapter(self) -> HTTPAdapter:
        def guarded(pool: Any) -> type:
            methods = {"_new_conn": lambda conn: self._connect(conn.host, conn.port)}
            connection = type("Connection", (pool.ConnectionCls,), methods)
            return type("Pool", (pool,), {"ConnectionCls": connection})

        adapter = HTTPAdapter()
        pools = adapter.poolmanager.pool_classes_by_scheme
        adapter.poolmanager.pool_classes_by_scheme = {s: guarded(p) for s, p in pools.items()}
        return adapter

    def close(self) -> None:
        self._timer.cancel()
        self._cut()
        for each in self._sockets:
            each.close()

    def _start_timer(self) -> None:
        # A socket's own timeout restarts with every byte, so a trickle would never reach it.
        self._timer = threading.Timer(self._deadline - time.monotonic(), self._cut)
        self._timer.daemon = True
        self._timer.start()

    def _connect(self, host: str, port: int) -> socket.socket:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        addresses = [str(info[4][0]) for info in found]
        if f"{host.lower()}:{port}" not in self._allowed and not all(map(is_public, addresses)):
            raise StepError("fetch.private")
        for address in addresses:
            with contextlib.suppress(OSError):
                seconds = min(self.seconds_left(), CONNECT_SECONDS)
                connection = socket.create_connection((address, port), seconds)
                connection.settimeout(self.seconds_left())
                # A duplicate, because TLS detaches the original.
                self._sockets.append(connection.dup())
                return connection
        raise ConnectionError

    def _cut(self) -> None:
        for each in self._sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)


@contextlib.contextmanager
def _translated(guard: _Guard) -> Iterator[None]:
    try:
        yield
    except requests.exceptions.SSLError:
        guard.seconds_left()
        raise StepError("fetch.certificate") from None
    except ValueError:
        raise StepError("fetch.bad_address") from None
    except (OSError, urllib3.exceptions.HTTPError):
        guard.seconds_left()
        raise StepError("fetch.unreachable", retry=True) from None
