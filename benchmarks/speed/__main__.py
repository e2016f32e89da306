"""Prints how long answers take. It needs Linux and Google's emulators."""

import compileall
import contextlib
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import psutil

from benchmarks.speed.results import headings, medians, releases, row, table
from benchmarks.speed.rig import FAST_SECONDS, MAIN_SECONDS, NEWS, QUESTION, THANKS, Served, World
from infra.local.emulators import Emulators
from shared import manifest

QUESTION_SECONDS = FAST_SECONDS + MAIN_SECONDS
"""The models' time on a question's path: triage, then the answer."""


def main() -> None:
    folders = releases(__doc__)
    for release in folders:  # As a deployment's build does.
        for package in ("functions", "shared", "infra"):
            compileall.compile_dir(release / package, quiet=1)
    psutil.cpu_times_percent()
    with tempfile.TemporaryDirectory() as name, contextlib.closing(World()) as world:
        data = Path(name)
        table("From webhook to reply", "Seconds", "Models' seconds", "Ratio")
        questions = _warm(world, data, folders)
        _crowd_that_searches(world, data)
        _row("One question, every function cold", _all_cold(world, data), QUESTION_SECONDS)
        with contextlib.closing(Emulators(data)) as emulators:
            world.environment |= emulators.environment
            _row("One question, on the emulators", _on_emulators(world, data), QUESTION_SECONDS)

    table("Measure", *headings(folders))
    row("One question, seconds", *(f"{seconds:.3f}" for seconds, _ in questions))
    row("Of that, ms outside the models", *(f"{added * 1000:.1f}" for _, added in questions))
    print(f"\nCPU time taken by other virtual machines: {psutil.cpu_times_percent().steal:.0f}%")


def _warm(world: World, data: Path, folders: Sequence[Path]) -> list[tuple[float, float]]:
    """Prints its rows. For each release it returns a question's seconds, and those it added."""
    with contextlib.ExitStack() as closing:
        servers = [
            closing.enter_context(Served(world, data / f"warm-{number}", release=release))
            for number, release in enumerate(folders)
        ]
        served, questions, models = servers[0], [], {}

        def asking(server: Served) -> Callable[[], float]:
            ask = _saying(server, QUESTION)

            def measure() -> float:
                before = world.model_seconds
                seconds = ask()
                models[server] = world.model_seconds - before  # Releases make different calls.
                return seconds

            return measure

        def five_links() -> float:
            return served.seconds(world.person().text(" ".join(world.link() for _ in range(5))))

        for server, seconds in zip(servers, medians([*map(asking, servers)], 11), strict=True):
            questions.append((seconds, seconds - models[server]))
        _row("One question", questions[0][0], models[served])
        _row("One thanks", _median(_saying(served, THANKS), 15), FAST_SECONDS)
        _row("Five links in one message", _median(five_links, 5), MAIN_SECONDS)
        _row("Last of 20 users' questions", _median(_crowd(served, 20), 5), QUESTION_SECONDS)
        _row("Last of 100 users' questions", _median(_crowd(served, 100), 3), QUESTION_SECONDS)
    return questions


def _crowd_that_searches(world: World, data: Path) -> None:
    """The default budget has no room for 100 searches at once, so most of them wait."""
    with Served(world, data / "searches") as served:
        _crowd(served, 20)()
        seconds = _median(_crowd(served, 100, NEWS), 3)
    _row("The same, if every question needs a search", seconds, QUESTION_SECONDS)


def _all_cold(world: World, data: Path) -> float:
    with Served(world, data / "cold") as served:

        def first_answer() -> float:
            served.stop(*manifest.functions())
            return _saying(served, QUESTION)()

        return _median(first_answer, 3)


def _on_emulators(world: World, data: Path) -> float:
    with Served(world, data / "emulators", "--backend", "emulators") as served:
        world.delay_models(False)
        for _ in range(30):  # Until Java has compiled the emulators' hot paths.
            _saying(served, QUESTION)()
        world.delay_models(True)
        return _median(_saying(served, QUESTION), 5)


def _crowd(served: Served, size: int, text: str = QUESTION) -> Callable[[], float]:
    world = served.world
    return lambda: served.seconds_to_last([world.person().text(text) for _ in range(size)])


def _saying(served: Served, text: str) -> Callable[[], float]:
    person = served.world.person()
    return lambda: served.seconds(person.text(text))


def _median(measure: Callable[[], float], runs: int) -> float:
    return medians([measure], runs)[0]


def _row(name: str, seconds: float, model_seconds: float) -> None:
    row(name, f"{seconds:.3f}", f"{model_seconds:.1f}", f"{seconds / model_seconds:.3f}")


if __name__ == "__main__":
    main()
