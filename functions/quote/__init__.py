"""Quotes. LINE gives only the quoted message's id, so its content has to be found again."""

from dataclasses import replace

from shared import media, routing
from shared.context import Context
from shared.documents import ABSENT
from shared.outcomes import NOTHING, Answer, Delegate, Outcome, StepError
from shared.overheard import Overheard
from shared.records import TurnRecord, load_steps, message_tag
from shared.routing import links, wishes
from shared.turns import Plan, Step, step_key

PATIENCE_SECONDS = 2
"""A message quoted at once may not be stored yet."""
MAX_QUOTED_CHARS = 12_000


def run(step: Step, context: Context) -> Outcome:
    if step.args.get("command") == "overhear":
        return _overhear(step, context)
    if links.split(step.request)[0]:
        return Delegate(routing.route(step.request))
    quoted = step.args["quoted"]
    if quoted not in context.conversation.session.unsent:
        if plan := _stored(step.request, quoted, context) or _media(step.request, quoted, context):
            return Delegate(plan)
        context.services.clock.sleep(PATIENCE_SECONDS)
        if plan := _stored(step.request, quoted, context):
            return Delegate(plan)
    raise StepError("quote.unknown")


def _overhear(step: Step, context: Context) -> Answer:
    turn = context.turn
    heard = Overheard(turn.user, turn.at, turn.received_at, step.request)
    id = message_tag(turn.chat, turn.messages[0])
    context.services.documents.update(Overheard, id, lambda _: heard, known=ABSENT)
    return NOTHING


def _stored(request: str, quoted: str, context: Context) -> Plan:
    documents, tag = context.services.documents, message_tag(context.turn.chat, quoted)
    if overheard := documents.get(Overheard, tag):
        return routing.route(f"{request} {overheard.links}")
    for record in documents.tagged(TurnRecord, tag).values():
        if any(quoted in send.sent_ids for send in record.sends):
            return _about_our_answer(request, record, context)
        turn = record.turn
        if turn.messages[:1] == (quoted,) and not turn.tap and not turn.text.startswith("["):
            return _about_text(request, turn.text)
    # A message that is still being answered has no record yet.
    pending = (e for e in context.conversation.earlier if e.messages[:1] == (quoted,))
    said = next((entry.said for entry in pending if not entry.said.startswith("[")), "")
    return _about_text(request, said)


def _about_text(request: str, text: str) -> Plan:
    if found := links.split(text)[0]:
        return routing.route(" ".join([request, *(link.url for link in found)]))
    return (Step("1", "chat", request or text, {"quoted": text}),) if text else ()


def _about_our_answer(request: str, record: TurnRecord, context: Context) -> Plan:
    steps = load_steps(context.services.documents, record.turn.id, record.plan)
    answers = [each.outcome for each in steps.values() if isinstance(each.outcome, Answer)]
    if request.startswith(("/", "／")):
        return routing.route(" ".join([request, *(answer.link for answer in answers)]))
    shown = [m["text"] for send in record.sends for m in send.messages if m["type"] == "text"]
    args = {"quoted": "\n\n".join(shown)[:MAX_QUOTED_CHARS]}
    given = tuple(step_key(record.turn.id, id) for id in steps)
    return (Step("1", "chat", request or context.texts("quote.explain"), args, given=given),)


def _media(request: str, quoted: str, context: Context) -> Plan:
    """LINE keeps photos and files for a while, even those that the bot was never asked about."""
    try:
        download = media.load(context, quoted)
    except StepError as error:
        if error.key == "media.gone":
            return ()
        raise
    length, words = routing.take_length(request)
    question = "" if wishes.asks_only_for_a_summary(words) else words
    step = Step("1", media.agent_for(download.data), question, {"media": quoted})
    return (replace(step, args={**step.args, "length": length}) if length else step,)
