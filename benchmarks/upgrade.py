"""An upgrade from release 1.1's own code, a function at a time: `python -m benchmarks.upgrade`."""

import argparse
import sys
from pathlib import Path

from tests.formats.side_by_side import upgrade


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=Path, help="also save what 1.1 stored, as JSON")
    faults = upgrade(parser.parse_args().sample)
    print("\n".join(faults) or "Nothing was lost, doubled or left behind.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
