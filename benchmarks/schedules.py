"""Years of schedules under crashes, edits and lost tasks: `python -m benchmarks.schedules`."""

import argparse
import sys
import time
from collections import Counter

from tests.functions.reminders.year.world import World


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=10, help="one world each; default: 10")
    parser.add_argument("--seed", type=int, default=0, help="of the first world; default: 0")
    arguments = parser.parse_args()

    counts: Counter[str] = Counter()
    missed = doubled = unwanted = 0
    for seed in range(arguments.seed, arguments.seed + arguments.years):
        tally = World(seed, people=3, actions=150).play()
        for fault in tally.faults:
            print(fault, flush=True)
        counts.update(tally.counts)
        missed += len(tally.missed)
        doubled += len(tally.doubled)
        unwanted += len(tally.unwanted)
    print(f"{arguments.years} years in {time.process_time():.0f} s of CPU\n")
    for name, count in sorted(counts.items()):
        print(f"{count:>9,}  {name}")
    print(f"\n{missed} missed, {doubled} doubled, {unwanted} after a cancel")
    return 1 if missed or doubled or unwanted else 0


if __name__ == "__main__":
    sys.exit(main())
