"""Brings the next scheduled firing forward. The clock itself does not move."""

import time
from dataclasses import replace

from functions.reminders.kinds.agenda import Agenda
from infra.local.stack import Stack
from infra.playground.actions import RefusedError
from shared.protocol.messages import RunStep
from shared.runtime.pushes import DUE
from shared.turns import Turn

MAX_CHATS = 100


def to_next_firing(stack: Stack) -> Turn:
    services, now = stack.services, time.time()
    found = services.documents.ranked(Agenda, DUE, f"{DUE}~", MAX_CHATS).values()
    if not (soonest := min((e for e in found if e.due), key=lambda e: e.due, default=None)):
        raise RefusedError("Nothing is scheduled. Try /remind 10m and a few words.")
    turn, step = replace(soonest.turn(now), at=now, received_at=now), soonest.step(now)
    services.publish(RunStep(turn, (step,), step))
    return turn
