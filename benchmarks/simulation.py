"""The promises under simulated crashes: `python -m benchmarks.simulation`."""

import argparse
import gc
import itertools
import multiprocessing
import os
import sys
import time
from collections import deque
from collections.abc import Iterator

from tests.simulation.oracle import Tally
from tests.simulation.world import World


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000, help="default: 100000")
    parser.add_argument("--seed", type=int, default=0, help="of the first world; default: 0")
    parser.add_argument(
        "--jobs", type=int, default=os.cpu_count() or 1, help="processes; default: one a core"
    )
    arguments = parser.parse_args()

    tally, seconds = Tally(), 0.0
    for world, its_seconds in _worlds(arguments.seed, arguments.jobs):
        for fault in world.faults:
            print(fault, flush=True)
        tally.add(world)
        seconds += its_seconds
        print(f"{tally.turns:,}", end="\r", file=sys.stderr)
        if tally.turns >= arguments.turns:
            break

    print(f"{tally.turns:,} turns and {tally.parts:,} parts in {seconds:.0f} s of CPU")
    for title, counts in (
        ("What happened", tally.counts),
        ("Parts and taps within a stated limit", tally.excused),
    ):
        print(f"\n{title}")
        for name, count in sorted(counts.items()):
            print(f"{count:>11,}  {name}")
    print(f"\n{len(tally.lost)} lost, {len(tally.doubled)} doubled, {len(tally.leaked)} leaked")
    return 1 if tally.faults else 0


def _worlds(first_seed: int, jobs: int) -> Iterator[tuple[Tally, float]]:
    """In the order of their seeds, so that the result does not depend on `jobs`."""
    seeds = itertools.count(first_seed)
    # Collecting garbage as often as Python does by default would only cost time here.
    with multiprocessing.Pool(jobs, gc.set_threshold, (100_000,)) as pool:
        running = deque(pool.apply_async(_play, (next(seeds),)) for _ in range(4 * jobs))
        while True:
            yield running.popleft().get()
            running.append(pool.apply_async(_play, (next(seeds),)))


def _play(seed: int) -> tuple[Tally, float]:
    started = time.process_time()
    return World(seed).play(), time.process_time() - started


if __name__ == "__main__":
    sys.exit(main())
