"""Turns a function's package into what functions-framework serves."""

import base64
import importlib
import time
from collections.abc import Callable
from typing import Any

from flask import Request

from shared import manifest
from shared.arguments import Common
from shared.base import codec, logs, startup
from shared.hosting import ticks
from shared.protocol import probes
from shared.protocol.messages import STALE_SECONDS, Message, RunStep
from shared.runtime import timers
from shared.runtime.services import Services
from shared.storage.store import RefusedError, UnavailableError

Response = tuple[Any, int]
Handler = Callable[[Request], Response]
Pushed = Message | probes.Probe | probes.Report

ACKNOWLEDGE: Response = ("", 204)
REDELIVER: Response = ("", 503)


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
    if name != manifest.WEBHOOK:  # It has no words of its own, and no time to spare.
        from shared.hosting import text_check

        text_check.check()
    start = startup.Start(seconds_before + time.monotonic() - began, services.clock.now())
    function = manifest.functions()[name]

    def handle(request: Request) -> Response:
        with logs.about(function=name):
            try:
                if request.path == ticks.PATH:
                    ticks.handle(services, function, package)
                    return ACKNOWLEDGE
                if name != manifest.WEBHOOK and not function.route:
                    return _handle_push(services, name, package, start, request, preload)
                if probes.HEADER in request.headers and request.method == "POST":
                    from shared.hosting import probe  # Here, to keep it out of a cold start.

                    return probe.over_http(services, function, start, request)
                if function.route:
                    served = package.serve(services, request)
                    if probes.HEADER in request.headers and served.status_code == 200:
                        from shared.runtime import release

                        served.headers[probes.RELEASE_HEADER] = release.running(name)
                    return served, served.status_code
                response: Response = package.receive(services, request)
                return response
            except Exception as error:
                logs.error("unhandled error", error)
                return "", 500

    return handle


def _handle_push(
    services: Services,
    name: str,
    package: Any,
    start: startup.Start,
    request: Request,
    preload: bool,
) -> Response:
    try:
        pushed = request.get_json(force=True, silent=True)["message"]  # type: ignore[index]
        delivery_id = str(pushed["messageId"])
        message: Pushed = codec.loads(Pushed, base64.b64decode(pushed["data"]))
        addressee = message.step.agent if isinstance(message, RunStep) else manifest.REPLY
        if isinstance(message, Message) and addressee != name:
            raise codec.MalformedError("meant for another function")
    except codec.NewerFormatError:
        logs.warning("message from a newer release")
        return REDELIVER
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        logs.warning("malformed queue message")
        return ACKNOWLEDGE

    if isinstance(message, probes.Probe | probes.Report):
        from shared.hosting import probe

        probe.over_queue(services, name, start, message)
        return ACKNOWLEDGE

    with logs.about(
        **logs.turn_fields(message.turn.id, message.turn.trace, services.settings.project)
    ):
        if services.clock.now() - message.turn.received_at > STALE_SECONDS:
            logs.warning("stale queue message")
            return ACKNOWLEDGE
        try:
            if isinstance(message, RunStep) and timers.is_early(services, message.turn):
                timers.start(services, message.turn, message.step, name=delivery_id)
            elif isinstance(message, RunStep):
                # Imported here, to keep them out of the webhook's cold start.
                from shared.hosting import mistakes, worker

                if preload and not message.turn.quiet:
                    _preload(services, message)
                worker.run_patiently(services, mistakes.agent_of(package), message, delivery_id)
            else:
                package.wake(services, message)
        except (UnavailableError, codec.NewerFormatError) as error:
            logs.error("store or queue unavailable", error)
            return REDELIVER
        except RefusedError as error:  # Delivering it again would only slow the subscription.
            logs.error("write refused", error)
    return ACKNOWLEDGE


def _preload(services: Services, order: RunStep) -> None:
    """A step waits for the store first, then for a model unless it is a command, then publishes."""
    _ = services.store
    may_ask = "model" in manifest.functions()[order.step.agent].rights
    asks = may_ask and not Common.of(order.step).command
    services.preload(*["gemini"] * asks, "publisher")
