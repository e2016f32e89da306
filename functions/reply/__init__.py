"""The fan-in: the only function that writes a turn's record, holds its token and sends."""

import threading
import weakref
from dataclasses import replace

from functions.reply import history, taps
from functions.reply.decide import window_deadline
from functions.reply.fan_in import FanIn, set_deadline
from shared.arguments import MediaArguments
from shared.protocol.fan_in import TurnRecord
from shared.protocol.messages import DeadlineReached, Opened, Wake
from shared.runtime.services import Services
from shared.turns import Step, digest


class _TurnLock:
    def __init__(self) -> None:
        self.lock = threading.Lock()


_locks: weakref.WeakValueDictionary[str, _TurnLock] = weakref.WeakValueDictionary()
_locks_lock = threading.Lock()


def wake(services: Services, message: Wake) -> None:
    """One instance handles a turn's wakes one at a time.

    The lock only saves work. Two instances can still handle the same turn at once, and `handle`
    is safe when they do.
    """
    with _locks_lock:
        turn = _locks.setdefault(message.turn.id, _TurnLock())
    with turn.lock:
        handle(services, message)


def handle(services: Services, message: Wake) -> None:
    turn, plan = message.turn, message.plan
    if isinstance(message, Opened):
        if turn.tap:
            _open_tap(services, message)
        elif message.photo:
            _open_photo(services, message)
        else:
            # The steps are on their way, and most turns need no record until one finishes.
            window = services.settings.reply_window_seconds
            set_deadline(services, turn, plan, window_deadline(turn.received_at, window))
            history.opened(services, turn, plan)
        return
    # The webhook dispatched the steps that wait for nothing.
    first = TurnRecord(turn, plan, tuple(step.id for step in plan if not step.after))
    # A task can fire a moment early by this machine's clock, and it will not fire again.
    not_before = message.at if isinstance(message, DeadlineReached) else 0
    FanIn(services, first, not_before).run()


def _open_tap(services: Services, message: Opened) -> None:
    fan_in = FanIn(services, taps.resolve(services, message.turn))
    fan_in.update(lambda record: record)
    if fan_in.record.plan and not fan_in.record.sends:
        history.opened(services, fan_in.record.turn, fan_in.record.plan)
    fan_in.run()


def _open_photo(services: Services, message: Opened) -> None:
    """Add a photo to its set's turn. The first event to be stored supplies the reply token."""
    turn, photo = message.turn, message.turn.messages[0]

    def add(record: TurnRecord) -> TurnRecord:
        if not any(step.photos for step in record.plan):
            return record
        # A set is as old as its first photo, whichever arrives first. /forget goes by that.
        begun = replace(record.turn, since=turn.at) if turn.at < record.turn.began else record.turn
        return replace(record, turn=begun, photos={str(message.photo): photo, **record.photos})

    fan_in = FanIn(services, TurnRecord(turn, message.plan))
    fan_in.update(add)
    # Release 1.0 kept no photo ids in an emptied record, so treat any photo as a duplicate.
    photos = fan_in.record.photos.values()
    if photo not in photos and (photos or not fan_in.record.erased):
        # The set is closed, or this position is taken: answer the photo alone, with its token.
        alone = replace(turn, id=digest(turn.id, photo))
        step = Step("1", message.plan[0].agent, args=MediaArguments((photo,)).stored())
        fan_in = FanIn(services, TurnRecord(alone, (step,)))
    if not fan_in.record.sends:
        history.opened(services, fan_in.record.turn, fan_in.record.plan)
    fan_in.run()
