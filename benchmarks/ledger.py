"""What the ledger's answers cost after a month and after ten years: `python -m benchmarks.ledger`.

A group of five makes ten shared entries a day. Each figure is for the ledger's step alone, on the
embedded store, with the least CPU time of several runs.
"""

import argparse
import random
import sys
import tempfile
import time
from datetime import date, datetime, timedelta
from pathlib import Path

from benchmarks.speed.counting import CountingStore
from functions import ledger
from functions.ledger.kinds import Entry, categories
from functions.ledger.kinds.money import Cost
from functions.ledger.kinds.people import Person, Share
from infra.local.sqlite_store import SqliteStore
from infra.standins.events import new_id
from shared import routing
from shared.hosting.worker import perform
from shared.outcomes import Answer
from shared.records.access import Records
from shared.records.draft import Draft
from shared.runtime.services import Services
from shared.settings import Settings
from shared.turns import Turn

CPU_MILLISECONDS = 100
"""The target."""
A_DAY, RUNS = 10, 7
GROUP = new_id("C", "ledger")
PEOPLE = [Person(name, new_id("U", name)) for name in ("媽媽", "爸爸", "哥哥", "妹妹", "阿公")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=10, help="default: 10")
    years = parser.parse_args().years
    settings = Settings()
    last = datetime.now(settings.zone).date().replace(day=1) - timedelta(1)
    commands = [f"/spent {last:%Y-%m}", "/balance", "/spend 120 午餐"]
    with tempfile.TemporaryDirectory() as data:
        store = CountingStore(SqliteStore(Path(data) / "store.db"))
        services, filled = Services(settings, store=lambda: store), 0
        results = []
        for days in (last.day, round(years * 365.25)):
            _fill(services, [last - timedelta(back) for back in range(filled, days)])
            results.append([_cost(services, store, each) for each in commands])
            print(f"{(filled := days) * A_DAY:,} entries")
            for command, (reads, cpu) in zip(commands, results[-1], strict=True):
                print(f"  {command:<16} {reads:>3} reads {cpu:6.1f} ms")
    same_reads = all(one[0] == other[0] for one, other in zip(*results, strict=True))
    return 0 if same_reads and all(cpu < CPU_MILLISECONDS for _, cpu in results[-1]) else 1


def _turn(services: Services) -> Turn:
    now = services.clock.now()
    return Turn(new_id(""), GROUP, PEOPLE[0].user, now, now)


def _fill(services: Services, days: list[date]) -> None:
    chance, shares = random.Random(len(days)), tuple(map(Share, PEOPLE))
    for start in range(0, len(days), 30):
        draft = Draft(services, turn := _turn(services), turn.id)
        for day in days[start : start + 30] * A_DAY:
            entry = Entry(
                str(day),
                Cost(chance.randint(20, 3000)),
                f"項目{chance.randrange(200)}",
                category=chance.choice(categories.SPENDING),
                payers=(chance.choice(shares),),
                shares=shares,
                rotation=chance.randrange(1000),
            )
            Records(draft, Entry).add(entry)
        draft.commit()


def _cost(services: Services, store: CountingStore, command: str) -> tuple[int, float]:
    """The change, if there is one, is worked out but not stored."""
    (step,), times = routing.message_steps(command), []
    for _ in range(RUNS):
        store.counts.clear()
        started = time.process_time()
        outcome, _ = perform(services, ledger.run, _turn(services), step)
        times.append(time.process_time() - started)
        assert isinstance(outcome, Answer), outcome
        assert outcome.cards
    return store.counts["reads"], min(times) * 1000


if __name__ == "__main__":
    sys.exit(main())
