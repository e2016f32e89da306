"""Quotes. LINE gives only the quoted message's id, so its content has to be found again."""

from dataclasses import replace

from functions.quote.finding import Quoted, stored
from shared import routing
from shared.arguments import Common, MediaArguments, QuoteArguments
from shared.context import Context
from shared.media import downloads
from shared.outcomes import NOTHING, Answer, Delegate, Outcome, StepError
from shared.protocol.records import message_tag
from shared.routing import commands, fallback
from shared.routing.wordlists import wishes
from shared.storage.documents import ABSENT
from shared.storage.overheard import Overheard
from shared.text import links
from shared.turns import Plan, Step

PATIENCE_SECONDS = 2
"""A message quoted at once may not be stored yet."""


def run(step: Step, context: Context) -> Outcome:
    if Common.of(step).command == "overhear":
        return _overhear(step, context)
    request, message_id = step.request, QuoteArguments.of(step).message_id
    if message_id not in context.conversation.session.unsent:
        if quoted := stored(message_id, context):
            return Delegate(_about(request, quoted, context))
        if _stands_alone(request):
            return Delegate(fallback.route(request), text=context.texts("quote.unknown"))
        if plan := _media(request, message_id, context):
            return Delegate(plan)
        context.services.clock.sleep(PATIENCE_SECONDS)
        if quoted := stored(message_id, context):
            return Delegate(_about(request, quoted, context))
    raise StepError("quote.unknown")


def _overhear(step: Step, context: Context) -> Answer:
    turn = context.turn
    heard = Overheard(turn.user, turn.at, turn.received_at, step.request)
    id = message_tag(turn.chat, turn.messages[0])
    context.services.documents.update(Overheard, id, lambda _: heard, known=ABSENT)
    return NOTHING


def _stands_alone(request: str) -> bool:
    """A link or a wish of its own is worth answering even without what it quotes."""
    return bool(links.split(request)[0]) or wishes.agent_for(request) in ("notes", "weather")


def _about(request: str, quoted: Quoted, context: Context) -> Plan:
    """The request is routed as if it stood alone, and its steps are shown what it quotes."""
    # The pages behind our own answer are stored with it, so a question need not fetch them.
    rereads = not quoted.steps or commands.parse(request) or links.split(request)[0]
    if quoted.links and rereads:
        return fallback.route(" ".join([request, *quoted.links]))
    args = Common(quoted=quoted.text, position=quoted.place).stored()
    unasked = context.texts("quote.explain") if quoted.steps else quoted.text
    return tuple(
        replace(
            step,
            args={**step.args, **args},
            given=quoted.steps if step.agent == "chat" else (),
            may_answer=False,
        )
        for step in fallback.route(request or unasked)
    )


def _media(request: str, quoted: str, context: Context) -> Plan:
    """LINE keeps photos and files for a while, even those that the bot was never asked about."""
    try:
        download = downloads.load(context, quoted)
    except StepError as error:
        if error.key == "media.gone":
            return ()
        raise
    length, words = routing.take_length(request)
    args = MediaArguments((quoted,), length=length).stored()
    return (Step("1", downloads.agent_for(download.data), fallback.question_in(words), args),)
