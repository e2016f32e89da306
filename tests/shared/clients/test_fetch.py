"""Downloads. Every connection here is to a loopback server of the test's own."""

import contextlib
import gzip
import itertools
import socket
import ssl
import threading
import time
import tracemalloc
from datetime import UTC, datetime, timedelta

import pytest
import requests
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from infra.loopback import HANG_UP, Response
from shared.clients import fetch
from shared.outcomes import StepError
from tests.support.web import Web


def get(url, *also_allowed, **options):
    return fetch.fetch(url, [url.split("/")[2], *also_allowed], **options)


def cause(url, **options):
    with pytest.raises(StepError) as raised:
        get(url, **options)
    return raised.value.key


def redirect(web, target, body=b""):
    return web.serve(Response(302, body, {"Location": target}))


@contextlib.contextmanager
def raw_server(chunks, tls=None):
    """Answers one request with these bytes, which need not be good HTTP. Gives its port."""

    def serve():
        with contextlib.suppress(OSError):
            accepted = listener.accept()[0]
            with tls.wrap_socket(accepted, server_side=True) if tls else accepted as connection:
                connection.recv(65536)
                for chunk in chunks:
                    connection.sendall(chunk)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]


def trickle(start):
    yield start
    while True:
        time.sleep(0.02)
        yield b"x"


@pytest.fixture
def other_web():
    other = Web()
    yield other
    other.server.close()


PRIVATE = """
    127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254
    100.64.0.1 192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0
    fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1
    2002:7f00:1:: 2001::1
"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_addresses_that_are_not_public(address):
    assert not fetch.is_public(address)


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "2606:4700::1", "::ffff:8.8.8.8"])
def test_public_addresses(address):
    assert fetch.is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1", "2130706433", "a.b@127.0.0.1"])
def test_a_private_server_is_not_reached_by_any_spelling(other_web, host):
    with pytest.raises(StepError, match=r"fetch\.private"):
        fetch.fetch(other_web.file("secret").replace("127.0.0.1", host), ())
    assert other_web.requests == []


def test_every_hop_is_checked_and_an_allowance_is_for_one_port(web, other_web):
    start = redirect(web, redirect(web, other_web.file("secret")))
    assert cause(start) == "fetch.private"
    assert other_web.requests == []
    assert get(start, f"127.0.0.1:{other_web.server.port}").data == b"secret"


def test_a_proxy_in_the_environment_is_not_used(web, other_web, monkeypatch):
    monkeypatch.setenv("http_proxy", other_web.url)
    monkeypatch.setenv("no_proxy", "")
    assert get(web.file("direct")).data == b"direct"
    assert other_web.requests == []


def test_a_redirect_cannot_leave_http(web, tmp_path):
    (tmp_path / "secret").write_text("secret")
    assert cause(redirect(web, (tmp_path / "secret").as_uri())) == "fetch.bad_address"
    assert cause(redirect(web, "http://[broken")) == "fetch.bad_address"


def test_five_redirects_are_followed_and_no_more(web):
    end = url = web.file("arrived")
    for _ in range(5):
        url = redirect(web, url.removeprefix(web.url))
    assert (get(url).data, get(url).url) == (b"arrived", end)
    assert cause(redirect(web, url)) == "fetch.redirects"


def test_the_body_of_a_redirect_is_not_read(web):
    assert get(redirect(web, web.file("arrived"), itertools.repeat(bytes(9999)))).data == b"arrived"


def test_a_cookie_set_on_the_way_is_sent_on(web):
    end = web.serve(lambda request: Response(200, request.headers["cookie"].encode()))
    start = web.serve(Response(302, b"", {"Location": end, "Set-Cookie": "seen=1"}))
    assert get(start).data == b"seen=1"


@pytest.mark.parametrize(
    ("host", "cookie"),
    [
        ("www.ptt.cc", "over18=1"),
        ("ptt.cc", "over18=1"),
        ("notptt.cc", None),
        ("ptt.cc.test", None),
    ],
)
def test_only_ptt_would_be_sent_its_age_cookie(host, cookie):
    unsent = fetch.new_session().prepare_request(requests.Request("GET", f"https://{host}/bbs/a"))
    assert unsent.headers.get("Cookie") == cookie


@pytest.mark.parametrize(
    ("response", "key", "retry"),
    [
        (Response(404), "fetch.not_found", False),
        (Response(403), "fetch.refused", False),
        (Response(503), "fetch.status", True),
        (HANG_UP, "fetch.unreachable", True),
        (Response(200, [b"half"], {"Content-Length": "99"}), "fetch.unreachable", True),
    ],
)
def test_failures_are_named(web, response, key, retry):
    with pytest.raises(StepError) as raised:
        get(web.serve(response))
    assert (raised.value.key, raised.value.retry) == (key, retry)


def test_the_size_limit_is_exact(web):
    assert len(get(web.serve(Response(200, [bytes(fetch.MAX_BYTES)]))).data) == fetch.MAX_BYTES
    assert cause(web.serve(Response(200, [bytes(fetch.MAX_BYTES + 1)]))) == "fetch.too_large"


def test_a_declared_size_is_refused_before_the_body(web):
    declared = {"Content-Length": str(fetch.MAX_BYTES + 1)}
    assert cause(web.serve(Response(200, trickle(b""), declared))) == "fetch.too_large"


def test_an_endless_body_ends_at_the_size_limit(web):
    assert cause(web.serve(Response(200, itertools.repeat(bytes(2**20))))) == "fetch.too_large"


@pytest.mark.parametrize("layers", [1, 2])
def test_a_decompression_bomb_is_never_unpacked_whole(web, layers):
    bomb = gzip.compress(bytes(10 * 2**20)) * 100
    bomb = gzip.compress(bomb) if layers == 2 else bomb
    url = web.serve(Response(200, bomb, {"Content-Encoding": ", ".join(["gzip"] * layers)}))
    tracemalloc.start()
    try:
        assert cause(url) == "fetch.too_large"
        assert tracemalloc.get_traced_memory()[1] < 3 * fetch.MAX_BYTES
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "start",
    [
        b"",
        b"HTTP/1.1 200 OK\r\nX-Slow: ",
        b"HTTP/1.1 200 OK\r\n\r\n<p>",
        b"HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n",
    ],
)
def test_a_trickle_is_given_up_at_the_deadline(start):
    with raw_server(trickle(start)) as port:
        assert cause(f"http://127.0.0.1:{port}/", seconds=0.2) == "fetch.slow"


@pytest.mark.parametrize("piece", [b"X-Many: 1\r\n" * 99, b"x" * 9999], ids=["many", "long"])
def test_endless_headers_are_refused(piece):
    with raw_server(itertools.chain([b"HTTP/1.1 200 OK\r\n"], itertools.repeat(piece))) as port:
        assert cause(f"http://127.0.0.1:{port}/") == "fetch.unreachable"


@pytest.mark.parametrize(
    "parameter",
    [
        "filename*=UTF-8''%E5%A0%B1%E5%91%8A.pdf",
        'filename="%E5%A0%B1%E5%91%8A.pdf"',
        'filename="報告.pdf"'.encode().decode("latin-1"),
    ],
)
def test_a_file_name_is_read_however_it_is_spelt(web, parameter):
    url = web.serve(Response(200, b"x", {"Content-Disposition": f"attachment; {parameter}"}))
    assert get(url).name == "報告.pdf"


@pytest.fixture
def tls(tmp_path):
    """A server's context, with a self-signed certificate for `localhost` in tmp_path."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, pem = x509.Name.from_rfc4514_string("CN=localhost"), serialization.Encoding.PEM
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
        )
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    (tmp_path / "certificate").write_bytes(certificate.public_bytes(pem))
    (tmp_path / "key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    return context


@pytest.fixture
def trusted_tls(tls, tmp_path, monkeypatch):
    monkeypatch.setattr(requests.adapters, "DEFAULT_CA_BUNDLE_PATH", str(tmp_path / "certificate"))
    return tls


HELLO = [b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello"]


def test_https(trusted_tls):
    with raw_server(HELLO, trusted_tls) as port:
        assert get(f"https://localhost:{port}/").data == b"hello"


def test_https_with_another_hosts_certificate(trusted_tls):
    with raw_server(HELLO, trusted_tls) as port:
        assert cause(f"https://127.0.0.1:{port}/") == "fetch.certificate"


def test_https_with_an_unknown_issuer(tls):
    with raw_server(HELLO, tls) as port:
        assert cause(f"https://localhost:{port}/") == "fetch.certificate"


def test_https_is_guarded_too(trusted_tls):
    with raw_server(HELLO, trusted_tls) as port, pytest.raises(StepError, match=r"fetch\.private"):
        fetch.fetch(f"https://localhost:{port}/", ())


def test_an_https_trickle_is_given_up_at_the_deadline(trusted_tls):
    with raw_server(trickle(b"HTTP/1.1 200 OK\r\n\r\n"), trusted_tls) as port:
        assert cause(f"https://localhost:{port}/", seconds=0.3) == "fetch.slow"
