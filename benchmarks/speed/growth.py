"""Whether a turn costs more as users, history and turns pile up. It needs Linux."""

import contextlib
import io
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.speed.counting import InlineChat
from benchmarks.speed.results import row, table
from benchmarks.speed.rig import QUESTION, Served, World
from infra.local.sqlite_store import SqliteStore
from infra.standins.events import Person
from shared.settings import Settings

SMALL = (100, 1)
LARGE = (1000, 10)
"""Users, and turns for each: ten times both, and 10,000 turns in all."""
PROBE_GAP_SECONDS = 0.1
"""Spreads a probe over ten seconds, since a shared machine's speed changes from one to the next."""


@dataclass(frozen=True)
class Sample:
    users: int
    turns: int
    milliseconds: float
    reads: int
    writes: int
    megabytes: float
    """Of the webhook, chat and reply together."""


def soak(served: Served, data: Path) -> list[Sample]:
    """Probes a new data folder when small, halfway through the soak, and at its end."""
    world = served.world
    world.delay_models(False)
    people = [world.person() for _ in range(LARGE[0])]
    settings = Settings.read(world.environment)
    inline = InlineChat(settings, SqliteStore(data / "store.db"))
    turns = 0

    def talk(speakers: list[Person], times: int) -> None:
        nonlocal turns
        with ThreadPoolExecutor(8) as pool:
            for _ in range(times):
                turns += len(list(pool.map(lambda p: served.seconds(p.text(QUESTION)), speakers)))

    def timed(person: Person) -> float:
        time.sleep(PROBE_GAP_SECONDS)
        return served.seconds(person.text(QUESTION))

    def probe(users: int) -> Sample:
        # Each turn wakes `reply` once more when its window closes, which would slow the probe.
        time.sleep(settings.reply_window_seconds + 2)
        seconds = median(map(timed, people[: SMALL[0]]))
        with contextlib.redirect_stdout(io.StringIO()):
            # An instance's first turn with a user also has to read their daily count.
            counts = [inline.turn(people[0].text(QUESTION)) for _ in range(2)][-1]
        sizes = served.megabytes(peak=False)
        megabytes = sum(sizes[name] for name in ("webhook", "chat", "reply"))
        return Sample(users, turns, seconds * 1000, counts["reads"], counts["writes"], megabytes)

    talk(people[: SMALL[0]], SMALL[1])
    samples = [probe(SMALL[0])]
    for _ in range(2):
        talk(people, LARGE[1] // 2)
        samples.append(probe(LARGE[0]))
    return samples


def main() -> None:
    with tempfile.TemporaryDirectory() as name, contextlib.closing(World()) as world:
        world.environment["FANLINE_MONTHLY_BUDGET"] = "10000"  # The default would stop the soak.
        with Served(world, Path(name)) as served:
            samples = soak(served, Path(name))
        table("Users", "Turns so far", "ms a turn", "Reads", "Writes", "MB")
        for each in samples:
            counts = (f"{each.users:,}", f"{each.turns:,}", f"{each.milliseconds:.1f}")
            row(*counts, each.reads, each.writes, f"{each.megabytes:.0f}")


if __name__ == "__main__":
    main()
