"""The delivery promise under simulated crashes: `python -m benchmarks.simulation`."""

import argparse
import sys
import time

from tests.simulation.oracle import Tally
from tests.simulation.world import simulate


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000, help="default: 100000")
    parser.add_argument("--seed", type=int, default=0, help="of the first world; default: 0")
    arguments = parser.parse_args()

    started = time.process_time()
    tally = Tally()
    for world in simulate(arguments.turns, arguments.seed):
        for fault in (*world.lost, *world.doubled):
            print(fault, flush=True)
        tally.add(world)
        print(f"{tally.turns:,}", end="\r", file=sys.stderr)
    seconds = time.process_time() - started

    print(f"{tally.turns:,} turns and {tally.parts:,} parts in {seconds:.0f} s of CPU")
    for title, counts in (
        ("What happened", tally.counts),
        ("Parts and taps within a stated limit", tally.excused),
    ):
        print(f"\n{title}")
        for name, count in sorted(counts.items()):
            print(f"{count:>11,}  {name}")
    print(f"\n{len(tally.lost)} lost, {len(tally.doubled)} doubled")
    return 1 if tally.lost or tally.doubled else 0


if __name__ == "__main__":
    sys.exit(main())
