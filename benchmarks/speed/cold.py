"""Cold starts, each beside a bare function that only imports the same SDKs. It needs Linux and
Google's emulators."""

import compileall
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from benchmarks.speed.results import headings, medians, releases, row, table
from benchmarks.speed.rig import QUESTION, Served, World
from infra import loopback
from infra.local.emulators import Emulators
from infra.local.subscriptions import Subscriptions
from infra.loopback import Request
from infra.standins.line import signed
from shared import manifest
from shared.clients.pubsub import PubSubPublisher
from shared.protocol.queue import QueueMessage

PROJECT = "benchmark"
LIST_AGENT, LIST_CHANGE = "notes", "購物清單加上牛奶"
WEBHOOK_SDKS = "google.pubsub_v1"
AGENT_SDKS = "google.pubsub_v1, google.cloud.firestore, google.genai"


def main() -> None:
    folders = releases(__doc__)
    for release in folders:  # As a deployment's build does.
        for package in ("functions", "shared", "infra"):
            compileall.compile_dir(release / package, quiet=1)
    with (
        tempfile.TemporaryDirectory() as name,
        contextlib.closing(World()) as world,
        contextlib.closing(Emulators(Path(name))) as emulators,
    ):
        world.environment |= emulators.environment
        os.environ.update(emulators.environment)
        table("Measure", *headings(folders))
        _webhook(world, Path(name), folders)
        _list_change(world, Path(name), folders)


def _webhook(world: World, data: Path, folders: Sequence[Path]) -> None:
    """From starting the deployed entry point until it has published a message and answered."""
    Subscriptions(PROJECT, lambda _: True).close()  # For the topics.
    environment = {**world.environment, "FANLINE_PROJECT": PROJECT}
    for _ in range(300):  # Until Java has compiled the emulator's hot paths.
        PubSubPublisher(PROJECT).publish([QueueMessage(manifest.REPLY, b"{}")])

    def start(source: Path) -> float:
        request = signed([world.person().text(QUESTION)], world.line.secret, "/")
        return _first_answer(source, {**environment, "PYTHONPATH": str(source.parent)}, request)

    sources = [_bare(data, WEBHOOK_SDKS), *(release / "main.py" for release in folders)]
    bare, *starts = medians([partial(start, source) for source in sources], 31)
    row("Cold webhook, seconds", *(f"{each:.3f}" for each in starts))
    row(f"Over a bare function's {bare:.3f} s", *(f"{each / bare:.2f}" for each in starts))


def _list_change(world: World, data: Path, folders: Sequence[Path]) -> None:
    """From the webhook to the reply, with every other function warm."""
    models: dict[Served, float] = {}

    def change(served: Served, cold: bool) -> float:
        if cold:
            served.stop(LIST_AGENT)
        before = world.model_seconds
        seconds = served.seconds(world.person().text(LIST_CHANGE))
        models[served] = world.model_seconds - before
        return seconds

    with contextlib.ExitStack() as closing:
        servers = [
            closing.enter_context(
                Served(world, data / str(number), "--backend", "emulators", release=release)
            )
            for number, release in enumerate(folders)
        ]
        warm = medians([partial(change, each, False) for each in servers], 15)
        start = partial(
            _first_answer, _bare(data, AGENT_SDKS), world.environment, Request("GET", "/")
        )
        bare, *cold = medians([start, *(partial(change, each, True) for each in servers)], 15)
    row("A list change, seconds", *(f"{each:.3f}" for each in warm))
    row("With its own agent cold", *(f"{each:.3f}" for each in cold))
    row("Of that, the models", *(f"{models[each]:.1f}" for each in servers))
    ratios = (seconds / (bare + models[each]) for seconds, each in zip(cold, servers, strict=True))
    row(f"Over the models and a bare agent's {bare:.3f} s", *(f"{each:.2f}" for each in ratios))


def _bare(folder: Path, imports: str) -> Path:
    (source := folder / "bare.py").write_text(f"import {imports}\nwebhook = lambda request: 'OK'\n")
    return source


def _first_answer(source: Path, environment: Mapping[str, str], request: Request) -> float:
    port, started = loopback.free_port(), time.monotonic()
    command = [sys.executable, "-P", "-m", "functions_framework", "--target", "webhook"]
    process = subprocess.Popen(
        [*command, "--source", str(source), "--host", loopback.HOST, "--port", str(port)],
        env=environment,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        while process.poll() is None:
            with contextlib.suppress(ConnectionRefusedError):
                if loopback.call(port, request, 60).status != 200:
                    break
                return time.monotonic() - started
            time.sleep(0.005)
        raise RuntimeError(f"{source.name} did not answer 200")
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


if __name__ == "__main__":
    main()
