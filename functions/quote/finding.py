"""What is stored of a quoted message."""

from dataclasses import dataclass

from shared.arguments import MediaArguments
from shared.context import Context
from shared.outcomes import Answer
from shared.protocol.records import TurnRecord, load_steps, message_tag
from shared.storage.overheard import Overheard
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


def stored(message_id: str, context: Context) -> Quoted | None:
    documents, tag = context.services.documents, message_tag(context.turn.chat, message_id)
    if overheard := documents.get(Overheard, tag):
        return _said(overheard.links)
    for record in documents.tagged(TurnRecord, tag).values():
        if any(message_id in send.sent_ids for send in record.sends):
            return _our_answer(record, context)
        turn = record.turn
        if turn.messages[:1] == (message_id,) and not turn.tap:
            if MediaArguments.of(record.plan[0]).media or record.photos:
                return None  # Only LINE holds it.
            return _said(turn.text or record.plan[0].request, turn.place)
    # A message that is still being answered has no record yet.
    entries = (e for e in context.conversation.earlier if e.messages[:1] == (message_id,))
    return next((_said(entry.said, entry.place) for entry in entries if not entry.attachment), None)


def _said(text: str, place: Place | None = None) -> Quoted | None:
    if not text:
        return None
    return Quoted(text, tuple(link.url for link in links.split(text)[0]), place)


def _our_answer(record: TurnRecord, context: Context) -> Quoted:
    steps = load_steps(context.services.documents, record.turn.id, record.plan)
    answers = [each.outcome for each in steps.values() if isinstance(each.outcome, Answer)]
    shown = [m["text"] for send in record.sends for m in send.messages if m["type"] == "text"]
    return Quoted(
        bounded("\n\n".join(shown), MAX_QUOTED_CHARS),
        tuple(answer.link for answer in answers if answer.link),
        steps=tuple(step_key(record.turn.id, id) for id in steps),
    )
