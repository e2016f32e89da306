"""`fanline send`: start a turn through the queue, as the operator, and say what became of it."""

import argparse
import os
import re
import secrets
import time
from dataclasses import replace

from functions.reply.plain import words
from functions.webhook.events import MAX_TEXT_CHARS
from infra import terminal
from infra.errors import OperatorError
from infra.local import running
from infra.tracing import stores
from shared import routing
from shared.protocol.fan_in import TurnRecord
from shared.protocol.messages import Opened, RunStep
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import UnavailableError
from shared.text.folding import trim
from shared.turns import Turn

WAIT_SECONDS = 600
POLL_SECONDS = 0.5


def run(arguments: argparse.Namespace) -> int:
    chat, text = trim(arguments.to), trim(arguments.text)
    if not re.fullmatch(r"[UCR][0-9a-f]{32}", chat):
        raise OperatorError("--to takes a LINE user's or group's id, which /status shows there.")
    if not 0 < len(text) <= MAX_TEXT_CHARS:
        raise OperatorError(f"TEXT must have from 1 to {MAX_TEXT_CHARS} characters.")
    services, now = _services(arguments), time.time()
    user = chat if chat.startswith("U") else ""
    turn = Turn(secrets.token_hex(16), chat, user, now, now, text=text, origin="operator")
    plan = routing.message_steps(text)
    try:
        services.publish(*(RunStep(turn, plan, step) for step in plan), Opened(turn, plan))
        return _report(turn, _closed(services, turn))
    except UnavailableError as error:
        where = arguments.project or arguments.data
        raise OperatorError(
            f"Cannot reach {where}: {error.__cause__}. Before you send it again, see whether "
            f"`fanline trace {turn.id[:8]}` finds it."
        ) from None


def _services(arguments: argparse.Namespace) -> Services:
    if arguments.project is None:
        return running.services_in(arguments.data)
    if not re.fullmatch(r"[a-z][a-z0-9-]*", arguments.project):
        raise OperatorError("--project takes a project's id, such as my-bot-123.")
    settings = replace(Settings.read(os.environ), project=arguments.project)
    store = stores.firestore(settings.project, settings.database)
    return Services(settings, store=lambda: store)


def _closed(services: Services, turn: Turn) -> TurnRecord | None:
    while time.time() < turn.at + WAIT_SECONDS:
        if (record := services.documents.get(TurnRecord, turn.id)) and record.closed:
            return record
        time.sleep(POLL_SECONDS)
    return None


def _report(turn: Turn, record: TurnRecord | None) -> int:
    if record is None:
        terminal.show(f"Queued, but not answered yet. See `fanline trace {turn.id[:8]}`.")
        return 1
    send = record.sends[-1]
    for message in send.messages:
        terminal.show(words(message, buttons=False) + "\n")
    if send.state == "pushed":
        terminal.show(f"Pushed. The turn is {turn.id[:8]}.")
        return 0
    terminal.show(
        "Not pushed: FANLINE_PUSH rules it out, or LINE refused it. It is kept for the chat's "
        f"next reply. The turn is {turn.id[:8]}."
    )
    return 1
