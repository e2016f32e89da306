"""What 50 strangers can spend with default settings: `python -m benchmarks.spending`.

Every function's real code runs on a simulated clock, as `max_instances` instances that share only
the store. The bill is added up at the model's stand-in, so it does not rest on the bot's own count.
"""

# mypy: allow-untyped-calls

import argparse
import contextlib
import sys
import tempfile
from datetime import datetime
from pathlib import Path

import pytest

from infra.standins.events import new_id
from shared.runtime import spending
from tests.support.crowd import REQUESTS, Crowd
from tests.support.media import ADDRESS
from tests.support.staged import Stage, StagedBot

STRANGERS = 50
TOLERANCE = 0.1
LOADS = {
    "questions": ["question"] * 4,
    "plans": ["plan"],
    "videos": ["video"] * 3,
    "pictures": ["picture"] * 3,
    "everything": list(REQUESTS),
}
START = datetime.fromisoformat("2027-01-04T12:00+08:00").timestamp()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loads", nargs="*", help=f"of {', '.join(LOADS)}; default: all")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    print("| Load | Instances | Dearest day, of US$4 | Month, of US$16 | Admin answered |")
    print("|---|---|---|---|---|")
    passed = [_run(name, arguments.seed) for name in arguments.loads or LOADS]
    return int(not all(passed))


def _run(load: str, seed: int) -> bool:
    """The crowd comes back every day, until a day costs nothing."""
    admin = new_id("U")
    with contextlib.ExitStack() as closing:
        data = Path(closing.enter_context(tempfile.TemporaryDirectory()))
        stage = Stage(
            {"FANLINE_ADMINS": admin, "FANLINE_PUBLIC_URL": ADDRESS}, data, closing, START
        )
        bot = StagedBot(stage, closing.enter_context(pytest.MonkeyPatch.context()))
        bot.tick_seconds = 24 * 3600
        crowd, people = Crowd(bot, seed), [bot.person() for _ in range(STRANGERS)]
        days: list[float] = []
        while not days or days[-1]:
            crowd.send(people, LOADS[load])
            bot.wait(24 * 3600)
            days.append(crowd.bill - sum(days))
        answered = "答案" in bot.say(bot.person(admin), "問題").text
    budget = bot.stack.settings.monthly_budget or 0
    day, month = budget * spending.EVERYONES_DAY, budget * (1 - spending.ADMINS_PART)
    row = (load, len(crowd.instances), f"{max(days):.2f}", f"{sum(days):.2f}", answered)
    print("|", " | ".join(map(str, row)), "|", flush=True)
    return answered and max(max(days) / day, sum(days) / month) <= 1 + TOLERANCE


if __name__ == "__main__":
    sys.exit(main())
