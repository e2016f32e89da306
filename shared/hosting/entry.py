"""Turns a function's package into what functions-framework serves."""

import importlib
import time
from collections.abc import Callable
from typing import Any

from flask import Request

from shared import manifest
from shared.base import logs, startup
from shared.hosting import ticks
from shared.runtime.services import Services

Response = tuple[Any, int]
Handler = Callable[[Request], Response]


def http_function(name: str, services: Services, *, preload: bool = False) -> Handler:
    """The webhook exports `receive`, the reply function `wake`, and every agent `run`.

    A function with a route exports `serve`. With `preload`, SDKs load on a second thread.
    """
    seconds_before, began = time.process_time(), time.monotonic()
    logs.capture_libraries()
    try:
        with startup.loading():
            package = importlib.import_module(f"functions.{name}")
    except AttributeError as error:
        # Raised from a module's __getattr__, it would be reported as a missing function.
        raise ImportError(f"functions.{name} failed to import") from error
    if name != manifest.WEBHOOK:  # It has no topic, no words of its own, and no time to spare.
        from shared.hosting import pushed, text_check

        text_check.check()
    start = startup.Start(seconds_before + time.monotonic() - began, services.clock.now())
    function = manifest.functions()[name]

    def handle(request: Request) -> Response:
        with logs.about(function=name):
            try:
                if request.path == ticks.PATH:
                    ticks.handle(services, function, package)
                    return "", 204
                if name != manifest.WEBHOOK and not function.route:
                    return pushed.handle(services, name, package, start, request, preload)
                if manifest.PROBE_HEADER in request.headers and request.method == "POST":
                    from shared.hosting import probe  # Here, to keep it out of a cold start.

                    return probe.over_http(services, function, start, request)
                if function.route:
                    served = package.serve(services, request)
                    if manifest.PROBE_HEADER in request.headers and served.status_code == 200:
                        from shared.runtime import release

                        served.headers[manifest.RELEASE_HEADER] = release.running(name)
                    return served, served.status_code
                response: Response = package.receive(services, request)
                return response
            except Exception as error:
                logs.error("unhandled error", error)
                return "", 500

    return handle
