"""Whether a voice call can work: the live model, and a WebSocket at the public address."""

import asyncio
import contextlib
import io
import json
import time
from collections.abc import Iterator
from datetime import datetime
from urllib.parse import urlsplit

from google.auth.credentials import Credentials
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.typing import Origin

from functions.web.call import SOCKET, live
from infra.checks.findings import Finding
from shared.outcomes import StepError
from shared.settings import Settings

SECONDS = 45
_OFF = "FANLINE_CALL_MINUTES=0 turns calls off."


def model(settings: Settings, credentials: Credentials | None) -> Iterator[Finding]:
    """With a call's real configuration. Without a public address there are no calls."""
    if not (settings.call_minutes and (settings.public_url or settings.project)):
        return
    name, started = f"live model {settings.live_model}", time.monotonic()
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # For the client's JSON log lines.
            spoke = asyncio.run(asyncio.wait_for(_speaks(settings, credentials), SECONDS))
    except (StepError, *live.ERRORS) as error:
        cause = error.__cause__ if isinstance(error, StepError) else error
        where = "" if settings.gemini_key else f", and that {settings.live_location} serves it"
        mend = f"Check FANLINE_LIVE_MODEL and its quota{where}. {_OFF}"
        yield Finding("FAIL", name, f"it did not answer ({cause!r}).", mend)
    else:
        seen = f"spoke after {time.monotonic() - started:.1f} s."
        yield Finding("ok", name, seen) if spoke else Finding("warn", name, "it made no sound.")


def upgrade(address: str) -> Finding:
    """With no sign-in, the function takes the WebSocket only to say so. That costs nothing."""
    name, parts = "call's WebSocket", urlsplit(address)
    url, origin = address.replace("http", "ws", 1) + SOCKET, f"{parts.scheme}://{parts.netloc}"
    try:
        with connect(url, origin=Origin(origin), open_timeout=SECONDS) as socket:
            json.loads(socket.recv(SECONDS))
    except (WebSocketException, OSError, ValueError) as error:
        mend = f"The address must pass WebSockets, with end-to-end HTTP/2 off. {_OFF}"
        return Finding("FAIL", name, f"the upgrade failed ({error}).", mend)
    return Finding("ok", name, "the public address passed an upgrade and a message.")


async def _speaks(settings: Settings, credentials: Credentials | None) -> bool:
    config = live.config(settings, settings.language, datetime.now(settings.zone), [], False)
    async with live.connect(settings, config, credentials) as session:
        await session.send_realtime_input(text="Say hello.")
        async for message in session.receive():
            if message.server_content and message.server_content.model_turn:
                return True
    return False
