"""A link beside another chat's nine slow workbooks: `python -m benchmarks.fairness`.

The functions run as real processes, with one instance of `content` and its real parser.
"""

# mypy: allow-untyped-calls

import contextlib
import sys
import tempfile
import time
from pathlib import Path

from infra.local.sandbox import Sandbox
from infra.standins.events import turn_id
from shared.runtime.daily_limit import DailyUsage, usage_id
from tests.functions.content import office
from tests.support.bot import Bot, clean_environment
from tests.support.web import Web

WORKBOOKS = 9
ROWS = 40_000


def main() -> int:
    rows = "".join(office.row(n, A=n, B=1.5, C=2.5, D="品項") for n in range(1, ROWS))
    workbook, web = office.workbook(rows), Web()
    with (
        contextlib.closing(web.server),
        tempfile.TemporaryDirectory() as data,
        Sandbox(clean_environment(**web.settings), Path(data)) as sandbox,
    ):
        bot = Bot(sandbox)
        bot.model.otherwise = "摘要"
        slow, other = bot.person(), bot.person()
        bot.say(other, web.page("暖身"))  # Every process is now running.
        files = [slow.file(workbook, f"{n}.xlsx") for n in range(WORKBOOKS)]
        bot.post(*files)
        began = time.monotonic()
        bot.until(lambda: len(bot.model.calls) > 1)  # One is parsed, and eight wait.
        sent, before = time.monotonic(), len(bot.model.calls)
        bot.say(other, web.page("別人的連結"))
        waited = time.monotonic() - sent
        ahead = next(n for n in range(before, 99) if "別人的連結" in bot.model.sent(n)) - before
        for each in files:
            bot.answer_to(each)
        a_workbook = (time.monotonic() - began) / WORKBOOKS
        record = sandbox.record(turn_id(files[0]))
        assert record
        used = bot.documents.get(DailyUsage, usage_id(sandbox.stack.services, record.turn))
    print(f"A workbook of {len(workbook) // 1000} KB takes {a_workbook:.1f} s.")
    print(f"The link took {waited:.1f} s, and waited for {ahead} of them (target: at most 1).")
    print(f"Their sender was charged {used.seconds if used else 0:.0f} s of work.")
    return int(ahead > 1)


if __name__ == "__main__":
    sys.exit(main())
