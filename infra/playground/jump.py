"""Brings the next scheduled firing forward. The clock itself does not move."""

import time
from dataclasses import replace

from infra.local.sqlite_queue import SqliteQueue
from infra.local.stack import Stack
from infra.playground.actions import RefusedError
from infra.playground.watch import Watch
from shared.base import codec
from shared.protocol.fan_in import StepRecord
from shared.protocol.messages import Message, RunStep
from shared.turns import Turn, step_key

WAIT_SECONDS = 90


def to_next_firing(stack: Stack, watch: Watch) -> Turn:
    """A timer outlives a cancelled schedule, so they are run in order until one has an effect."""
    for id, order in _timers(stack.queue):
        now = time.time()
        turn = replace(order.turn, at=now, received_at=now)
        data = codec.dumps(RunStep(turn, order.plan, order.step))
        stack.queue.database.run("UPDATE messages SET due_at = 0, data = ? WHERE id = ?", data, id)
        stack.queue.ring()
        while stack.queue.database.run("SELECT 1 FROM messages WHERE id = ?", id):
            if time.time() > now + WAIT_SECONDS:
                return turn
            time.sleep(0.02)
        if stack.services.documents.get(StepRecord, step_key(turn.id, order.step.id)):
            return turn
        watch.turns.pop(turn.id, None)
    raise RefusedError("Nothing is scheduled. Try /remind 10m and a few words.")


def _timers(queue: SqliteQueue) -> list[tuple[str, RunStep]]:
    """Soonest first."""
    found = []
    for id, data in queue.database.run("SELECT id, data FROM messages WHERE name IS NOT NULL"):
        try:
            message: Message = codec.loads(Message, data)
        except (codec.MalformedError, codec.NewerFormatError):
            continue
        if isinstance(message, RunStep) and message.turn.origin == "schedule":
            found.append((id, message))
    return sorted(found, key=lambda each: each[1].turn.received_at)
