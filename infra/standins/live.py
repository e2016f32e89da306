"""A server that speaks the Live API's protocol for both back ends, and refuses what it refuses.

It cannot hear. Loud samples are speech to it, and a responder says what they meant.
"""

import base64
import contextlib
import datetime
import ipaddress
import itertools
import json
import math
import os
import re
import socket
import ssl
import tempfile
import threading
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import certifi
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

from infra.loopback import HOST

Json = dict[str, Any]

LOUD = 1000
PAUSE_BYTES = 16_000
"""Half a second of quiet ends what the user says."""
_GEMINI = r"/ws/google\.ai\.generativelanguage\.v1(beta)?\.GenerativeService\.BidiGenerateContent"
_VERTEX = r"/ws/google\.cloud\.aiplatform\.v1(beta1)?\.LlmBidiService/BidiGenerateContent"
_SERVED_AT = r"projects/[^/]+/locations/(us-central1|us|eu)/publishers/google/"
_TENTH = array("h", (round(3000 * math.sin(n * math.tau / 60)) for n in range(2400))).tobytes()
"""A tenth of a second at 400 Hz."""


class Refused(Exception):
    """Closes the connection, with a code and a reason."""


class Session:
    """One connection. A responder is given it with each event, and a test may also drive it."""

    def __init__(self, connection: ServerConnection, is_vertex: bool, setup: Json) -> None:
        self.setup, self.is_vertex = setup, is_vertex
        self.sound = bytearray()
        """What the user has said since their last pause."""
        self._connection = connection
        self._ids = itertools.count(1)
        self._called: set[str] = set()
        self._is_speaking = self._is_hearing = False
        self._quiet = 0
        detection = setup.get("realtimeInputConfig", {}).get("automaticActivityDetection", {})
        self.detects = not detection.get("disabled")

    @property
    def system(self) -> str:
        return "\n".join(part["text"] for part in self.setup["systemInstruction"]["parts"])

    def heard(self, text: str) -> None:
        self._content(inputTranscription={"text": text})

    def play(self, sound: bytes) -> None:
        blob = {"mimeType": "audio/pcm;rate=24000", "data": base64.b64encode(sound).decode()}
        self._is_speaking = True
        self._content(modelTurn={"parts": [{"inlineData": blob}]})

    def say(self, text: str, seconds: float = 0.3, complete: bool = True) -> None:
        """A tone, with `text` as its transcript. Until its turn is complete, speech interrupts."""
        self._content(outputTranscription={"text": text})
        for _ in range(round(seconds * 10)):
            self.play(_TENTH)
        if complete:
            self.complete()

    def complete(self, text_in: int = 1000, audio_in: int = 200, audio_out: int = 300) -> None:
        def counts(**tokens: int) -> list[Json]:
            return [{"modality": name, "tokenCount": count} for name, count in tokens.items()]

        out = "candidates" if self.is_vertex else "response"
        usage = {
            "promptTokenCount": text_in + audio_in,
            "promptTokensDetails": counts(TEXT=text_in, AUDIO=audio_in),
            f"{out}TokenCount": audio_out,
            f"{out}TokensDetails": counts(AUDIO=audio_out),
        }
        self._is_speaking = False
        self.send({"serverContent": {"turnComplete": True}, "usageMetadata": usage})

    def call(self, name: str, *requests: str, id: str = "") -> list[str]:
        calls = {id or f"call-{next(self._ids)}": each for each in requests}
        self._called |= calls.keys()
        made = [{"id": key, "name": name, "args": {"request": each}} for key, each in calls.items()]
        self.send({"toolCall": {"functionCalls": made}})
        return list(calls)

    def send(self, message: Json) -> None:
        self._connection.send(json.dumps(message).encode())

    def close(self, code: int, reason: str) -> None:
        self._connection.close(code, reason)

    def events(self, message: Json) -> list[tuple[str, Any]]:
        """`frame` for each bit of sound, `speech` at its end, `text`, and a call's `result`."""
        match message:
            case {"realtimeInput": {"audio": {"data": data, "mimeType": "audio/pcm;rate=16000"}}}:
                sound = base64.urlsafe_b64decode(data)
                return [("frame", sound), *self._hear(sound)]
            case {"realtimeInput": {"text": str(text)}} if text:
                self._interrupt()
                return [("text", text)]
            case {"realtimeInput": {"activityStart": _}} if not self.detects:
                self._begin_hearing()
                return []
            case {"realtimeInput": {"activityEnd": _}} if not self.detects and self._is_hearing:
                return self._end_hearing()
            case {"toolResponse": {"functionResponses": [*responses]}} if all(
                each.get("id") in self._called and each.get("response") for each in responses
            ):
                return [("result", each["response"]) for each in responses]
        raise Refused(1007, "Request contains an invalid argument.")

    def _hear(self, sound: bytes) -> list[tuple[str, Any]]:
        is_loud = max(array("h", sound), default=0) > LOUD
        if self.detects and is_loud and not self._is_hearing:
            self._begin_hearing()
        if self._is_hearing:
            self.sound += sound
        self._quiet = 0 if is_loud else self._quiet + len(sound)
        has_paused = self.detects and self._is_hearing and self._quiet >= PAUSE_BYTES
        return self._end_hearing() if has_paused else []

    def _begin_hearing(self) -> None:
        self._is_hearing, self.sound = True, bytearray()
        self._interrupt()

    def _end_hearing(self) -> list[tuple[str, Any]]:
        self._is_hearing = False
        return [("speech", bytes(self.sound))]

    def _interrupt(self) -> None:
        if self._is_speaking:
            self._content(interrupted=True)
            self.complete()

    def _content(self, **content: object) -> None:
        self.send({"serverContent": content})


Responder = Callable[[Session, str, Any], None]


class LiveStandIn:
    """Serves from construction until `close`. The SDK insists on TLS, so it has a certificate."""

    def __init__(self, respond: Responder) -> None:
        self.respond = respond
        self.refusal: tuple[int, str] | None = None
        """Set it to refuse every new session."""
        self._folder = tempfile.TemporaryDirectory()
        context, trusted = _certificate(Path(self._folder.name))
        listener = socket.create_server((HOST, 0))
        self.environment = {
            "FANLINE_LIVE_URL": f"https://{HOST}:{listener.getsockname()[1]}",
            "SSL_CERT_FILE": str(trusted),
        }
        self._server = serve(self._serve, sock=listener, ssl=context, compression=None)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._folder.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _serve(self, connection: ServerConnection) -> None:
        with contextlib.suppress(ConnectionClosed):
            try:
                session = self._set_up(connection, _camel(json.loads(connection.recv())))
                session.send({"setupComplete": {}})
                self.respond(session, "open", None)
                for message in connection:
                    for kind, value in session.events(_camel(json.loads(message))):
                        self.respond(session, kind, value)
            except Refused as refused:
                connection.close(*refused.args)

    def _set_up(self, connection: ServerConnection, first: Json) -> Session:
        assert connection.request
        path, headers, setup = connection.request.path, connection.request.headers, first["setup"]
        is_vertex = bool(re.fullmatch(_VERTEX, path))
        if self.refusal:
            raise Refused(*self.refusal)
        if not headers.get("Authorization" if is_vertex else "x-goog-api-key"):
            raise Refused(1008, "API key not valid. Please pass a valid API key.")
        served = re.fullmatch(_SERVED_AT * is_vertex + r"models/gemini-[\w.-]*live", setup["model"])
        if not served or not (is_vertex or re.fullmatch(_GEMINI, path)):
            raise Refused(1008, "The model was not found, or is not supported for this API.")
        generation = setup.get("generationConfig", {})
        if generation.get("responseModalities") != ["AUDIO"] or "thinkingConfig" in generation:
            raise Refused(1007, "Request contains an invalid argument.")
        return Session(connection, is_vertex, setup)


def _camel(value: Any) -> Any:
    """The SDK writes some names with underscores, and Gemini reads both forms."""
    if isinstance(value, dict):
        return {re.sub(r"_(\w)", lambda m: m[1].upper(), k): _camel(v) for k, v in value.items()}
    return [_camel(each) for each in value] if isinstance(value, list) else value


def _certificate(folder: Path) -> tuple[ssl.SSLContext, Path]:
    """One for the loopback address alone, and a file that trusts it beside the usual ones."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=Fanline stand-in"), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + 365 * day)
        .add_extension(address, critical=False)
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
    )
    secret = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    own, trusted = folder / "live.pem", folder / "trusted.pem"
    own.write_bytes(certificate + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(own)
    own.unlink()
    usual = Path(os.environ.get("SSL_CERT_FILE") or certifi.where()).read_bytes()
    trusted.write_bytes(usual + b"\n" + certificate)
    return context, trusted
