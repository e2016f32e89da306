"""A message that Pub/Sub has pushed to an agent or to `reply`."""

import base64
from typing import Any

from flask import Request

from shared import manifest
from shared.arguments import Common
from shared.base import codec, logs, startup
from shared.protocol import probes
from shared.protocol.messages import STALE_SECONDS, Message, RunStep
from shared.runtime import timers
from shared.runtime.services import Services
from shared.storage.store import RefusedError, UnavailableError

Pushed = Message | probes.Probe | probes.Report

ACKNOWLEDGE, REDELIVER = ("", 204), ("", 503)


def handle(
    services: Services,
    name: str,
    package: Any,
    start: startup.Start,
    request: Request,
    preload: bool,
) -> tuple[str, int]:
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
                # Imported here, since `reply` runs no steps.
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
