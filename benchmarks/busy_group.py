"""A group of 30 that sends 10 messages a second, on Google's emulators.

    python -m benchmarks.busy_group

Every function runs in a process of its own. The store's calls are then counted in this process,
by running the same agent against the same emulator.
"""

import contextlib
import io
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.speed.counting import CountingStore
from functions import quote
from functions.webhook.events import read_event
from infra.local.backends import EMULATORS
from infra.local.sandbox import Sandbox
from infra.standins.events import Event, Person, new_id
from shared.conversation import overheard
from shared.conversation.groups import Group
from shared.hosting.worker import run_step
from shared.protocol.messages import RunStep
from shared.runtime.services import Services

MEMBERS = 30
PER_SECOND = 10
MESSAGES = 300
PATIENCE_SECONDS = 120


def main() -> int:
    with (
        tempfile.TemporaryDirectory() as data,
        Sandbox({"FANLINE_GROUP_MEMORY": "on"}, Path(data), EMULATORS) as sandbox,
    ):
        chat, documents = new_id("C"), sandbox.stack.services.documents
        members = [Person(sandbox.line, new_id("U"), chat) for _ in range(MEMBERS)]
        sandbox.post(members[0].text("/listen on"))
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while not sandbox.line.delivered and time.monotonic() < give_up_at:
            time.sleep(0.2)
        before = documents.load(Group, chat)
        if not (group := before.value):
            sys.exit("/listen on was not carried out.")

        started = time.monotonic()
        with ThreadPoolExecutor(MEMBERS) as pool:
            for number in range(MESSAGES):
                time.sleep(max(started + number / PER_SECOND - time.monotonic(), 0))
                pool.submit(sandbox.post, members[number % MEMBERS].text(f"message {number}"))
        print(f"sent {MESSAGES} messages in {time.monotonic() - started:.1f} s")
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while len(kept := overheard.messages(documents, chat, group)) < MESSAGES:
            if time.monotonic() > give_up_at:
                break
            time.sleep(1)
        print(f"kept {len({each.text for each in kept.values()})}")
        print(f"the group's document changed: {documents.load(Group, chat) != before}")
        with contextlib.redirect_stdout(io.StringIO()):  # The steps' logs.
            counts = _counted(sandbox, [member.text("one more") for member in members])
        print(f"{MEMBERS} more messages: {counts['reads']} reads, {counts['writes']} writes")
    return int(len(kept) != MESSAGES)


def _counted(sandbox: Sandbox, events: list[Event]) -> Counter[str]:
    store, settings = CountingStore(sandbox.stack.services.store), sandbox.stack.settings
    services = Services(settings, store=lambda: store)
    for each in events:
        if event := read_event(each, settings, time.time()):
            run_step(services, quote.run, RunStep(event.turn, event.plan, event.plan[0]), "only")
    return store.counts


if __name__ == "__main__":
    sys.exit(main())
