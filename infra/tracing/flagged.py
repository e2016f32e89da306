"""The turns whose answers users have reported, as a listing or as cases for `fanline eval`."""

from datetime import tzinfo
from pathlib import Path

from functions.reply.limits import walk
from infra.errors import OperatorError
from infra.evaluation.cases import Case
from shared.conversation.parts import Entry
from shared.outcomes import Delegate
from shared.protocol.fan_in import FLAGGED_TAG, TurnRecord, load_steps
from shared.settings import Settings
from shared.storage.documents import Documents


def turns(documents: Documents) -> list[TurnRecord]:
    """Newest first."""
    found = [record for _, record in documents.each_tagged(TurnRecord, FLAGGED_TAG)]
    return sorted(found, key=lambda record: -record.turn.at)


def report(documents: Documents, record: TurnRecord) -> dict[str, str]:
    """What was answered, who reported it and why. Erasing the report's message erases those two."""
    made = documents.get(TurnRecord, record.reported_in) if record.reported_in else None
    return {
        "answer": _entry(record).answer,
        "reported_by": made.turn.user if made else "",
        "reason": made.plan[0].request if made and made.plan and not made.turn.tap else "",
    }


def write_cases(documents: Documents, path: Path, zone: tzinfo) -> int:
    """Each case expects the agents that did answer, for the operator to correct. Gives how many."""
    lines = [
        _case(documents, record, zone).line() for record in turns(documents) if record.turn.text
    ]
    try:
        with path.open("x", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
    except OSError as error:
        raise OperatorError(f"Cannot write {path}: {error.strerror}.") from None
    return len(lines)


def _case(documents: Documents, record: TurnRecord, zone: tzinfo) -> Case:
    steps = load_steps(documents, record.turn.id, record.plan).values()
    worked = [each.step.agent for each in steps if not isinstance(each.outcome, Delegate)]
    expected = list(dict.fromkeys(worked or [record.plan[0].agent]))
    return Case.of_turn(record.turn, _before(documents, record), expected, zone)


def _before(documents: Documents, record: TurnRecord) -> list[Entry]:
    """The same user's turns in the minutes before."""
    turn = record.turn
    if not turn.user:
        return []
    since = turn.at - Settings().session_minutes * 60
    entries = [
        _entry(each)
        for _, each in documents.each_tagged(TurnRecord, turn.user)
        if each.turn.chat == turn.chat and since <= each.turn.at < turn.at and each.turn.text
    ]
    return sorted(entries, key=lambda entry: entry.at)


def _entry(record: TurnRecord) -> Entry:
    turn = record.turn
    shown = walk([message for send in record.sends for message in send.messages])
    texts = [node["text"] for node in shown if node.get("type") == "text"]
    return Entry(
        turn.id,
        turn.user,
        turn.at,
        turn.received_at,
        said=turn.text,
        place=turn.place,
        answer="\n\n".join(texts),
        attachment=turn.attachment,
    )
