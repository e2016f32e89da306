"""Judges the promise from the ledger alone. It imports nothing that decides or sends."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo

from tests.simulation.ledger import Ledger, Sighting, Wish
from tests.simulation.script import FAILING, Part

UNPUBLISHED = "lost: no function heard of the event, and LINE did not redeliver it"
NO_PUSH = "behind a button: the token was spent or dead, and no push was possible"
IN_DOUBT = "behind a button: LINE refused a young token while an attempt had no known result"
TOO_OLD = "doubled: a reply's result was unknown, and its token too old to tell"
WITHDRAWN = "not answered: its message, or one that it quotes or was joined with, was erased"
DROPPED = "not answered, and the user was told: an erasure in its chat reached its answer"
NO_QUOTE = "not answered, and the user was told: the quoted message could not be found"
KEPT_DYING = "named as failed: its step died five times"
TOO_SLOW = "named as failed: a slow store used up its step's time"
OUT_OF_TURN = "named as failed: an earlier change of the user's was unfinished"
OVERTAKEN = "named as failed: its record changed while its step ran"
LIMITS = (UNPUBLISHED, NO_PUSH, IN_DOUBT, TOO_OLD, WITHDRAWN, DROPPED, NO_QUOTE)
LIMITS += (KEPT_DYING, TOO_SLOW, OUT_OF_TURN, OVERTAKEN)
"""Each is a row of the table of limits in docs/architecture.md."""

_ERASURE_NOTICES = {
    f"notice.{each}"
    for each in ("erased", "forgotten", "forgotten_but_done", "button_expired", "dropped")
}
PUSH_TRIES = 8
MAX_ATTEMPTS = 5


@dataclass
class Tally:
    turns: int = 0
    parts: int = 0
    lost: list[str] = field(default_factory=list)
    doubled: list[str] = field(default_factory=list)
    leaked: list[str] = field(default_factory=list)
    excused: Counter[str] = field(default_factory=Counter)
    """Parts and taps, by the stated limit that excuses them."""
    counts: Counter[str] = field(default_factory=Counter)

    @property
    def faults(self) -> list[str]:
        return self.lost + self.doubled + self.leaked

    def add(self, other: "Tally") -> None:
        self.turns += other.turns
        self.parts += other.parts
        self.lost += other.lost
        self.doubled += other.doubled
        self.leaked += other.leaked
        self.excused.update(other.excused)
        self.counts.update(other.counts)


class Oracle:
    def __init__(self, ledger: Ledger, push: str) -> None:
        self._ledger = ledger
        self._push = push

    def waiting(self) -> list[Wish]:
        """The wishes with a part that is not on the screen yet."""
        return [
            _answering(wish)
            for wish in self._ledger.wishes
            if any(self._absence(wish, part) == "never shown" for part in self._owed(wish))
        ]

    def tally(
        self, world: str, stored: list[tuple[str, str, str]], records: list[str], files: list[str]
    ) -> Tally:
        markers, keeping = self._ledger.markers, self._ledger.keeping
        leaks = markers.leaks([*stored, *(("the bucket", "", each) for each in files)])
        tally = Tally(leaked=[f"{world}, {each}" for each in dict.fromkeys(leaks)])
        tally.counts.update(keeping.counts() + Counter({"file surviving": len(files)}))
        for each in markers.erasings.values():
            kind = (
                "/forget" if not each.message else "unsend" if each.before == math.inf else "edit"
            )
            tally.counts[kind] += 1
        for name, verdict in (*keeping.faults(records), *self._untrue_receipts(files)):
            (tally.doubled if verdict == "doubled" else tally.lost).append(
                f"{world}, {name}: {verdict}"
            )
        for wish in self._ledger.wishes:
            tally.turns += max(len(wish.presses), 1) + len(wish.taps)
            tally.counts["fragment joined"] += bool(wish.joined_to)
            tally.counts["second tap refused"] += "notice.button_used" in wish.told
            tally.parts += len(list(self._owed(wish)))
            tally.counts["question resumed"] += self._resumed(wish)
            for name, verdict in self._verdicts(wish):
                if verdict in LIMITS:
                    tally.excused[verdict] += 1
                elif verdict:
                    faults = tally.doubled if verdict == "doubled" else tally.lost
                    faults.append(f"{world}, {name}: {verdict}")
        return tally

    def _untrue_receipts(self, files: list[str]) -> Iterator[tuple[str, str]]:
        """What was said to be done was done, and what was said to have failed was not."""
        keeping, markers = self._ledger.keeping, self._ledger.markers
        for part in {act.part for act in keeping.staged.values()} | keeping.published:
            answered, adds = self._answered(part), not part.target and not part.proposes
            if part in keeping.published:
                times = sum(each.endswith(f" {part.name}") for each in files)
                if times > 1 or (answered and not times and not markers.takes(part.marker, True)):
                    yield part.name, "doubled" if times else "a file is gone"
            elif answered and adds and not keeping.was_made(part):
                yield part.name, "said to be done, and not done"
            elif self._seen(part) and not answered and keeping.was_made(part):
                yield part.name, "named as failed, and done"

    def _verdicts(self, wish: Wish) -> Iterator[tuple[str, str]]:
        """An empty verdict finds no fault."""
        for part in self._owed(wish):
            yield part.name, self._absence(wish, part)
            yield part.name, self._repetition(part.name)
        for tap in wish.taps:
            yield "a tap", self._repetition(tap)
            if not self._ledger.sightings[tap]:
                yield "a tap", UNPUBLISHED if tap in wish.unheard else self._unsent(wish)
        for tap in (each for each in wish.presses if each not in wish.spoke):
            yield "a tap", UNPUBLISHED if tap in wish.unheard else self._unsent(wish)
        if len(wish.acted) > 1:
            yield "a button that works once", "doubled"
        if self._resumed(wish) and self._seen(wish.parts[0]):
            yield wish.parts[0].name, "doubled"

    def _owed(self, wish: Wish) -> Iterator[Part]:
        for part in wish.resumes if self._resumed(wish) else wish.parts:
            yield from self._with_delegated(part)

    def _resumed(self, wish: Wish) -> bool:
        return bool(wish.resumes and self._seen(wish.resumes[0]))

    def _with_delegated(self, part: Part) -> Iterator[Part]:
        yield part
        if self._answered(part):
            for child in part.children:
                if not any(each.kind == "asks" and self._answered(each) for each in child.after):
                    yield from self._with_delegated(child)

    def _absence(self, wish: Wish, part: Part) -> str:
        seen = self._seen(part)
        if not seen:
            return self._unseen(wish, part)
        if seen[0].failed and not _may_fail(wish, part):
            return (
                self._erasure(wish) or self._failure(wish, part) or "named as failed for no cause"
            )
        if any(not each.asked_by for each in seen):
            return ""
        # A long answer's end is behind its "more" button, which an erasure takes away.
        return (part.kind == "rambles" and self._erasure(wish)) or self._unsent(seen[0].under)

    def _unseen(self, wish: Wish, part: Part) -> str:
        if part.name in wish.unheard or (wish.presses and wish.unheard.issuperset(wish.presses)):
            return UNPUBLISHED
        answering = _answering(wish)
        erased = any(map(self._ledger.markers.erased, wish.made_from))
        if answering is not wish and any(
            each.failed for own in answering.parts for each in self._seen(own)
        ):
            return ""  # The request that it began was named as failed.
        if answering is not wish and answering.spoke and erased:
            return WITHDRAWN  # The request was answered without this fragment.
        if "quote.unknown" in answering.told:
            return NO_QUOTE
        if wish.presses and "step.crashed" in wish.told and (limit := self._failure(wish, part)):
            return limit  # The step that was to refuse the tap died, and the user was told.
        return self._erasure(wish) or "never shown"

    def _erasure(self, wish: Wish) -> str:
        """The limit that applies if an erasure kept the answer back."""
        markers, answering = self._ledger.markers, _answering(wish)
        chat, told = wish.person.chat, answering.told & _ERASURE_NOTICES
        zone = ZoneInfo("Asia/Taipei")
        times = (datetime.fromtimestamp(at, zone) for at in answering.pressed_at or [answering.at])
        named = any((chat, f"{at:%-m/%-d %H:%M}") in self._ledger.dropped for at in times)
        if any(markers.erased(said) for each in _chain(wish) for said in each.made_from):
            # An erasure also takes away the button of an answer that could not be sent.
            return WITHDRAWN if told or named or self._unsent(answering) in LIMITS else ""
        # A button stops working when the answer that it is under is void.
        asked_at = min([wish.at, *(said.at for said in wish.made_from if wish.presses)])
        return DROPPED if (told or named) and markers.could_void(chat, asked_at) else ""

    def _failure(self, wish: Wish, part: Part) -> str:
        """The limit that applies if a step that was scripted to answer is named as failed."""
        runs, others = max(wish.runs.values(), default=0), self._ledger.wishes
        earlier = (e for e in others if e.person == wish.person and e.at < wish.at)
        causes = {
            "step.crashed": runs > MAX_ATTEMPTS and KEPT_DYING,
            "step.timed_out": wish.held_up and TOO_SLOW,
            "change.still_changing": any(each.at > wish.at - 3600 for each in earlier)
            and OUT_OF_TURN,
            "change.stale": part.target is not None and OVERTAKEN,
        }
        return next((limit for key, limit in causes.items() if limit and key in wish.told), "")

    def _unsent(self, wish: Wish) -> str:
        may_push = self._push == "always" or (self._push == "direct" and not wish.person.group)
        if wish.replies and (not may_push or wish.push_refused or wish.push_failures >= PUSH_TRIES):
            return NO_PUSH
        if wish.young_token_refused and wish.disturbed:
            return IN_DOUBT
        return "not sent, although it could have been"

    def _repetition(self, name: str) -> str:
        by_cause: defaultdict[str, list[Sighting]] = defaultdict(list)
        for sighting in self._ledger.sightings[name]:
            by_cause[sighting.asked_by].append(sighting)
        repeated = [each for each in by_cause.values() if len(each) > 1]
        if not repeated:
            return ""
        return TOO_OLD if all(map(_could_not_be_known, repeated)) else "doubled"

    def _seen(self, part: Part) -> list[Sighting]:
        return self._ledger.sightings[part.name]

    def _answered(self, part: Part) -> bool:
        return any(not each.failed for each in self._seen(part))


def _chain(wish: Wish) -> list[Wish]:
    """The wish, and the later messages that took it over in turn."""
    return [wish, *_chain(wish.joined_to)] if wish.joined_to else [wish]


def _answering(wish: Wish) -> Wish:
    return _chain(wish)[-1]


def _may_fail(wish: Wish, part: Part) -> bool:
    family = [each for root in (*wish.parts, *wish.resumes) for each in root.family()]
    behind_stuck = bool(part.after) and any(each.kind == "stuck" for each in family)
    return part.kind in FAILING or behind_stuck


def _could_not_be_known(sightings: list[Sighting]) -> bool:
    """Whether a double is excused: one reply and one push, with the token too old to tell.

    The token must have been old both at the push and when the reply was recorded.
    """
    tokens = [each.token for each in sightings if each.token]
    pushes = [each for each in sightings if not each.token]
    if len(tokens) != 1 or len(pushes) != 1:
        return False
    # A deadline's task may fire a little early, and its wake then runs that much ahead.
    old_at = tokens[0].young_until(min(tokens[0].receipts)) - 0.3
    return min(tokens[0].known_at, pushes[0].at) >= old_at
