"""The deployed webhook's cold start, beside a function that only imports the same client."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from benchmarks.speed.results import medians
from benchmarks.speed.rig import QUESTION, World
from infra import loopback
from infra.local.subscriptions import Subscriptions
from infra.loopback import Request
from infra.standins.line import signed

PROJECT = "benchmark"
BARE = """
import google.pubsub_v1

def webhook(request):
    return "OK"
"""


def starts(
    world: World, emulators: Mapping[str, str], folder: Path, releases: Sequence[Path], runs: int
) -> list[float]:
    """Median seconds from process start to a 200: the bare function's, then each release's."""
    (bare := folder / "bare.py").write_text(BARE)
    os.environ.update(emulators)
    Subscriptions(PROJECT, lambda _: True).close()  # For the topics.
    environment = {**world.environment, **emulators, "FANLINE_PROJECT": PROJECT}

    def start(source: Path) -> float:
        request = signed([world.person().text(QUESTION)], world.line.secret, "/")
        return _first_answer(source, {**environment, "PYTHONPATH": str(source.parent)}, request)

    sources = [bare, *(release / "main.py" for release in releases)]
    return medians([partial(start, source) for source in sources], runs)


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
