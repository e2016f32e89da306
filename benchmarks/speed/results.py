"""Taking measures side by side, and printing them as Markdown."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from infra.local.fleet import ROOT


def releases(description: str | None) -> list[Path]:
    """This release's folder, then any that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--against", type=Path, metavar="FOLDER", help="a checkout of another release, to compare"
    )
    if (other := parser.parse_args().against) and not (other / "main.py").is_file():
        parser.error(f"{other} is not a checkout of Fanline: it has no main.py")
    return [ROOT, other.resolve()] if other else [ROOT]


def headings(folders: Sequence[Path]) -> list[str]:
    return ["This release", "The other release"][: len(folders)]


def medians(measures: Sequence[Callable[[], float]], runs: int) -> list[float]:
    """The measures take turns, so that a change in the machine's speed reaches them all."""
    for measure in measures:
        measure()  # Not counted: it starts processes and threads, and opens connections.
    rounds = [[measure() for measure in measures] for _ in range(runs)]
    return [median(each) for each in zip(*rounds, strict=True)]


def table(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
