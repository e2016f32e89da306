"""The playground's HTTP server: the page, its API, the samples, the webhook and the bot's files."""

import json
import re
import threading
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

from infra import menu
from infra.loopback import HOST, Request, Response, Server, json_response
from infra.playground import files, guard, view
from infra.playground.actions import Action, RefusedError
from infra.playground.playground import Playground
from shared import manifest
from shared.base import codec
from shared.clients.line_signature import is_signed
from shared.media.downloads import media_type
from shared.settings import Settings
from shared.storage.store import UnavailableError


@dataclass(frozen=True)
class Switch:
    name: str
    on: bool


class Site:
    """Runs from construction until `close`."""

    def __init__(self, environment: Mapping[str, str], data: Path, port: int = 0) -> None:
        self._secret = Settings.read(environment).channel_secret
        # The server starts first: the functions need its port, to allow the sample links.
        self._ready = threading.Event()
        self._server = Server(self._handle, port)
        self.port, self.url = self._server.port, self._server.url
        try:
            self.playground = Playground(environment, data, f"{HOST}:{self.port}")
        except BaseException:
            self._server.close()
            raise
        self._ready.set()

    def close(self) -> None:
        self._server.close()
        self.playground.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _handle(self, request: Request) -> Response:
        self._ready.wait()
        try:
            refusal = guard.refusal(request, self.port)
            response = _error(403, refusal) if refusal else self._route(request)
        except RefusedError as error:
            response = _error(409, str(error))
        except (ValueError, OverflowError, RecursionError):
            response = _error(400, "The request is malformed.")
        except UnavailableError:
            response = _error(503, "The store is not available.")
        return replace(response, headers={**guard.SAFETY_HEADERS, **response.headers})

    def _route(self, request: Request) -> Response:
        match request.method, request.path:
            case "GET", "/":
                return files.serve("/static/index.html")
            case "GET", "/api/setting":
                return json_response(view.setting(self.playground))
            case "GET", "/api/state":
                listed = max(int(request.query.get("listed", view.LISTED)), 1)
                turn = request.query.get("turn", "")
                return json_response(view.state(self.playground, turn, listed))
            case "POST", "/api/act":
                action = codec.decode(Action, json.loads(request.body))
                return json_response(asdict(self.playground.act(action)))
            case "POST", "/api/trouble":
                switch = codec.decode(Switch, json.loads(request.body))
                self.playground.switch(switch.name, switch.on)
                return json_response({})
            case "POST", "/webhook":
                return self._webhook(request)
            case "GET", "/menu.png":
                return Response(200, menu.PICTURE.read_bytes(), {"Content-Type": "image/png"})
            case "GET", path if sent := re.fullmatch(r"/media/(\d+)", path):
                return self._media(sent[1])
            case _, path if manifest.serving(path):
                return self.playground.sandbox.stack.routed(request)
            case "GET", path:
                return files.serve(path)
        return _error(405, "The method is not allowed.")

    def _webhook(self, request: Request) -> Response:
        signature = request.headers.get("x-line-signature", "")
        if not self._secret or not is_signed(request.body, signature, self._secret):
            return _error(401, "Set LINE_CHANNEL_SECRET, and sign the body with it.")
        match json.loads(request.body):
            case {"events": list(events)}:
                return Response(self.playground.receive(events))
        return _error(400, "The body has no list of events.")

    def _media(self, id: str) -> Response:
        """What a person sent, by its message id."""
        content = self.playground.sandbox.line.contents.get(id)
        if not content or content.status != 200:
            return _error(404, "There is no such message.")
        # The type comes from its first bytes, so that an upload can never be served as a page.
        kind = media_type(content.data)
        playable = kind.startswith(("image/", "audio/", "video/"))
        headers = {"Content-Type": kind if playable else "application/octet-stream"}
        return Response(200, content.data, headers)


def _error(status: int, text: str) -> Response:
    return json_response({"error": text}, status)
