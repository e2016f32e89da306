"""What the asker does with a proposal: accept it, decline it, drop a line or correct it."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Annotated, Literal

from shared.arguments import Common
from shared.context import Context
from shared.conversation.marks import held_marks
from shared.outcomes import Answer, Delegate, Outcome, StepError
from shared.prompts import Prompt, Said, instructions
from shared.records import changes, receipts
from shared.records.archive import Archive
from shared.records.changes import Proposal
from shared.records.draft import Operation, StaleError
from shared.records.stored import Stored

ALIKE = 0.8
"""Two lines with this much in common may be one thing that was entered twice."""
TASK = """
The user was shown a numbered list of proposed changes, which you cannot see, and asked to confirm
it. Say what their reply means.
"""


@dataclass(frozen=True)
class Reply:
    means: Annotated[
        Literal["accept", "decline", "drop", "correct", "other"],
        "accept: a plain yes to all of it. decline: none of it. drop: leave out lines that they "
        "name by number. correct: any other change to it. other: not about it.",
    ]
    lines: Annotated[tuple[int, ...], "For drop: the numbers to leave out."] = ()


def waiting(context: Context) -> list[str]:
    """The ids of the proposals that the user's last message led to."""
    question = context.conversation.question
    return question.proposals if question else []


def accept(id: str, context: Context) -> Answer:
    proposal = _take(id, context)
    since = _added_since(proposal, context)
    added = [
        (operation.kind, line.text)
        for operation, line in _stage(proposal.operations, context)
        if line and line.verb == "added"
    ]
    context.draft.ask_first, context.draft.tried = False, True
    alike = [
        context.texts("proposal.alike", line=text)
        for kind, text in since
        if any(kind == k and SequenceMatcher(None, text, t).ratio() > ALIKE for k, t in added)
    ]
    return Answer(notes=tuple(alike[:3]))  # The core adds the receipt.


def _added_since(proposal: Proposal, context: Context) -> list[tuple[str, str]]:
    """Each with its kind. Someone who has missed the card may have asked for the same again."""
    later = {id: c for id, c in changes.recent(context.draft, 10).items() if c.at > proposal.at}
    ids = [id for change in later.values() for id in change.records[:10]]
    return [
        (each.kind, value.line(context.reader))
        for each in context.services.documents.get_all(Stored, ids).values()
        if each.rank and each.edits[0].change in later
        if (value := changes.last_value(each)) and not value.OUTSIDE
    ]


def decline(id: str, context: Context) -> Answer:
    _take(id, context)
    return Answer(context.texts("proposal.declined"))


def drop(id: str, numbers: tuple[int, ...], context: Context) -> Answer:
    """What is left gets a card and an id of its own, so that a tap accepts just what it shows."""
    proposal, draft = _take(id, context), context.draft
    kept, number = [], 0
    for operation, line in _stage(proposal.operations, context):
        number += bool(line)  # An operation with no line of its own belongs to the one before.
        if number not in numbers:
            kept.append(operation)
    draft.discard()
    left = [line for _, line in _stage(tuple(kept), context) if line]
    if not left:
        draft.discard()
        return decline(id, context)
    changes.propose(draft, proposal.step, left, spared=id)
    _take(id, context)
    return replace(receipts.proposal(left, draft.id, context.reader), outside=True)


def in_words(id: str, context: Context) -> Outcome:
    words = Common.of(context.step).answer or ""
    reply = read_reply(context)
    cards = [each.question.proposals for each in context.conversation.earlier if each.question]
    match reply.means:
        case "accept":
            return accept(id, context)
        case "decline":
            return decline(id, context)
        case "drop" if any(id in ids and ids[1:] for ids in cards):  # Each card counts from 1.
            return replace(drop(id, (), context), notes=(context.texts("proposal.which"),))
        case "drop" if reply.lines:
            return drop(id, reply.lines, context)
        case "drop" | "correct":
            return _correct(id, words, context)
    return not_a_reply(context)


def read_reply(context: Context) -> Reply:
    """The model reads only the user's reply, so nothing that was shown can accept itself."""
    said = Said([Common.of(context.step).answer or ""])
    prompt = Prompt(instructions(context.settings, TASK), [said], fast=True, schema=Reply)
    return context.generate(prompt).parsed(Reply)


def not_a_reply(context: Context) -> Delegate:
    words = Common.of(context.step).answer or ""
    return Delegate(tuple(replace(each, request=words) for each in context.hand_back().steps))


def _correct(id: str, words: str, context: Context) -> Delegate:
    """The agent that proposed it tries again, with the same photo or page before it."""
    proposal = _take(id, context)
    lines = [line for _, line in _stage(proposal.operations, context) if line]
    context.draft.discard()
    _take(id, context)
    shown = "\n".join(f"{n}. ({line.verb}) {line.text}" for n, line in enumerate(lines, 1))
    asked = Common.of(proposal.step)
    request = f"{asked.words or proposal.step.request}\n{words}"
    sources = (id for each in proposal.operations for id in each.messages)
    again = Common(
        quoted=f"Proposed, and not yet made:\n{shown}",
        corrects=True,
        about=asked.about,
        asked_in=tuple(dict.fromkeys([*Common.of(context.step).asked_in, *sources])),
        language=asked.language,
        outside=asked.outside,
    )
    step = replace(proposal.step, id="1", request=request, args=again.stored(), after=())
    return Delegate((replace(step, may_answer=False),))


def _take(id: str, context: Context) -> Proposal:
    """Stage its deletion, so that it is answered only once."""

    def take(archive: Archive) -> Proposal:
        found = archive.batch.get(Proposal, id)
        if not found or found.chat != archive.chat:
            raise StepError("proposal.gone")
        session = held_marks(archive.batch, context.turn).session
        if session.voids(found.turn, found.at, found.made_at):
            raise StepError("proposal.gone")
        if found.user and not context.turn.user:  # LINE need not say who tapped in a group.
            raise StepError("notice.type_instead", data=context.turn.tap)
        if found.user != context.turn.user:
            raise StepError("notice.button_not_yours")
        archive.batch.put(Proposal, id, None)
        return found

    proposal: Proposal = context.draft.also(take)
    return proposal


def _stage(
    operations: tuple[Operation, ...], context: Context
) -> list[tuple[Operation, receipts.Line | None]]:
    """Every check is made again. What someone else has deleted since is left out."""
    staged = []
    for each in operations:
        try:
            staged.append((each, receipts.line(context.draft.stage(each), context.reader)))
        except StaleError:
            if each.action != "delete" or context.draft.exists(each):
                raise StepError("proposal.stale") from None
    return staged
