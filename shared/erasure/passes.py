"""One pass of an erasure over every collection. Running it again is harmless.

The sessions come first, because they hold the marks that the fence checks. A write that got past
the fence just before that is caught by a later pass, the sweep (docs/guarantees.md, rule 9).
"""

import importlib
import importlib.util
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from shared import manifest
from shared.conversation import sessions
from shared.conversation.sessions import Session
from shared.erasure import Eraser, Erasure, Removed, nothing_to_erase, records
from shared.protocol.fan_in import StepRecord, TurnRecord
from shared.runtime.daily_limit import DailyUsage
from shared.runtime.services import Services
from shared.runtime.spending import Spending
from shared.storage.documents import Documents
from shared.storage.exposure import HISTORY, Found, Removal

_SETTLING_SECONDS = 10 * 60
"""By this long after a pass, an answer that was being stored during it has landed."""
_MAX_ROUNDS = 4
"""In a busy chat every round can meet a new answer, so there has to be a last one."""


@cache
def erasers() -> dict[str, Eraser]:
    """Each collection's eraser, in the order that they run: the core's, then the agents' own."""
    found: dict[str, Eraser] = {
        Session.COLLECTION: _erase_sessions,
        TurnRecord.COLLECTION: records.erase_turns,
        StepRecord.COLLECTION: records.erase_steps,
        DailyUsage.COLLECTION: nothing_to_erase("It holds a count, and erasing must not reset it."),
        Spending.COLLECTION: nothing_to_erase("It holds sums of money, by agent."),
        "probes": nothing_to_erase(
            "They hold the results of `fanline doctor`, and no user's data."
        ),
    }
    for function in manifest.functions().values():
        module = f"functions.{function.name}.erasers"
        try:
            if function.collections and importlib.util.find_spec(module):
                found |= importlib.import_module(module).ERASERS
        except Exception as error:  # One agent's broken code must not stop the others' erasers.
            found |= dict.fromkeys(function.collections, partial(_failing, error))
    return found


def _failing(error: Exception, *_: object) -> Iterator[Removed]:
    raise ImportError("An agent's erasers did not load.") from error


def erase(services: Services, erasure: Erasure) -> None:
    """If one eraser fails, the others still run, and then its error is raised."""
    documents = Documents(services.store, services.clock, delete_unreadable=True)
    findings = _Findings(documents, services, erasure)
    errors: dict[str, Exception] = {}
    for collection, eraser in erasers().items():
        try:
            for removed in eraser(erasure, documents, services):
                findings.add(removed.collection or collection, removed)
        except Exception as error:
            errors[collection] = error
    for chat, removal in findings.earlier_removals():
        records.erase_answers(documents, services, chat, removal)
    findings.finish(_erase_readers(documents, services, findings), unfinished=set(errors))
    if errors:
        raise next(iter(errors.values()))


def _erase_readers(documents: Documents, services: Services, findings: "_Findings") -> float:
    """Erase the answers that read what was found. Returns when the last round began.

    A step that starts during a round can read an answer that the round is about to erase. So
    another round follows for those steps, until one finds nothing.
    """
    since = 0.0
    for _ in range(_MAX_ROUNDS):
        began, found = services.clock.now(), False
        for chat, removal in findings.removals(began):
            sessions.update(services, chat, partial(Session.with_removal, removal=removal))
            found |= records.erase_answers(documents, services, chat, removal, since)
        if since and not found:
            break
        since = began
    return began


class _Findings:
    """What the erasers have found, kept in the session until answers that read it are erased."""

    def __init__(self, documents: Documents, services: Services, erasure: Erasure) -> None:
        self._documents = documents
        self._clock = services.clock
        self._erasure = erasure
        stored = documents.get(Session, erasure.chat) or Session()
        own = [each for each in stored.erasing if each.tag == erasure.tag]
        self._started = services.clock.now()
        self._earlier = [each for each in own if each.finished]
        self._found = {(each.chat, each.collection): each for each in own if not each.finished}

    def add(self, collection: str, removed: Removed) -> None:
        key, at = (removed.chat, collection), removed.at
        known = self._found.get(key)
        if not removed.chat or (known and known.earliest <= at <= known.latest):
            return
        times = (known.earliest, known.latest, at) if known else (at,)
        found = self._found[key] = Found(self._erasure.tag, *key, min(times), max(times))
        self._store(lambda stored: (*(each for each in stored if each != known), found))

    def removals(self, finished: float) -> Iterator[tuple[str, Removal]]:
        """What this pass removed, as (chat, removal) pairs."""
        return self._removals([replace(each, finished=finished) for each in self._found.values()])

    def earlier_removals(self) -> Iterator[tuple[str, Removal]]:
        return self._removals(self._earlier)

    def finish(self, finished: float, unfinished: set[str]) -> None:
        """What a failed eraser found can still be read, so it stays open for the next pass."""
        done = [each for each in self._found.values() if each.collection not in unfinished]
        settled = [f for f in self._earlier if f.finished < self._started - _SETTLING_SECONDS]

        def change(stored: tuple[Found, ...]) -> tuple[Found, ...]:
            kept = (each for each in stored if each not in settled)
            return tuple(replace(f, finished=finished) if _within(f, done) else f for f in kept)

        if done or settled:
            self._store(change)

    def _removals(self, everything: list[Found]) -> Iterator[tuple[str, Removal]]:
        for chat, finished in sorted({(each.chat, each.finished) for each in everything}):
            found = [each for each in everything if (each.chat, each.finished) == (chat, finished)]
            collections = {each.collection for each in found}
            # A message of the conversation is in its turn's record too.
            if HISTORY in collections:
                collections.add(TurnRecord.COLLECTION)
            removal = Removal(
                min(each.earliest for each in found),
                max(each.latest for each in found),
                tuple(sorted(collections)),
                finished,
                forgotten=bool(self._erasure.user),
            )
            yield chat, removal

    def _store(self, change: Callable[[tuple[Found, ...]], tuple[Found, ...]]) -> None:
        def apply(stored: Session | None) -> Session:
            session = stored or Session()
            return replace(session, erasing=change(session.erasing), erased_at=self._clock.now())

        self._documents.update(Session, self._erasure.chat, apply)


def _within(found: Found, done: list[Found]) -> bool:
    return not found.finished and any(
        (each.tag, each.chat, each.collection) == (found.tag, found.chat, found.collection)
        and each.earliest <= found.earliest
        and found.latest <= each.latest
        for each in done
    )


def _erase_sessions(
    erasure: Erasure, documents: Documents, services: Services
) -> Iterator[Removed]:
    """The erasure's own chat first, since its marks are what the fence checks."""
    others = services.store.tagged_ids(HISTORY, erasure.user) if erasure.user else []
    for chat in dict.fromkeys([erasure.chat, *others]):
        session = documents.get(Session, chat)
        while True:
            going = _times_to_erase(session or Session(), chat, erasure)
            yield from (Removed(chat, at) for at in going)
            session = documents.update(
                Session, chat, partial(_mark, chat, erasure, going, services)
            ).value
            if not _times_to_erase(session or Session(), chat, erasure):
                break


def _mark(
    chat: str, erasure: Erasure, noted: set[float], services: Services, stored: Session | None
) -> Session | None:
    before = stored or Session()
    if not _times_to_erase(before, chat, erasure) <= noted:
        return None  # A message has arrived meanwhile, and must be added to the findings first.
    after = _marked(before, chat, erasure)
    return None if after == before else replace(after, erased_at=services.clock.now())


def _times_to_erase(session: Session, chat: str, erasure: Erasure) -> set[float]:
    """The times of the messages that the erasure would take out of the conversation."""

    def times(each: Session) -> set[float]:
        return {*(e.at for e in each.entries if e.said), *(f.at for f in each.fragments)}

    return times(session) - times(_marked(session, chat, erasure))


def _marked(session: Session, chat: str, erasure: Erasure) -> Session:
    if not erasure.user:
        return session.without_message(erasure.message) if erasure.message else session
    if chat != erasure.user:
        return session.without_user(erasure.user, erasure.before)
    return session if session.forgotten_at >= erasure.before else session.forgotten(erasure.before)
