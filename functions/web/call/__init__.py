"""The live voice call: its page, and the WebSocket that the page opens."""

import asyncio
import contextlib
import json
import secrets
import threading
from functools import partial
from urllib.parse import urlsplit

from flask import Request, Response
from websockets.asyncio.connection import Connection
from websockets.exceptions import ConnectionClosed

from functions.web import pages, sessions
from functions.web.call import upgrade
from functions.web.call.caller import Caller
from functions.web.kinds import FUNCTION, HOME
from shared import manifest
from shared.base import logs
from shared.outcomes import StepError
from shared.runtime.services import Services
from shared.texts import Texts

SOCKET = f"{HOME}call/socket"
SEATS = manifest.functions()[FUNCTION].concurrency * 2 // 3
"""Calls on one instance. Each holds one of its requests, and the rest are kept for pages."""
TAP_SECONDS = 30
_PAGE_TEXTS = (
    *("start", "again", "hang_up", "hold", "release", "connecting", "listening", "speaking"),
    *("working", "over", "dropped", "refused", "no_microphone", "in_line", "unsure", "left"),
)

_seats = threading.BoundedSemaphore(SEATS)
upgrade.admit()


def serve(services: Services, request: Request, path: str) -> Response:
    """`path` is what follows /my/call/."""
    if path == "socket":
        return _socket(services, request)
    if not (sign_in := sessions.signed_in(services, request)):
        return pages.signed_out(services)
    texts = Texts(sign_in.language)
    if path == "tap" and request.method == "POST":
        return _tap(Caller(services, sign_in), request.form.get("data", ""))
    if path or not services.settings.call_minutes:
        return pages.notice(services, texts, texts("web.not_found" if path else "call.off"), 404)
    services.preload("gemini", "publisher")  # The SDKs load while the user reads the page.
    words = {name: texts(f"call.{name}") for name in _PAGE_TEXTS}
    page = pages.page(services, texts, "call.html", words=words)
    # Safari does not count a WebSocket as 'self'.
    own = urlsplit(services.settings.address_of(FUNCTION))
    connect = f"connect-src 'self' {own.scheme.replace('http', 'ws')}://{own.netloc}"
    policy = "Content-Security-Policy"
    page.headers[policy] = f"{pages.HEADERS[policy]}; {connect}"
    return page


def _socket(services: Services, request: Request) -> Response:
    """A page cannot read why an upgrade was refused, so a refusal comes as the only message."""
    if not sessions.same_origin(services, request):
        return Response(status=403)
    sign_in, hold_to_talk = sessions.signed_in(services, request), request.query_string == b"hold=1"
    texts = Texts(sign_in.language) if sign_in else services.texts

    async def call(browser: Connection) -> StepError | None:
        if not sign_in:
            return StepError("call.signed_out")
        if not services.settings.call_minutes:
            return StepError("call.off")
        if not _seats.acquire(blocking=False):
            logs.warning("no room for a call")
            return StepError("call.full")
        try:
            from functions.web.call import relay  # Here, to keep Gemini's SDK out of a cold start.

            is_signed_in = partial(sessions.signed_in, services, request)
            return await relay.run(browser, Caller(services, sign_in), is_signed_in, hold_to_talk)
        finally:
            _seats.release()

    async def talk(browser: Connection) -> None:
        if why := await call(browser):
            ended = {"type": "ended", "cause": why.key, "text": texts(why.key, **why.values)}
            with contextlib.suppress(ConnectionClosed):
                await browser.send(json.dumps(ended))

    return upgrade.serve(request, talk)


def _tap(caller: Caller, data: str) -> Response:
    """A receipt's buttons still work after hanging up."""
    if not caller.is_tap(data):
        return Response(status=400)
    turn = caller.turn(secrets.token_hex(16), tap=data)
    try:
        result = asyncio.run(asyncio.wait_for(caller.finished(turn, ()), TAP_SECONDS))
    except (TimeoutError, StepError):
        return Response(status=504)
    caller.shown(turn)
    return Response(json.dumps(result.for_page()), content_type="application/json")
