"""The public endpoint. LINE allows it 2 seconds, cold start included, so it only publishes."""

import re
from dataclasses import replace

from flask import Request

from functions.webhook.events import Event, read_event
from functions.webhook.fields import MalformedEventError, events_in
from functions.webhook.recent import RecentTurns
from shared.base import logs
from shared.clients.line_signature import is_signed
from shared.manifest import MAX_WEBHOOK_BYTES
from shared.protocol.messages import Message, Opened, RunStep
from shared.runtime.services import Services
from shared.storage.store import UnavailableError

_recent = RecentTurns()


def receive(services: Services, request: Request) -> tuple[str, int]:
    received_at = services.clock.now()
    if request.method != "POST":
        return "", 405
    if (request.content_length or 0) > MAX_WEBHOOK_BYTES:
        return "", 413
    body = request.get_data()
    if len(body) > MAX_WEBHOOK_BYTES:
        return "", 413
    secret = services.settings.channel_secret
    if not is_signed(body, request.headers.get("X-Line-Signature", ""), secret):
        logs.warning("wrong signature")
        return "", 401
    if (events := events_in(body)) is None:
        logs.warning("malformed webhook")
        return "", 400

    trace = re.match(r"[0-9a-f]{32}", request.headers.get("X-Cloud-Trace-Context", ""))
    messages: list[Message] = []
    for position, fields in enumerate(events):
        try:
            event = read_event(fields, services.settings, received_at)
        except MalformedEventError:
            logs.warning("malformed event")
            continue
        if event:
            # Adding a microsecond per event keeps one request's events in order if their times tie.
            turn = replace(
                event.turn, at=event.turn.at + position / 1e6, trace=trace[0] if trace else ""
            )
            messages += _opening(services, replace(event, turn=_recent.chained(turn)))
            messages += _opening(services, event.copy) if event.copy else []
    try:
        if messages:
            services.publish(*messages)
    except UnavailableError as error:
        logs.error("publish failed", error)
        return "", 500
    return "OK", 200


def _opening(services: Services, event: Event) -> list[Message]:
    turn, plan = event.turn, event.plan
    with logs.about(**logs.turn_fields(turn.id, turn.trace, services.settings.project)):
        logs.info("turn opened", agents=[step.agent for step in plan])
    runs = [RunStep(turn, plan, step) for step in plan if not step.after and not step.photos]
    return [*runs] if turn.quiet else [*runs, Opened(turn, plan, event.photo)]
