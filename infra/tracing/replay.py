"""Running a stored step again, with today's code."""

import contextlib
import importlib
import os
import re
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
from infra.local.backends import EMBEDDED, Backend
from infra.loopback import HOST, Server
from infra.playground import connection, files
from infra.standins import offline_model
from infra.standins.gemini import GeminiStandIn
from infra.standins.line import LineSimulator
from infra.tracing.scratch import DroppingQueue, ScratchBucket, ScratchStore
from shared import manifest
from shared.arguments import MediaArguments
from shared.base import codec
from shared.context import Agent
from shared.costs import prices
from shared.costs.prices import Usage
from shared.hosting import mistakes, worker
from shared.outcomes import Answer, Delegate
from shared.protocol.fan_in import StepRecord
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import Store
from shared.turns import Step

_OFFLINE_KEY = "offline"
_NO_TOKEN = "none"
_SAMPLE_LINK = re.compile(rf"http://{re.escape(HOST)}:(\d{{1,5}})/samples/")
_MEDIA_GONE = (
    "Its photo, recording or file is out of reach: the playground keeps uploads only while it "
    "runs, and downloading from LINE needs LINE_CHANNEL_ACCESS_TOKEN."
)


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
    had_finished: bool
    notes: list[str]
    """Why the replay could not be like the first run."""


def replay(record: StepRecord, store: Store, settings: Settings, data: Path | None) -> Replayed:
    """`data` is None for a deployment's step."""
    agent = _agent(record.step.agent)
    # A cached summary would hide the very edit that the step is replayed to see.
    scratch = ScratchStore(store, hidden={CachedSummary.COLLECTION})
    bucket = ScratchBucket(Backend(EMBEDDED, data, 0).bucket if data else None)
    with contextlib.ExitStack() as closing:
        adjusted = closing.enter_context(_with_stand_ins(settings, data))
        if data:
            adjusted = closing.enter_context(_serving_samples(adjusted, record.step))
        services = Services(
            _with_address(adjusted, record),
            store=lambda: scratch,
            bucket=lambda: bucket,
            publisher=DroppingQueue,
            scheduler=DroppingQueue,
        )
        started = time.monotonic()
        with contextlib.redirect_stdout(sys.stderr):  # The agent's log is not the result.
            outcome, context = worker.perform(services, agent, record.turn, record.step)
    media_gone = MediaArguments.of(record.step).media and adjusted.channel_token == _NO_TOKEN
    return Replayed(
        record.turn.id,
        record.step.id,
        record.step.agent,
        adjusted.gemini_key == _OFFLINE_KEY,
        round(time.monotonic() - started, 3),
        context.usage,
        prices.tokens(context.usage),
        prices.cost(context.usage),
        codec.encode(record.step),
        codec.encode(outcome),
        outcome == record.outcome,
        record.outcome is not None,
        [_MEDIA_GONE] if media_gone else [],
    )


def _with_address(settings: Settings, record: StepRecord) -> Settings:
    """The settings, with a placeholder public URL if the first run had one. It is never called."""
    match record.outcome:
        case Answer(media=media, covers=covers) if media or covers:
            had_one = True
        case Delegate(steps):
            had_one = any(step.retells for step in steps)
        case _:
            had_one = False
    return replace(settings, public_url=settings.public_url or "https://replay.invalid" * had_one)


def _agent(name: str) -> Agent:
    if name not in manifest.functions():
        raise OperatorError(f"The step's agent, {name}, is no longer in the manifest.")
    try:
        return mistakes.agent_of(importlib.import_module(f"functions.{name}"))
    except Exception:
        raise OperatorError(f"The {name} agent does not load:\n{traceback.format_exc()}") from None


@contextlib.contextmanager
def _with_stand_ins(settings: Settings, data: Path | None) -> Iterator[Settings]:
    """The settings, with a local stand-in for each service that they have no credentials for."""
    os.environ["no_proxy"] = ",".join(filter(None, [os.environ.get("no_proxy"), HOST]))
    settings = replace(settings, allow=())  # The turn has passed the allow list already.
    with contextlib.ExitStack() as closing:
        has_vertex = data is None and not os.environ.get(emulators.FIRESTORE)
        if not settings.gemini_key and not has_vertex:
            model = closing.enter_context(Server(GeminiStandIn(offline_model.respond).handle))
            settings = replace(settings, gemini_key=_OFFLINE_KEY, gemini_url=model.url)
        if data and (playground := connection.read(data)):
            settings = playground.applied_to(settings)
        elif not settings.channel_token:
            # It holds no photos or files, so a step that needs one says that it is gone.
            line = closing.enter_context(Server(LineSimulator("none", _NO_TOKEN).handle))
            settings = replace(settings, channel_token=_NO_TOKEN, line_url=line.url)
        yield settings


@contextlib.contextmanager
def _serving_samples(settings: Settings, step: Step) -> Iterator[Settings]:
    """A sample's link names the port of the playground that served it. If that playground has
    stopped, the samples are served on the same port for the length of the replay."""
    link = _SAMPLE_LINK.search(codec.dumps(step).decode())
    if not link or (address := f"{HOST}:{link[1]}") in settings.fetch_allow:
        yield settings
        return
    try:
        server = Server(lambda request: files.serve(request.path), int(link[1]))
    except (OperatorError, OverflowError):
        raise OperatorError(
            f"The step reads a sample page from a playground that has stopped, and its port, "
            f"{link[1]}, is not free. Free it, or send the link again in `fanline dev`."
        ) from None
    with server:
        yield replace(settings, fetch_allow=(*settings.fetch_allow, address))
