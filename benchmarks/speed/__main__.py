"""Prints the speed, memory, growth and cost tables. It needs Linux and Google's emulators."""

import argparse
import compileall
import contextlib
import io
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil

from benchmarks.speed import cold, cost, growth, memory
from benchmarks.speed.counting import InlineChat
from benchmarks.speed.growth import QUESTION
from benchmarks.speed.rig import MODEL_SECONDS, Served, World
from infra.local.emulators import Emulators
from infra.local.fleet import ROOT
from infra.local.sqlite_store import SqliteStore
from shared.settings import Settings

VOLUMES = (1000, 100_000, 10_000_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-soak", action="store_true", help="leave out the 10,000 turns")
    arguments = parser.parse_args()
    for package in ("functions", "shared", "infra"):  # As a deployment's build does.
        compileall.compile_dir(ROOT / package, quiet=1)
    psutil.cpu_times_percent()
    with tempfile.TemporaryDirectory() as name, contextlib.closing(World()) as world:
        folder = Path(name)
        print("| Measure | Result | Bar | Aim |\n|---|---|---|---|")
        _warm(world, folder)
        _on_emulators(world, folder)
        counts = _counts(world, folder)
        _memory(world, folder)
        _cost(counts)
        if not arguments.no_soak:
            _growth(world, folder)
    print(f"\nCPU time taken by other virtual machines: {psutil.cpu_times_percent().steal:.0f}%")


def _warm(world: World, folder: Path) -> None:
    with Served(world, folder / "warm", "--warm") as served:

        def five_links() -> float:
            return served.seconds(world.person().text(" ".join(world.link() for _ in range(5))))

        def crowd(size: int) -> float:
            return served.seconds_to_last([world.person().text(QUESTION) for _ in range(size)])

        _row("One chat message, embedded", _over_model(_one_chat(served), 11), 1.06, 1.02)
        _row("Five links in one message", _over_model(five_links, 7), 1.3, 1.1)
        _row("Last reply of 20 users at once", _over_model(lambda: crowd(20), 5), 1.5, 1.15)
        _row("Last reply of 100 users at once", _over_model(lambda: crowd(100), 5), 3.0, 1.8)


def _on_emulators(world: World, folder: Path) -> None:
    with Served(world, folder / "emulators", "--backend", "emulators") as served:
        world.model.delay_seconds = 0
        for _ in range(30):  # Until Java has compiled the emulators' hot paths.
            _one_chat(served)()
        world.model.delay_seconds = MODEL_SECONDS
        _row("One chat message, emulators", _over_model(_one_chat(served), 11), 1.25, 1.12)
    with contextlib.closing(Emulators(folder)) as emulators:
        pairs = cold.starts(world, emulators.environment, folder, runs=9)
    bare, ours = (median(times) for times in zip(*pairs, strict=True))
    _row(
        "Cold webhook, over a bare function",
        f"{ours / bare:.2f} ({ours:.2f} s / {bare:.2f} s)",
        1.5,
        1.15,
    )

    def all_cold(run: int) -> float:
        with Served(world, folder / f"cold-{run}") as served:
            return served.seconds(world.person().text(QUESTION)) - MODEL_SECONDS

    added = median(map(all_cold, range(5)))
    _row(
        "Added to the first answer, all cold, over a bare function",
        f"{added / bare:.1f} ({added:.2f} s)",
        7,
        4,
    )


def _counts(world: World, folder: Path) -> Counter[str]:
    inline = InlineChat(Settings.read(world.environment), SqliteStore(folder / "counted.db"))
    person = world.person()
    with contextlib.redirect_stdout(io.StringIO()):
        counts = [inline.turn(person.text(QUESTION)) for _ in range(2)][-1]
    _row(
        "Reads and writes for one chat turn",
        f"{counts['reads']} and {counts['writes']}",
        "12 and 10",
        "8 and 7",
    )
    return counts


def _memory(world: World, folder: Path) -> None:
    peaks = list(memory.peaks(world, folder / "memory"))
    worst = max(peaks, key=lambda peak: peak.share)
    _row(
        "Peak memory over the manifest's, worst function",
        f"{worst.share:.2f} ({worst.load.function})",
        memory.BAR,
        0.5,
    )
    memory.show(peaks)


def _cost(counts: Counter[str]) -> None:
    bills = [cost.monthly(messages, counts) for messages in VOLUMES]
    _table("US$ a month", *(f"{messages:,} messages" for messages in VOLUMES))
    for service in bills[0]:
        _row(service, *(f"{bill[service]:,.2f}" for bill in bills))
    _row("Total", *(f"{sum(bill.values()):,.2f}" for bill in bills))


def _growth(world: World, folder: Path) -> None:
    with Served(world, folder / "soak") as served:
        samples = growth.soak(served, folder / "soak")
    _table("Users", "Turns so far", "ms a turn", "Reads", "Writes", "MB")
    for s in samples:
        _row(
            f"{s.users:,}",
            f"{s.turns:,}",
            f"{s.milliseconds:.1f}",
            s.reads,
            s.writes,
            f"{s.megabytes:.0f}",
        )


def _one_chat(served: Served) -> Callable[[], float]:
    person = served.world.person()
    return lambda: served.seconds(person.text(QUESTION))


def _over_model(measure: Callable[[], float], runs: int) -> str:
    measure()  # Not counted: it opens connections and starts threads.
    return f"{median(measure() for _ in range(runs)) / MODEL_SECONDS:.3f}"


def _table(*headings: str) -> None:
    print()
    _row(*headings)
    print("|---" * len(headings) + "|")


def _row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    main()
