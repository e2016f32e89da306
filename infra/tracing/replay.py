"""Running a stored step again, with today's code."""

import contextlib
import importlib
import os
import sys
import time
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from functions.content.cache import CachedSummary
from infra.errors import OperatorError
from infra.local import emulators
from infra.loopback import HOST, Server
from infra.playground import beacon
from infra.standins import offline_model
from infra.standins.gemini import GeminiStandIn
from infra.standins.line import LineSimulator
from infra.tracing.scratch import DroppingQueue, ScratchStore
from shared import manifest
from shared.context import Agent
from shared.protocol import codec
from shared.protocol.records import StepRecord
from shared.runtime import prices, worker
from shared.runtime.prices import Usage
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import Store

_OFFLINE_KEY = "offline"


@dataclass(frozen=True)
class Replayed:
    turn: str
    step: str
    agent: str
    offline: bool
    seconds: float
    calls: list[Usage]
    tokens: int
    cost: float
    input: dict[str, Any]
    outcome: dict[str, Any]
    same_as_stored: bool


def replay(record: StepRecord, store: Store, settings: Settings, data: Path | None) -> Replayed:
    """`data` is None for a deployment's step."""
    agent = _agent(record.step.agent)
    # A cached summary would hide the very edit that the step is replayed to see.
    scratch = ScratchStore(store, hidden={CachedSummary.COLLECTION})
    with _surroundings(settings, data) as surrounded:
        services = Services(
            surrounded, store=lambda: scratch, publisher=DroppingQueue, scheduler=DroppingQueue
        )
        started = time.monotonic()
        with contextlib.redirect_stdout(sys.stderr):  # The agent's log is not the result.
            outcome, context = worker.perform(services, agent, record.turn, record.step)
    return Replayed(
        record.turn.id,
        record.step.id,
        record.step.agent,
        surrounded.gemini_key == _OFFLINE_KEY,
        round(time.monotonic() - started, 3),
        context.usage,
        prices.tokens(context.usage),
        prices.cost(context.usage),
        codec.encode(record.step),
        codec.encode(outcome),
        outcome == record.outcome,
    )


def _agent(name: str) -> Agent:
    if name not in manifest.functions():
        raise OperatorError(f"The step's agent, {name}, is no longer in the manifest.")
    try:
        run: Agent = importlib.import_module(f"functions.{name}").run
    except Exception:
        raise OperatorError(f"The {name} agent does not load:\n{traceback.format_exc()}") from None
    return run


@contextlib.contextmanager
def _surroundings(settings: Settings, data: Path | None) -> Iterator[Settings]:
    """The settings, with a stand-in for each service that they give no way to reach."""
    os.environ["no_proxy"] = ",".join(filter(None, [os.environ.get("no_proxy"), HOST]))
    settings = replace(settings, allow=())  # The webhook let this turn in.
    with contextlib.ExitStack() as closing:
        has_vertex = data is None and not os.environ.get(emulators.FIRESTORE)
        if not settings.gemini_key and not has_vertex:
            model = closing.enter_context(Server(GeminiStandIn(offline_model.respond).handle))
            settings = replace(settings, gemini_key=_OFFLINE_KEY, gemini_url=model.url)
        if data and (playground := beacon.read(data)):
            settings = playground.applied_to(settings)
        elif not settings.channel_token:
            # It holds no photos or files, so a step that needs one says that it is gone.
            line = closing.enter_context(Server(LineSimulator("none", "none").handle))
            settings = replace(settings, channel_token="none", line_url=line.url)
        yield settings
