"""`fanline ask`."""

import argparse
import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from functions.reply.plain import words
from infra import terminal
from infra.errors import OperatorError
from infra.local.sandbox import Sandbox
from infra.playground.instances import Instance
from infra.standins.events import Person, new_id, turn_id
from shared.outcomes import Failure
from shared.protocol.fan_in import TurnRecord, load_steps


def run(arguments: argparse.Namespace) -> int:
    # The operator is the only user here, and a late answer is always pushed. Nothing serves files,
    # so with the public address of `fanline serve` a report would be only a dead link.
    own = {"FANLINE_ALLOW": "", "FANLINE_PUSH": "direct", "FANLINE_PUBLIC_URL": ""}
    environment = {**os.environ, **own}
    with tempfile.TemporaryDirectory() as data, Sandbox(environment, Path(data)) as sandbox:
        sandbox.line.quota = sys.maxsize
        person = Person(sandbox.line, new_id("U"))
        for text in arguments.texts or _typed():
            if not text.strip():
                continue
            event = person.text(text)
            if (status := sandbox.post(event)) != 200:
                raise OperatorError(
                    f"The webhook answered {status}.\n{sandbox.log_path.read_text()}"
                )
            record = _answered(sandbox, turn_id(event))
            _print(record)
            _print_mistakes(sandbox, record)
    return 0


def _typed() -> Iterator[str]:
    while True:
        try:
            yield input("> " if sys.stdin.isatty() else "")
        except EOFError:
            return


def _answered(sandbox: Sandbox, turn: str) -> TurnRecord:
    """Wait for the turn to close. Its final deadline guarantees that it does."""
    while not (record := sandbox.record(turn)) or not record.closed:
        for name, process in sandbox.stack.fleet.processes.items():
            if process.failed_to_start:
                instance = Instance(name, process, sandbox.log_path)
                if not instance.start():
                    raise OperatorError(f"The {name} function does not start.\n{instance.problem}")
        time.sleep(0.03)
    return record


def _print(record: TurnRecord) -> None:
    """Every page of the answer, since a terminal has no buttons to tap."""
    for send in record.sends:
        for message in send.messages:
            terminal.show(words(message, buttons=False) + "\n")


def _print_mistakes(sandbox: Sandbox, record: TurnRecord) -> None:
    """Nothing is kept for `fanline trace`, so this is the author's only chance to see them."""
    steps = load_steps(sandbox.stack.services.documents, record.turn.id, record.plan)
    for each in steps.values():
        if isinstance(each.outcome, Failure) and each.outcome.detail:
            with contextlib.redirect_stdout(sys.stderr):
                terminal.show(each.outcome.detail)
