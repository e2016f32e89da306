"""The scheduler's tick. It sets the timers that are near, and replaces any that were lost."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from weakref import WeakSet

from functions.reminders import shortfall
from functions.reminders.arguments import ReminderArguments
from functions.reminders.kinds import Reminder, agenda, reserving
from functions.reminders.kinds.agenda import SETTLE_SECONDS, Agenda
from functions.reminders.kinds.reserving import DAY_SECONDS
from shared.base import codec, logs
from shared.context import Context
from shared.outcomes import NOTHING, Answer
from shared.protocol.fan_in import StepRecord, TurnRecord
from shared.protocol.messages import Finished
from shared.records import upgrades
from shared.runtime import timers
from shared.runtime.pushes import DUE, Quota, month_of
from shared.runtime.services import Services
from shared.storage.batch import Batch
from shared.storage.documents import MAX_CONFLICTS
from shared.storage.store import ConflictError, UnavailableError, time_rank
from shared.turns import KEPT_SECONDS, Step, Turn, digest, step_key

BATCH = 25
MAX_CHATS = 10_000
"""In one tick. Any others wait for the next."""
REVIEW_SECONDS = 3600

_moved: WeakSet[Services] = WeakSet()
"""The instances that have moved what release 1.1 stored. Its timers move anything stored later."""


def tick(services: Services, deadline: float) -> None:
    now = services.clock.now()
    rows = services.store.ranked(Agenda.COLLECTION, DUE, DUE + time_rank(now + 1), MAX_CHATS, True)
    chats = [codec.loads(Agenda, row.body).chat for row in rows if row.id != Quota.ID]
    # Each further batch is a step of its own, so that many chats cannot outlast one deadline.
    for start in range(BATCH, len(chats), BATCH):
        ids = tuple(chats[start : start + BATCH])
        turn = Turn(digest(f"{now:.0f}", *ids), agenda.AGENT, "", now, now, quiet=True)
        timers.start(services, turn, ReminderArguments("attend", ids=ids).step())
    attend(services, chats[:BATCH])
    if len(chats) < len(rows):
        _review(services)
    if services not in _moved:
        upgrades.move_all(services, Reminder, deadline)
        if services.clock.now() < deadline:
            _moved.add(services)


def attend_to_batch(step: Step, context: Context) -> Answer:
    attend(context.draft.services, ReminderArguments.of(step).ids)
    return NOTHING


def attend(services: Services, chats: Sequence[str]) -> None:
    """Arm each chat's next push, see its last ones out, and bring its account up to date."""
    if not chats:
        return
    ids, now = [Agenda.id_in(chat) for chat in chats], services.clock.now()
    found = services.documents.get_all(Agenda, ids).values()
    for each in found:
        agenda.arm(services, each)
    ended = _ended(services, {id: at for each in found for id, at in each.sending.items()})
    stuck = {each.chat for each in found if _is_stuck(services, each)}
    groups = (each for each in found if each.due and each.review_at <= now and each.chat[0] != "U")
    costs = {each.chat: services.line.push_cost(each.chat) for each in groups}

    def change(batch: Batch) -> None:
        for id, old in batch.get_all(Agenda, ids).items():
            new = replace(
                old,
                sending={turn: at for turn, at in old.sending.items() if turn not in ended},
                cost=costs.get(old.chat) or old.cost,
                revision=old.revision + (old.chat in stuck),
            )
            new = _tidied(new, services)
            batch.put(Agenda, id, None if _is_spent(new, services) else new)
            if new != old:
                reserving.reserve(batch, services, new)

    _commit(services, change)
    for chat in stuck:
        agenda.arm_chat(services, chat)


def _ended(services: Services, sending: dict[str, float]) -> set[str]:
    """The turns that are over. Any other is woken, in case what it waits for has been lost."""
    now, documents = services.clock.now(), services.documents
    waiting = [id for id, at in sending.items() if at + SETTLE_SECONDS <= now]
    records = documents.get_all(TurnRecord, waiting)
    ended = {id for id, record in records.items() if record.closed or record.erased}
    for id in sorted({*waiting} - ended):
        first = documents.get(StepRecord, step_key(id, "1"))
        if first and first.turn.chat and now - sending[id] < 2 * DAY_SECONDS:
            services.publish(Finished(first.turn, (first.step,)))
        else:
            ended.add(id)
    return ended


def _is_stuck(services: Services, planned: Agenda) -> bool:
    """Whether an overdue firing's step has failed, which uses up its turn."""
    now = services.clock.now()
    if not 0 < planned.due < now - SETTLE_SECONDS:
        return False
    logs.warning("overdue reminder set again")
    return bool(services.documents.get(StepRecord, step_key(planned.turn(now).id, "1")))


def _tidied(planned: Agenda, services: Services) -> Agenda:
    """A group is looked at daily, since its size changes, and any other chat once a month."""
    now, settings = services.clock.now(), services.settings
    next_month = reserving.month_start(month_of(now, settings) + 1, settings)
    in_use = planned.due and planned.chat[0] != "U"
    again = min(next_month, now + DAY_SECONDS) if in_use else next_month
    return replace(
        planned,
        alarms={k: a for k, a in planned.alarms.items() if a.next or a.fired > now - KEPT_SECONDS},
        answered={id: due for id, due in planned.answered.items() if due > now - KEPT_SECONDS},
        review_at=again if planned.review_at <= now else min(planned.review_at, again),
    )


def _is_spent(planned: Agenda, services: Services) -> bool:
    now = services.clock.now()
    counts = (
        planned.month == month_of(now, services.settings) or planned.left_at > now - KEPT_SECONDS
    )
    holds = planned.alarms or planned.sending or planned.watchers or planned.watching
    # A group's size is kept a while, for a proposal that has yet to be accepted.
    return not (counts or holds or (planned.cost > 1 and not planned.revision))


def _review(services: Services) -> None:
    """Hourly: ask LINE what is left, and warn those whose reminders it will not cover."""
    now, settings = services.clock.now(), services.settings
    before = services.documents.get(Quota, Quota.ID) or Quota()
    counted = services.line.quota() if before.accounts or before.limit is None else None

    def change(batch: Batch) -> None:
        quota = reserving.read(batch, services)
        quota = replace(quota, outside=0).seen(counted) if counted else quota
        idle = not quota.accounts and quota.limit is not None
        review_at = now + (DAY_SECONDS if idle else REVIEW_SECONDS) - SETTLE_SECONDS
        accounts = {} if quota.limit is None else quota.accounts
        batch.put(Quota, Quota.ID, replace(quota, accounts=accounts, review_at=review_at))
        if quota.limit is not None and quota.free() <= quota.share / 2:
            shortfall.warn(batch, services)

    _commit(services, change)
    quota = services.documents.get(Quota, Quota.ID) or Quota()
    if quota.limit is not None and not quota.accounts:
        _recount(services)
    for chat in {
        key.split()[0] for key, at in quota.warned.items() if at != before.warned.get(key)
    }:
        agenda.arm_chat(services, chat)
    if quota.at(now, settings).free() < 0:
        logs.warning("reminders need more pushes than are left")


def _recount(services: Services) -> None:
    """No accounts are kept while the plan is unlimited, so one that gains a limit needs them."""
    rows = services.store.ranked(Agenda.COLLECTION, DUE, DUE + "~", MAX_CHATS, True)

    def change(batch: Batch) -> None:
        for each in batch.get_all(Agenda, [r.id for r in rows if r.id != Quota.ID]).values():
            reserving.reserve(batch, services, each)

    _commit(services, change)


def _commit(services: Services, change: Callable[[Batch], None]) -> None:
    for conflicts in range(MAX_CONFLICTS):
        change(batch := Batch(services.documents))
        try:
            return batch.commit()
        except ConflictError:
            services.clock.sleep(random.uniform(0, 0.02 * conflicts))
    raise UnavailableError("the agendas are too contended")
