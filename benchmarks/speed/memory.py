"""Each function's peak memory under its worst ordinary loads. It needs Linux.

Run it alone with `python -m benchmarks.speed.memory [FUNCTION ...]`. It fails above the bar.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import threading
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

from benchmarks.speed.crowd import Crowd
from benchmarks.speed.loads import LOADS, Fetches, Load
from benchmarks.speed.results import row, table
from benchmarks.speed.rig import World, megabytes
from shared import manifest

BAR = 0.7
SAMPLE_SECONDS = 0.01
_CLIENTS = """
import psutil, functions_framework, google.genai, shared.hosting.worker
before = psutil.Process().memory_info().rss
import shared.clients.firestore, shared.clients.pubsub, shared.clients.tasks
print((psutil.Process().memory_info().rss - before) / 2**20)
"""


@dataclass(frozen=True)
class Peak:
    load: Load | Fetches
    megabytes: float

    @property
    def share(self) -> float:
        return self.megabytes / manifest.functions()[self.load.function].memory_mb


def peaks(world: World, data: Path, only: Collection[str] = ()) -> Iterator[Peak]:
    """Each load meets a new process, and no step may fail unless the load says so."""
    with contextlib.closing(Crowd(world, data)) as crowd:
        for load in (each for each in LOADS if not only or each.function in only):
            yield Peak(load, _driven(crowd, load) + _cloud_clients())
            crowd.restarted(load.function)  # Gives the machine its memory back.


def _driven(crowd: Crowd, load: Load | Fetches) -> float:
    """The peak megabytes of the process that serves the load."""
    users = manifest.functions()[load.function].concurrency
    if isinstance(load, Fetches):
        process = crowd.restarted(load.function)
        crowd.fetch(load.requests(crowd, users))
        return megabytes(psutil.Process(process), peak=True)
    events = load.events(crowd, users)
    master, done = psutil.Process(crowd.restarted(load.function)), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        sampled = pool.submit(_sampled, master, done)
        try:
            crowd.send(events, load.refusal)
        finally:
            done.set()
    if load.function not in {manifest.WEBHOOK, manifest.REPLY, *crowd.worked}:
        raise RuntimeError(f"triage did not hand {load.name} to {load.function}")
    return max(megabytes(master, peak=True), sampled.result())


def _sampled(master: psutil.Process, done: threading.Event) -> float:
    """The most that it held at once. A parser that is stopped takes its high-water mark along."""
    most = 0.0
    while not done.wait(SAMPLE_SECONDS):
        with contextlib.suppress(OSError, IndexError, psutil.Error):  # The parser has just ended.
            most = max(most, megabytes(master, peak=False))
    return most


def show(measured: Iterable[Peak]) -> float:
    """Print each as it comes, and return the largest share."""
    table("Function", "Load", "Peak MB", "Of its memory")
    shares = []
    for peak in measured:
        row(f"`{peak.load.function}`", peak.load.name, f"{peak.megabytes:.0f}", f"{peak.share:.2f}")
        shares.append(peak.share)
    return max(shares)


@cache
def _cloud_clients() -> float:
    """The megabytes that Google Cloud's libraries add, which the embedded back end never loads."""
    return float(subprocess.check_output([sys.executable, "-c", _CLIENTS]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("functions", nargs="*", help="the default is all of them")
    only = parser.parse_args().functions
    if unknown := set(only) - {load.function for load in LOADS}:
        parser.error(f"there is no load for {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(World()) as world:
        worst = show(peaks(world, Path(folder), only))
    print(f"\nEach peak includes {_cloud_clients():.0f} MB for Google Cloud's libraries.")
    if unloaded := manifest.functions().keys() - {load.function for load in LOADS}:
        print(f"Not measured: {', '.join(sorted(unloaded))}.")
    return int(worst > BAR)


if __name__ == "__main__":
    sys.exit(main())
