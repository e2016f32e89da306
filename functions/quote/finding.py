"""What is stored of a quoted message."""

from dataclasses import dataclass, replace

from shared import manifest
from shared.arguments import MediaArguments
from shared.context import Context
from shared.conversation import overheard
from shared.conversation.marks import read_marks
from shared.conversation.overheard import Overheard
from shared.outcomes import Answer
from shared.protocol.fan_in import Send, TurnRecord, message_tag
from shared.routing import commands
from shared.text import links
from shared.text.truncation import bounded
from shared.turns import Place, step_key

MAX_QUOTED_CHARS = 12_000


@dataclass(frozen=True)
class Quoted:
    text: str
    links: tuple[str, ...] = ()
    place: Place | None = None
    steps: tuple[str, ...] = ()
    """For an answer of the bot's, the keys of the steps that made it."""
    is_own_request: bool = False
    """The user who quotes it had sent it to the bot."""


def stored(message_id: str, context: Context) -> Quoted | None:
    documents, tag = context.services.documents, message_tag(context.turn.chat, message_id)
    if (kept := documents.get(Overheard, tag)) and (found := _overheard(tag, kept, context)):
        return found
    for _, record in documents.each_tagged(TurnRecord, tag):
        if record.erased:
            continue
        if send := next((each for each in record.sends if message_id in each.sent_ids), None):
            if record.void or record.to_erase or context.marks.session.voids_answer(record):
                return _request_for_a_change(record, context)
            return _our_answer(record, send, send.sent_ids.index(message_id), context)
        turn = record.turn
        # A turn that was erased while it was open still holds its words.
        is_own = turn.messages[:1] == (message_id,) and not turn.tap
        if is_own and not read_marks(context.services, turn).erased:
            if MediaArguments.of(record.plan[0]).media or record.photos:
                return None  # Only LINE holds it.
            said = _said(turn.text or record.plan[0].request, turn.place)
            return said and replace(
                said, is_own_request=turn.typed and turn.user == context.turn.user
            )
    # A message that is still being answered has no record yet.
    entries = (e for e in context.conversation.earlier if e.messages[:1] == (message_id,))
    return next((_said(entry.said, entry.place) for entry in entries if not entry.attachment), None)


def _request_for_a_change(record: TurnRecord, context: Context) -> Quoted | None:
    """A receipt that an unsend has voided is quoted to correct its record. Its request will do."""
    entry = context.conversation.session.entry(record.turn.id)
    agent = manifest.functions().get(entry.agent) if entry else None
    is_receipt = entry and agent and agent.writes and not commands.parse(entry.said)
    return _said(entry.said) if entry and is_receipt else None


def _overheard(id: str, kept: Overheard, context: Context) -> Quoted | None:
    documents = context.services.documents
    if not (kept.text and context.settings.group_memory):
        return _said(kept.links)
    if not overheard.is_within_limit(documents, kept):
        return None
    overheard.note_reading(documents, context.turn, context.services.clock.now(), {id: kept})
    return Quoted(kept.text, tuple(kept.links.split()))


def _said(text: str, place: Place | None = None) -> Quoted | None:
    if not text:
        return None
    return Quoted(text, tuple(link.url for link in links.split(text)[0]), place)


def _our_answer(record: TurnRecord, send: Send, position: int, context: Context) -> Quoted:
    """Only the parts that the quoted bubble shows. The card of buttons stands for all of them."""
    is_footer = position == len(send.sent_ids) - 1 and len(send.sent_ids) != len(send.messages)
    own = () if is_footer else send.origins[position : position + 1]
    keys = tuple(
        dict.fromkeys(key for origin in (own if any(own) else send.origins) for key in origin)
    )
    keys = keys or tuple(step_key(record.turn.id, id) for id in send.parts)  # From release 1.0.
    answers = [r.outcome for r in context.results_of(keys) if isinstance(r.outcome, Answer)]
    bubble = send.messages[position] if any(own) else {}
    text = (
        bubble["text"]
        if bubble.get("type") == "text"
        else "\n\n".join(a.transcript for a in answers)
    )
    text = text or "\n\n".join(m.get("text", "") for m in send.messages)
    if not answers and record.turn.typed:  # A question of ours means little without its request.
        text = f"{record.turn.text}\n\n{text}"
    return Quoted(
        bounded(text, MAX_QUOTED_CHARS),
        tuple(answer.link for answer in answers if answer.link),
        steps=keys,
    )
