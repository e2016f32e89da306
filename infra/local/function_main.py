"""The local counterpart of `main.py`: the same functions, on a local back end."""

import os
import signal
import threading
import traceback
from functools import cache
from pathlib import Path

from flask import Request

from shared.base import startup

with startup.loading():
    from infra.local import grants
    from infra.local.backends import Backend
    from shared import manifest
    from shared.base import codec
    from shared.hosting import ticks
    from shared.hosting.entry import Handler, Response, http_function
    from shared.runtime import release
    from shared.settings import Settings


@cache
def __getattr__(name: str) -> Handler:
    if name not in manifest.functions():
        raise AttributeError(name)
    data, bell_port = Path(os.environ["FANLINE_LOCAL_DATA"]), int(os.environ["FANLINE_LOCAL_BELL"])
    backend = Backend(os.environ["FANLINE_LOCAL_BACKEND"], data, bell_port)
    entry = codec.loads(manifest.Function, os.environ["FANLINE_LOCAL_ENTRY"])
    services = grants.restricted(backend.services(Settings.read(os.environ)), entry)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    handle = http_function(name, services, preload=True)

    def function(request: Request) -> Response:
        if request.method == "GET" and request.path == "/warm":
            try:
                ticks.warm(services, entry)
            except Exception:
                traceback.print_exc()  # In full: no user's text is involved yet.
                return "", 500
            return "", 204
        try:
            return handle(request)
        finally:  # Hash the code soon, since a working copy can change under a running process.
            release.running(name)

    return function


def _exit_with_parent() -> None:
    """The runner holds our stdin open, so it closes even when the runner is killed outright."""
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)
