"""How late reminders are, alone and in a crowd: `python -m benchmarks.reminders`.

The functions run as real processes, and send to the LINE simulator.
"""

import argparse
import math
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from functions.reminders.kinds import Reminder
from functions.reminders.kinds.agenda import AGENT
from functions.reminders.kinds.rules import Rule
from infra.local.backends import EMBEDDED, EMULATORS
from infra.local.sandbox import Sandbox
from infra.standins.events import new_id
from infra.standins.line import UNLIMITED
from shared import manifest
from shared.records.access import Records
from shared.records.draft import Draft
from shared.runtime.pushes import Quota
from shared.settings import variable_names
from shared.turns import Turn

CROWD_SECONDS, LONE_SECONDS = 30, 1
"""The targets."""
LONE_RUNS = 5
SETTING_SECONDS = {EMBEDDED: 0.02, EMULATORS: 0.03}
"""Allowed for storing each reminder, before they are all due."""
PATIENCE_SECONDS = 240


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="in the crowd; default: 1000")
    parser.add_argument("--per-chat", type=int, default=1, help="default: 1")
    parser.add_argument("--backend", choices=[EMBEDDED, EMULATORS], default=EMBEDDED)
    arguments = parser.parse_args()

    environment = {k: v for k, v in os.environ.items() if k not in variable_names()}
    with (
        tempfile.TemporaryDirectory() as data,
        Sandbox(environment, Path(data), arguments.backend) as sandbox,
    ):
        sandbox.line.quota = UNLIMITED
        sandbox.stack.services.documents.update(Quota, Quota.ID, lambda _: Quota(limit=None))
        sandbox.stack.fleet.warm(AGENT, manifest.REPLY)
        _fire(sandbox, 1, 1)  # A first firing builds the clients that warming leaves out.
        lone = max(_fire(sandbox, 1, 1)[-1] for _ in range(LONE_RUNS))
        before = _cpu(sandbox)
        delays = _fire(sandbox, arguments.count, arguments.per_chat)
        used = {name: seconds - before[name] for name, seconds in _cpu(sandbox).items()}

    print(f"A lone reminder, the slowest of {LONE_RUNS}: {lone:.2f} s (target {LONE_SECONDS} s)")
    print(
        f"{len(delays):,} due in the same second: half out after {delays[len(delays) // 2]:.1f} s, "
        f"all after {delays[-1]:.1f} s (target {CROWD_SECONDS} s)"
    )
    print("Seconds of CPU:", ", ".join(f"{name} {seconds:.1f}" for name, seconds in used.items()))
    return 0 if lone <= LONE_SECONDS and delays[-1] <= CROWD_SECONDS else 1


def _fire(sandbox: Sandbox, count: int, per_chat: int) -> list[float]:
    """How long after it was due LINE accepted each one, in order."""
    services, line, now = sandbox.stack.services, sandbox.line, time.time()
    due = math.ceil(now + 0.5 + count * SETTING_SECONDS[sandbox.stack.backend.kind])
    already, chats = len(line.delivered), math.ceil(count / per_chat)

    def store(first: int) -> None:
        chat, numbers = new_id("U"), range(first, min(first + per_chat, count))
        draft = Draft(services, Turn(chat, chat, chat, now, now), chat)
        for number in numbers:
            Records(draft, Reminder).add(Reminder(f"吃藥 {number}", Rule("once", due), now))
        draft.commit()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(store, range(0, count, per_chat)))
    if time.time() > due:
        sys.exit("The machine is too busy: some were due before all were stored.")
    while len(line.delivered) < already + chats and time.time() < due + PATIENCE_SECONDS:
        time.sleep(0.2)
    time.sleep(0.2)
    pushed = line.delivered[already:]
    if not chats == len(pushed) == len({each.messages[0]["altText"] for each in pushed}):
        sys.exit(f"{len(pushed)} pushes went out for {chats} chats.")
    return sorted(each.at - due for each in pushed)


def _cpu(sandbox: Sandbox) -> dict[str, float]:
    used = {"queue and LINE simulator": time.process_time()}
    for name in (AGENT, manifest.REPLY):
        master = psutil.Process(sandbox.stack.fleet.processes[name].pid)
        used[name] = sum(sum(each.cpu_times()[:2]) for each in (master, *master.children()))
    return used


if __name__ == "__main__":
    sys.exit(main())
