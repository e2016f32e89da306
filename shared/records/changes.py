"""A change that has been made, and taking it back; and one that has only been proposed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from shared.outcomes import StepError
from shared.protocol.fan_in import message_tag
from shared.records.archive import Archive, Difference
from shared.records.draft import Draft, Operation
from shared.records.kinds import Kind, Reader, kind_named
from shared.records.receipts import Line
from shared.records.stored import Stored, document_id, merged
from shared.storage.store import LAST_RANK, IndexFields, time_rank
from shared.turns import KEPT_SECONDS, Step, digest

PROPOSED_SECONDS = 24 * 3600
_MAX_IN_A_TURN = 6


@dataclass(frozen=True)
class Change:
    """It holds only ids, so it can never bring erased words back."""

    COLLECTION: ClassVar[str] = "changes"
    chat: str
    user: str
    at: float
    records: tuple[str, ...]
    """The ids of the documents that it edited."""
    sources: tuple[str, ...] = ()
    undone: bool = False

    def filing(self) -> IndexFields:
        rank = "" if self.undone else f"{self.chat}/{self.user}/{time_rank(self.at)}"
        return IndexFields(self.at + KEPT_SECONDS, rank, (self.user, *self.sources))


@dataclass(frozen=True)
class Proposal:
    COLLECTION: ClassVar[str] = "proposals"
    chat: str
    user: str
    at: float
    operations: tuple[Operation, ...]
    step: Step
    """The step that proposed it. It runs again if the user corrects a line."""
    turn: str
    made_at: float
    sources: tuple[str, ...] = ()
    """The tags of its messages, and the users whom it names. Erasing any of them deletes it."""
    gist: str = ""
    """A digest of its card's lines."""

    def filing(self) -> IndexFields:
        tags = (self.user, proposals_tag(self.chat), *self.sources)
        return IndexFields(self.made_at + PROPOSED_SECONDS, tags=tags)


def proposals_tag(chat: str) -> str:
    return digest(chat, "proposals")


def note(draft: Draft) -> None:
    """Stage what Undo needs."""
    turn, operations = draft.turn, [each for each, _ in draft.operations]
    ids = dict.fromkeys(document_id(turn.chat, each.kind, each.id) for each in operations)
    change = Change(turn.chat, turn.user, turn.at, tuple(ids), _sources(draft))
    draft.also(lambda archive: archive.batch.put(Change, draft.id, change))


def propose(draft: Draft, step: Step, lines: Sequence[Line], spared: str = "") -> None:
    """Stage the draft's operations as a proposal. It replaces any that says the same."""
    turn, operations = draft.turn, tuple(each for each, _ in draft.operations)
    named = {user for _, (_, after) in draft.operations if after for user in after.value.people()}
    now, sources = draft.services.clock.now(), (*_sources(draft), *sorted(named - {"", turn.user}))
    proposal = Proposal(turn.chat, turn.user, turn.began, operations, step, turn.id, now, sources)
    proposal = replace(proposal, gist=digest(*(f"{e.verb} {e.topic} {e.text}" for e in lines)))
    draft.discard()
    others = waiting(draft, step.agent).items()
    same = [id for id, each in others if each.gist == proposal.gist and id != spared]

    def put(archive: Archive) -> None:
        for id in archive.batch.get_all(Proposal, same):
            archive.batch.put(Proposal, id, None)
        archive.batch.put(Proposal, draft.id, proposal)

    draft.also(put)


def waiting(draft: Draft, agent: str) -> dict[str, Proposal]:
    """What this agent has proposed to the user, and they have yet to answer. The oldest first."""
    found = draft.services.documents.tagged(Proposal, proposals_tag(draft.turn.chat)).items()
    own = {id: p for id, p in found if (p.user, p.step.agent) == (draft.turn.user, agent)}
    return dict(sorted(own.items(), key=lambda each: each[1].made_at))


def recent(draft: Draft, limit: int) -> dict[str, Change]:
    """The user's changes that still stand, by id, the newest first."""
    start = f"{draft.turn.chat}/{draft.turn.user}/"
    return draft.services.documents.ranked(Change, start, start + LAST_RANK, limit)


def latest(draft: Draft) -> list[str]:
    """The ids of the changes that the user's last message made and that still stand."""
    found = recent(draft, _MAX_IN_A_TURN)
    newest = max((each.at for each in found.values()), default=0)
    return [id for id, each in found.items() if each.at == newest]


def undo(draft: Draft, id: str, reader: Reader, undone: bool = True) -> list[Difference]:
    """Stage the taking back of a change, or with `undone` false, of its undoing."""

    def action(archive: Archive) -> list[Difference]:
        change = archive.batch.get(Change, id)
        if not change or change.chat != archive.chat:
            raise StepError("change.too_old")
        if change.undone == undone:
            raise StepError("change.already_undone" if undone else "change.already_redone")
        records = archive.batch.get_all(Stored, change.records).values()
        own = [each for each in records if any(edit.change == id for edit in each.edits)]
        if not own:
            raise StepError("change.erased")
        differences = [archive.put(_flipped(each, id, undone, reader)) for each in own]
        for each, difference in zip(own, differences, strict=True):
            if kind := kind_named(each.kind):
                kind.check(archive, *difference)
        archive.batch.put(Change, id, replace(change, undone=undone))
        return differences

    differences: list[Difference] = draft.also(action)
    return differences


def last_value(stored: Stored) -> Kind | None:
    """The value of `Stored.last_record`, for a record of any kind."""
    kind = kind_named(stored.kind)
    return record.value if kind and (record := stored.last_record(kind)) else None


def _flipped(stored: Stored, change: str, undone: bool, reader: Reader) -> Stored:
    """The record with a change's edits switched off or on, unless another change is in the way."""
    first = next(n for n, edit in enumerate(stored.edits) if edit.change == change)
    later = any(edit.change != change and not edit.undone for edit in stored.edits[first:])
    existed = merged(stored.edits[:first]) is not None
    if later or existed == (stored.edits[first].action == "add"):
        value = last_value(stored)
        raise StepError("change.in_the_way", line=value.line(reader) if value else "…")
    edits = (replace(e, undone=undone) if e.change == change else e for e in stored.edits)
    return replace(stored, edits=tuple(edits), expires_at=None)


def _sources(draft: Draft) -> tuple[str, ...]:
    messages = {*draft.messages, *(id for each, _ in draft.operations for id in each.messages)}
    return tuple(sorted(message_tag(draft.turn.chat, each) for each in messages))
